// Surrogate splits, as rpart finds them: on each other column, the split that best copies the chosen one.
import type { Crew, Task } from "../base/crew";
import type { Surrogate } from "../model/tree";
import { thresholdAbove } from "./cuts";
import { NEW_VALUE, ROW_SHIFT } from "./dataset";
import type { Stretch } from "./impurity";
import { levelsAt } from "./levels";
import { acrossColumns, columnRange, type Span, type Workspace } from "./workspace";

/** The weight that the split itself sent each way. */
export type SideWeights = [first: number, second: number];

interface StandIn extends Pick<Surrogate, "column" | "levels" | "lowGoesTo"> {
  agreeing: number;
  lowCount: number;
}

function weightOnSide({ sides, weights }: Workspace, { entries, from, to }: Stretch, side: number): number {
  let weight = 0;
  for (let at = from; at < to; at++) {
    const member = entries[at] >> ROW_SHIFT;
    weight += weights ? weights[member] * +(sides[member] === side) : +(sides[member] === side);
  }
  return weight;
}

export function sideWeights(space: Workspace, stretch: Stretch): SideWeights {
  return [weightOnSide(space, stretch, 1), weightOnSide(space, stretch, -1)];
}

/** The best copy so far, as a scan of thresholds goes. */
interface Copy {
  at: number;
  agreeing: number;
  lowGoesTo: 0 | 1;
}

/**
 * `lead` is the weight below a cut that went first, less that which went second. Sending low values first agrees on
 * `lead + second`, and sending them second on `first - lead`, so only a new highest or lowest lead can be better.
 */
function improveCopy(
  best: Copy,
  space: Workspace,
  scan: Stretch & { firstCut: number },
  [first, second]: SideWeights,
): void {
  const { sides, weights } = space;
  const { entries, from, to, firstCut } = scan;
  const tolerance = 1e-10 * best.agreeing;
  let highest = best.agreeing + tolerance - second;
  let lowest = first - best.agreeing - tolerance;
  let lead = 0;
  for (let at = from; at < to; at++) {
    const entry = entries[at];
    if ((+(lead > highest) | +(lead < lowest)) & entry & NEW_VALUE & +(at >= firstCut)) {
      best.at = at;
      best.lowGoesTo = +(lead < lowest) as 0 | 1;
      best.agreeing = Math.max(lead + second, first - lead);
      highest = best.agreeing + tolerance - second;
      lowest = first - best.agreeing - tolerance;
    }
    const member = entry >> ROW_SHIFT;
    lead += weights ? sides[member] * weights[member] : sides[member];
  }
}

function thresholdStandIn(span: Span, column: number, placed: SideWeights, bar: number): StandIn | undefined {
  const { space } = span;
  const { entries, sides } = space;
  const { from, gapsFrom, to } = columnRange(span, column);
  const absent = sideWeights(space, { entries, from: gapsFrom, to });
  // Each side needs two rows that the split placed.
  let firstCut = from;
  let lastCut = gapsFrom;
  for (let rows = 0; rows < 2 && firstCut < gapsFrom; firstCut++) rows += sides[entries[firstCut] >> ROW_SHIFT] & 1;
  for (let rows = 0; rows < 2 && lastCut > from; lastCut--) rows += sides[entries[lastCut - 1] >> ROW_SHIFT] & 1;
  if (firstCut > lastCut || lastCut === gapsFrom) return undefined;
  const best: Copy = { at: -1, agreeing: bar, lowGoesTo: 0 };
  improveCopy(best, space, { entries, from, to: lastCut + 1, firstCut }, [
    placed[0] - absent[0],
    placed[1] - absent[1],
  ]);
  return best.at < 0
    ? undefined
    : { column, agreeing: best.agreeing, lowGoesTo: best.lowGoesTo, lowCount: best.at - from };
}

/** Each level goes where most of its rows went; an evenly divided one, where most of all rows did. */
function levelStandIn(span: Span, column: number, bar: number): StandIn | undefined {
  const levels = levelsAt(span, column, false)
    .map((level) => ({ code: level.code, went: sideWeights(span.space, level) }))
    .filter(({ went }) => went[0] + went[1] > 0);
  const agreeing = levels.reduce((total, { went }) => total + Math.max(went[0], went[1]), 0);
  if (agreeing <= bar * (1 + 1e-10)) return undefined;
  const lead = levels.reduce((total, { went }) => total + went[0] - went[1], 0);
  const branches = levels.map(({ went }) => +((went[0] - went[1] || lead) < 0));
  const codes = levels.map(({ code }) => code);
  return { column, agreeing, lowGoesTo: 0, lowCount: 0, levels: { codes, branches } };
}

export const surrogateTask: Task<{ span: Span; columns: number[]; placed: SideWeights }, StandIn[]> = {
  name: "surrogates",
  run({ span, columns, placed }, crew) {
    const majority = Math.max(placed[0], placed[1]);
    const standIns: StandIn[] = [];
    for (const column of columns) {
      if (span.end - span.start > 1000) crew.checkCancelled();
      const standIn =
        span.space.data.levelCounts[column] > 0
          ? levelStandIn(span, column, majority)
          : thresholdStandIn(span, column, placed, majority);
      if (standIn) standIns.push(standIn);
    }
    return standIns;
  },
};

/** The best `count` of those that beat sending every row with the majority. Reads the workspace's `sides`. */
export async function findSurrogates(
  input: { span: Span; columns: number[]; placed: SideWeights },
  count: number,
  crew: Crew,
): Promise<Surrogate[]> {
  const [first, second] = input.placed;
  const standIns = await acrossColumns(surrogateTask, input, crew);
  return standIns
    .sort((a, b) => (Math.abs(a.agreeing - b.agreeing) > 1e-10 * a.agreeing ? b.agreeing - a.agreeing : 0))
    .slice(0, count)
    .map(({ column, levels, lowGoesTo, agreeing, lowCount }) => ({
      column,
      threshold: levels ? Number.NaN : thresholdAbove(input.span, column, lowCount),
      levels,
      lowGoesTo,
      agreement: Math.min(1, agreeing / (first + second)),
      adjusted: Math.min(1, (agreeing - Math.max(first, second)) / Math.min(first, second)),
    }));
}
