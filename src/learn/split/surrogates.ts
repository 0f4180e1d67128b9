// Surrogate splits, as rpart finds them: on each other column, the split that best copies the chosen one.
import type { Executor, Job } from "../../base/executor";
import { ExactSum } from "../../base/numbers";
import type { Surrogate } from "../../model/tree";
import type { EntryRange } from "../criteria/criterion";
import { NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { acrossColumns, columnRange, type Span, type Workspace } from "../workspace/workspace";
import { thresholdAbove } from "./cuts";
import { levelsAt } from "./levels";

/** The weight that the split itself sent each way. */
export type SideWeights = [first: number, second: number];

interface SurrogateCandidate extends Pick<Surrogate, "column" | "levels" | "lowGoesTo"> {
  agreeing: number;
  leftCount: number;
}

function weightOnSide({ sides, weights }: Workspace, { entries, from, to }: EntryRange, side: number): number {
  if (!weights) {
    let rows = 0;
    for (let at = from; at < to; at++) rows += +(sides[entries[at] >> ROW_SHIFT] === side);
    return rows;
  }
  // Exact, so that the order of the rows cannot decide between sides of equal weight.
  const weight = new ExactSum();
  for (let at = from; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    weight.add(weights[instance] * +(sides[instance] === side));
  }
  return weight.total;
}

export function sideWeights(space: Workspace, range: EntryRange): SideWeights {
  return [weightOnSide(space, range, 1), weightOnSide(space, range, -1)];
}

/** The best copy so far, as a scan of thresholds goes. */
interface BestAgreement {
  at: number;
  agreeing: number;
  lowGoesTo: 0 | 1;
}

/**
 * `lead` is the weight below a cut that went first, less that which went second. Sending low values first agrees on
 * `lead + second`, and sending them second on `first - lead`, so only a new highest or lowest lead can be better.
 */
function scanAgreement(
  best: BestAgreement,
  space: Workspace,
  scan: EntryRange & { firstCut: number },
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
    const instance = entry >> ROW_SHIFT;
    lead += weights ? sides[instance] * weights[instance] : sides[instance];
  }
}

function thresholdSurrogate(
  span: Span,
  column: number,
  placed: SideWeights,
  bar: number,
): SurrogateCandidate | undefined {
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
  const best: BestAgreement = { at: -1, agreeing: bar, lowGoesTo: 0 };
  scanAgreement(best, space, { entries, from, to: lastCut + 1, firstCut }, [
    placed[0] - absent[0],
    placed[1] - absent[1],
  ]);
  return best.at < 0
    ? undefined
    : { column, agreeing: best.agreeing, lowGoesTo: best.lowGoesTo, leftCount: best.at - from };
}

/** Each level goes where most of its rows went; an evenly divided one, where most of all rows did. */
function levelSurrogate(span: Span, column: number, bar: number): SurrogateCandidate | undefined {
  const levels = levelsAt(span, column, false)
    .map((level) => ({ code: level.code, went: sideWeights(span.space, level) }))
    .filter(({ went }) => went[0] + went[1] > 0);
  const agreeing = levels.reduce((total, { went }) => total + Math.max(went[0], went[1]), 0);
  if (agreeing <= bar * (1 + 1e-10)) return undefined;
  const lead = levels.reduce((total, { went }) => total + went[0] - went[1], 0);
  const branches = levels.map(({ went }) => +((went[0] - went[1] || lead) < 0));
  const codes = levels.map(({ code }) => code);
  return { column, agreeing, lowGoesTo: 0, leftCount: 0, levels: { codes, branches } };
}

export const surrogateJob: Job<{ span: Span; columns: number[]; placed: SideWeights }, SurrogateCandidate[]> = {
  name: "surrogates",
  run({ span, columns, placed }, executor) {
    const majority = Math.max(placed[0], placed[1]);
    const candidates: SurrogateCandidate[] = [];
    for (const column of columns) {
      if (span.end - span.start > 1000) executor.checkCancelled();
      const candidate =
        span.space.data.levelCounts[column] > 0
          ? levelSurrogate(span, column, majority)
          : thresholdSurrogate(span, column, placed, majority);
      if (candidate) candidates.push(candidate);
    }
    return candidates;
  },
};

/** The best `count` of those that beat sending every row with the majority. Reads the workspace's `sides`. */
export async function findSurrogates(
  input: { span: Span; columns: number[]; placed: SideWeights },
  count: number,
  executor: Executor,
): Promise<Surrogate[]> {
  const [first, second] = input.placed;
  const candidates = await acrossColumns(surrogateJob, input, executor);
  return candidates
    .sort((a, b) => (Math.abs(a.agreeing - b.agreeing) > 1e-10 * a.agreeing ? b.agreeing - a.agreeing : 0))
    .slice(0, count)
    .map(({ column, levels, lowGoesTo, agreeing, leftCount }) => ({
      column,
      threshold: levels ? NaN : thresholdAbove(input.span, column, leftCount),
      levels,
      lowGoesTo,
      agreement: Math.min(1, agreeing / (first + second)),
      adjusted: Math.min(1, (agreeing - Math.max(first, second)) / Math.min(first, second)),
    }));
}
