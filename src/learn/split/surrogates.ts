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

/** Fewer rows than this are quicker to scan than to leap over. */
const SHORTEST_LEAP = 8;

function rowsBySide(sides: Int8Array, { entries, from, to }: EntryRange): SideWeights {
  let placed = 0;
  let second = 0;
  for (let at = from; at < to; at++) {
    const side = sides[entries[at] >> ROW_SHIFT];
    placed += side & 1;
    second += side >>> 31;
  }
  return [placed - second, second];
}

/** Exact, so that the order of the rows cannot decide between sides of equal weight. */
function weightOnSide(
  sides: Int8Array,
  weights: Float64Array,
  { entries, from, to }: EntryRange,
  side: number,
): number {
  const weight = new ExactSum();
  for (let at = from; at < to; at++) {
    const instance = entries[at] >> ROW_SHIFT;
    weight.add(weights[instance] * +(sides[instance] === side));
  }
  return weight.total;
}

export function sideWeights({ sides, weights }: Workspace, range: EntryRange): SideWeights {
  if (!weights) return rowsBySide(sides, range);
  return [weightOnSide(sides, weights, range, 1), weightOnSide(sides, weights, range, -1)];
}

function sumOfSides(sides: Int8Array, entries: Int32Array, from: number, to: number): number {
  let total = 0;
  for (let at = from; at < to; at++) total = (total + sides[entries[at] >> ROW_SHIFT]) | 0;
  return total;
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
 * An unweighted row moves the lead by one, so the scan leaps over as many rows as it lies from both.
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
    const leap = weights ? 0 : Math.min(highest - lead, lead - lowest, to - at - 1) | 0;
    if (leap < SHORTEST_LEAP) continue;
    lead += sumOfSides(sides, entries, at + 1, at + 1 + leap);
    at += leap;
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
  const codes: number[] = [];
  const leads: number[] = [];
  let agreeing = 0;
  let lead = 0;
  for (const level of levelsAt(span, column, false)) {
    const went = sideWeights(span.space, level);
    if (went[0] + went[1] === 0) continue;
    codes.push(level.code);
    leads.push(went[0] - went[1]);
    agreeing += Math.max(went[0], went[1]);
    lead = lead + went[0] - went[1];
  }
  if (agreeing <= bar * (1 + 1e-10)) return undefined;
  const branches = leads.map((own) => +((own || lead) < 0));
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
