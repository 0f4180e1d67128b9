// Sends a sample's rows through splits that already exist, as training sent them.
import { ExactSum, sum } from "../../base/numbers";
import { branchOf, UNPLACED } from "../../model/route";
import { ALL_BRANCHES, childrenOf, parentsIn, type Split, splitAt, type Tree } from "../../model/tree";
import type { Dataset, Sample } from "./dataset";

/** Branches' samples, one after another. Each lists its own rows and then those that were shared out. */
export interface Regrouped extends Sample {
  /** Branch b runs from `starts[b]` to `starts[b + 1]`. */
  starts: number[];
  sharedCount: number;
  /** For each row given: its new position, or for a shared row its position among the shared. */
  places: Int32Array;
}

/** A row of `ALL_BRANCHES` goes down each, divided as the placed rows' weight is. One that is `UNPLACED` goes nowhere. */
export function regroup(sample: Sample, branches: Int32Array, branchCount: number): Regrouped {
  const counts: number[] = new Array(branchCount).fill(0);
  const sums = counts.map(() => new ExactSum());
  let sharedCount = 0;
  for (let at = 0; at < branches.length; at++) {
    if (branches[at] === ALL_BRANCHES) sharedCount++;
    if (branches[at] < 0) continue;
    counts[branches[at]]++;
    sums[branches[at]].add(sample.weights ? sample.weights[at] : 1);
  }
  const branchWeights = sums.map(({ total }) => total);
  const starts = [0];
  for (const count of counts) starts.push(starts[starts.length - 1] + count + sharedCount);
  const rows = new Int32Array(starts[branchCount]);
  const weights = sample.weights || sharedCount > 0 ? new Float64Array(rows.length) : undefined;
  const shares = sample.shares || sharedCount > 0 ? new Float64Array(rows.length) : undefined;
  const put = (at: number, place: number, share: number): void => {
    rows[place] = sample.rows[at];
    // Never 0, which would make an empty side of a cut.
    if (weights) weights[place] = Math.max(1e-100, share * (sample.weights ? sample.weights[at] : 1));
    if (shares) shares[place] = share * (sample.shares ? sample.shares[at] : 1);
  };
  const placedWeight = sum(branchWeights);
  const next = starts.slice();
  const places = new Int32Array(branches.length);
  for (let at = 0, shared = 0; at < branches.length; at++) {
    if (branches[at] >= 0) {
      places[at] = next[branches[at]]++;
      put(at, places[at], 1);
    } else if (branches[at] === ALL_BRANCHES) {
      places[at] = shared++;
      for (let branch = 0; branch < branchCount; branch++) {
        put(at, starts[branch + 1] - sharedCount + places[at], branchWeights[branch] / placedWeight);
      }
    }
  }
  return { rows, weights, shares, starts, sharedCount, places };
}

export function branchesOf({ inputs }: Pick<Dataset, "inputs">, split: Split, { rows }: Sample): Int32Array {
  const branches = new Int32Array(rows.length);
  const values = inputs[split.column];
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    const high = +(value > split.threshold);
    branches[at] = high + +(value <= split.threshold) === 1 ? high : branchOf(split, inputs, rows[at], true);
  }
  return branches;
}

export function branchSamples(sample: Sample, branches: Int32Array, branchCount: number): Sample[] {
  const { rows, weights, shares, starts } = regroup(sample, branches, branchCount);
  return starts.slice(1).map((end, branch) => ({
    rows: rows.subarray(starts[branch], end),
    weights: weights?.subarray(starts[branch], end),
    shares: shares?.subarray(starts[branch], end),
  }));
}

/** The split, with a further branch for each level of the sample that a multiway split has none for. */
export function widen(data: Dataset, split: Split, sample: Sample, branches: Int32Array): Split {
  const listed = split.details?.levels;
  if (!listed || !branches.includes(UNPLACED)) return split;
  const branchByCode = new Map(listed.codes.map((code, at) => [code, listed.branches[at]]));
  for (let at = 0; at < branches.length; at++) {
    if (branches[at] !== UNPLACED) continue;
    const code = data.inputs[split.column][sample.rows[at]];
    branches[at] = branchByCode.get(code) ?? branchByCode.size;
    branchByCode.set(code, branches[at]);
  }
  const pairs = [...branchByCode].sort(([a], [b]) => a - b);
  const levels = { codes: pairs.map(([code]) => code), branches: pairs.map(([, branch]) => branch) };
  return { ...split, details: { ...split.details, levels } };
}

/** What reaches a node, of the sample that the tree was grown on. */
export function sampleAt(data: Pick<Dataset, "inputs">, tree: Tree, id: number, sample: Sample): Sample {
  const parents = parentsIn(tree);
  const path: number[] = [];
  for (let node = id; node > 0; node = parents[node]) path.push(node);
  return path.reduceRight((reached, node) => {
    const siblings = childrenOf(tree, parents[node]);
    const branches = branchesOf(data, splitAt(tree, parents[node]), reached);
    return branchSamples(reached, branches, siblings.length)[siblings.indexOf(node)];
  }, sample);
}

/** `sampleAt` for every node, in one pass down the tree. */
export function eachNodeSample(
  data: Pick<Dataset, "inputs">,
  tree: Tree,
  sample: Sample,
  visit: (id: number, reached: Sample) => void,
): void {
  const pending = [{ id: 0, reached: sample }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { id, reached } = top;
    visit(id, reached);
    const children = childrenOf(tree, id);
    if (children.length === 0) continue;
    const parts = branchSamples(reached, branchesOf(data, splitAt(tree, id), reached), children.length);
    for (const [branch, child] of children.entries()) pending.push({ id: child, reached: parts[branch] });
  }
}
