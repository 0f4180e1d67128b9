// Surrogate splits, as rpart finds them: on each other column, the split that best copies the chosen one.
import type { Crew, Task } from "../base/crew";
import type { Surrogate } from "../model/tree";
import { midpoint } from "./cuts";
import { NEW_VALUE, ROW_SHIFT } from "./dataset";
import type { Stretch } from "./impurity";
import { levelsAt } from "./levels";
import { acrossColumns, columnRange, entryValue, type Span, type Workspace } from "./workspace";

/** The weight that the split itself sent each way. */
export type SideWeights = [first: number, second: number];

interface StandIn extends Pick<Surrogate, "column" | "levels" | "lowGoesTo"> {
  agreeing: number;
  below: number;
  above: number;
}

export function sideWeights({ sides, weights }: Workspace, { entries, from, to }: Stretch): SideWeights {
  let first = 0;
  let second = 0;
  for (let at = from; at < to; at++) {
    const member = entries[at] >> ROW_SHIFT;
    const weight = weights ? weights[member] : 1;
    first += weight * +(sides[member] > 0);
    second += weight * +(sides[member] < 0);
  }
  return [first, second];
}

/**
 * `lead` is the weight below a cut that went first, less that which went second. Sending low values first agrees on
 * `lead + second`, and sending them second on `first - lead`, so only a new highest or lowest lead can be better.
 */
function thresholdStandIn(span: Span, column: number, placed: SideWeights, bar: number): StandIn | undefined {
  const { space } = span;
  const { entries, sides, weights } = space;
  const { from, gapsFrom, to } = columnRange(span, column);
  const absent = sideWeights(space, { entries, from: gapsFrom, to });
  const first = placed[0] - absent[0];
  const second = placed[1] - absent[1];
  const tolerance = 1e-10 * bar;
  // Each side needs two rows that the split placed.
  let firstCut = from;
  let lastCut = gapsFrom;
  for (let rows = 0; rows < 2 && firstCut < gapsFrom; firstCut++) rows += sides[entries[firstCut] >> ROW_SHIFT] & 1;
  for (let rows = 0; rows < 2 && lastCut > from; lastCut--) rows += sides[entries[lastCut - 1] >> ROW_SHIFT] & 1;

  let agreeing = bar;
  let highest = agreeing + tolerance - second;
  let lowest = first - agreeing - tolerance;
  let bestAt = -1;
  let lowGoesTo: 0 | 1 = 0;
  let lead = 0;
  for (let at = from; at <= lastCut && at < gapsFrom; at++) {
    const entry = entries[at];
    if ((lead > highest || lead < lowest) && entry & NEW_VALUE && at >= firstCut) {
      lowGoesTo = lead > highest ? 0 : 1;
      agreeing = lowGoesTo === 0 ? lead + second : first - lead;
      highest = agreeing + tolerance - second;
      lowest = first - agreeing - tolerance;
      bestAt = at;
    }
    const member = entry >> ROW_SHIFT;
    lead += weights ? sides[member] * weights[member] : sides[member];
  }
  if (bestAt < 0) return undefined;
  const below = entryValue(space, column, entries[bestAt - 1]);
  return { column, agreeing, lowGoesTo, below, above: entryValue(space, column, entries[bestAt]) };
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
  return { column, agreeing, lowGoesTo: 0, below: Number.NaN, above: Number.NaN, levels: { codes, branches } };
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
    .map(({ column, levels, lowGoesTo, agreeing, below, above }) => ({
      column,
      threshold: levels ? Number.NaN : midpoint(below, above),
      levels,
      lowGoesTo,
      agreement: Math.min(1, agreeing / (first + second)),
      adjusted: Math.min(1, (agreeing - Math.max(first, second)) / Math.min(first, second)),
    }));
}
