// The best cut between a column's runs, scored from their tallies. It is the cut that a scan of the rows would find.
import { halfDeviance } from "../criteria/criterion";
import type { TreeParams } from "../data/dataset";
import { type BestPosition, type NodeSpan, toleranceAt } from "./cuts";
import { MAX_TALLIED_CLASSES, type Runs } from "./runs";
import { xLog2XTable } from "./scan";

/** The cuts to try: those that leave from `leastRows` to `mostRows` on the left, with the runs in `order` or their own. */
export interface RunScan {
  runs: Runs;
  order: Int32Array | undefined;
  leastRows: number;
  mostRows: number;
}

const leftCounts = new Float64Array(MAX_TALLIED_CLASSES);
const ones = new Float64Array(MAX_TALLIED_CLASSES).fill(1);

// Each of these is the cost of the two sides, given `leftCounts`, apart from a term that is the same for every cut.
function giniOfSides(counts: number[], left: number, right: number): number {
  let leftSquares = 0;
  let rightSquares = 0;
  for (let label = 0; label < counts.length; label++) {
    const onLeft = leftCounts[label];
    leftSquares += onLeft * onLeft;
    rightSquares += (counts[label] - onLeft) * (counts[label] - onLeft);
  }
  return left > 0 ? -(leftSquares * right + rightSquares * left) / (left * right) : -rightSquares / right;
}

function entropyOfSides(counts: number[], left: number, right: number): number {
  const f = xLog2XTable.borrow(left + right + 1);
  let cost = f[left] + f[right];
  for (let label = 0; label < counts.length; label++)
    cost -= f[leftCounts[label]] + f[counts[label] - leftCounts[label]];
  return cost;
}

function errorOfSides(counts: number[]): number {
  let mostLeft = 0;
  let mostRight = 0;
  for (let label = 0; label < counts.length; label++) {
    mostLeft = Math.max(mostLeft, leftCounts[label]);
    mostRight = Math.max(mostRight, counts[label] - leftCounts[label]);
  }
  return -(mostLeft + mostRight);
}

function costOfSides({ criterion }: TreeParams, counts: number[], left: number, right: number): number {
  if (criterion === "gini") return giniOfSides(counts, left, right);
  return criterion === "entropy" ? entropyOfSides(counts, left, right) : errorOfSides(counts);
}

function scanClasses(node: NodeSpan, scan: RunScan, params: TreeParams, best: BestPosition): void {
  const units = node.space.classWeights ?? ones;
  const tolerance = toleranceAt(node, params);
  const { runs, order, leastRows, mostRows } = scan;
  const { count, starts, tallies, width, totals } = runs;
  const { weight, outputs } = totals;
  for (let label = 0; label < outputs.length; label++) leftCounts[label] = 0;
  const uncut = costOfSides(params, outputs, 0, weight);
  for (let at = 1, rows = 0, left = 0; at < count; at++) {
    const run = order ? order[at - 1] : at - 1;
    for (let label = 0; label < outputs.length; label++) {
      const moved = tallies[run * width + label] * units[label];
      leftCounts[label] += moved;
      left += moved;
    }
    rows += starts[run + 1] - starts[run];
    if (rows < leastRows || rows > mostRows || left * (weight - left) <= 0) continue;
    const improvement = uncut - costOfSides(params, outputs, left, weight - left);
    if (improvement > best.improvement + tolerance) {
      best.at = at;
      best.improvement = improvement;
    }
  }
}

function scanNumbers(node: NodeSpan, scan: RunScan, params: TreeParams, best: BestPosition): void {
  const tolerance = toleranceAt(node, params);
  const { runs, order, leastRows, mostRows } = scan;
  const { count, starts, tallies, totals } = runs;
  const { weight, outputs, drift } = totals;
  const mean = outputs[0] + drift / weight;
  for (let at = 1, rows = 0, left = 0, distance = 0; at < count; at++) {
    const run = order ? order[at - 1] : at - 1;
    left += tallies[2 * run];
    distance += tallies[2 * run + 1] - (tallies[2 * run] * drift) / weight;
    rows += starts[run + 1] - starts[run];
    const right = weight - left;
    if (rows < leastRows || rows > mostRows || left * right <= 0) continue;
    const improvement =
      params.criterion === "mse"
        ? ((distance * distance) / (left * right)) * weight
        : left * halfDeviance(distance / left, mean) + right * halfDeviance(-distance / right, mean);
    if (improvement > best.improvement + tolerance) {
      best.at = at;
      best.improvement = improvement;
    }
  }
}

/** Its `at` is the number of runs on the left. */
export function bestBetweenRuns(node: NodeSpan, scan: RunScan, params: TreeParams): BestPosition {
  const best = { at: -1, improvement: -Infinity };
  if (node.space.data.classCount > 0) scanClasses(node, scan, params, best);
  else scanNumbers(node, scan, params, best);
  return best;
}
