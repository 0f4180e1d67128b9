// C4.5's pessimistic pruning with subtree raising, as Weka's J48 does it.
import { exp, log } from "../../base/elementary";
import type { Executor } from "../../base/executor";
import { sum } from "../../base/numbers";
import type { Criterion } from "../../model/options";
import { makeLeaf, newLeaf, type Split, type Summary, type TreeNode } from "../../model/tree";
import { summarizeSample } from "../criteria/criterion";
import type { Dataset, Sample } from "../data/dataset";
import { branchesOf, branchSamples, widen } from "../data/samples";
import { gainRatio } from "../split/c45";
import { C45_MARGIN } from "../split/cuts";
import { misclassified } from "./simplify";

/** A simpler tree wins unless it is estimated to make this many more errors. */
const SIMPLICITY_BONUS = 0.1 + C45_MARGIN;

/** The z above which the standard normal distribution has `tail`, for a tail of at most a half. */
export function upperQuantile(tail: number): number {
  let z = 0;
  // Newton's method, with Φ(z) = 1/2 + φ(z) (z + z³/3 + z⁵/15 + …).
  for (let iteration = 0; iteration < 60; iteration++) {
    let series = 0;
    for (let term = z, odd = 3; term > series * 1e-17; term *= (z * z) / odd, odd += 2) series += term;
    z += (0.5 - tail) * Math.sqrt(2 * Math.PI) * exp((z * z) / 2) - series;
  }
  return z;
}

/** The upper confidence limit of the errors of a leaf with this weight and these training errors. */
export function estimatedErrors(weight: number, errors: number, confidence: number, z: number): number {
  if (weight < C45_MARGIN) return 0;
  if (errors < 1) {
    const ifNone = weight * (1 - exp(log(confidence) / weight));
    // Below a weight of 1, the limit for one error is that error.
    return errors <= 0 ? ifNone : (1 - errors) * ifNone + errors * estimatedErrors(weight, 1, confidence, z);
  }
  if (errors + 0.5 >= weight) return Math.max(weight, errors);
  const rate = (errors + 0.5) / weight;
  const margin = z * Math.sqrt((rate * (1 - rate)) / weight + (z * z) / (4 * weight * weight));
  return (weight * (rate + (z * z) / (2 * weight) + margin)) / (1 + (z * z) / weight);
}

interface Visit {
  node: TreeNode;
  sample: Sample;
  /** Whether it was raised, so that its counts are still those of fewer rows. */
  isStale?: boolean;
  areChildrenPruned?: boolean;
}

export class PessimisticPruner {
  private readonly z: number;
  private readonly estimates = new Map<TreeNode, number>();

  constructor(
    private readonly data: Dataset,
    private readonly options: { confidence: number; criterion: Criterion },
    private readonly executor: Executor,
  ) {
    this.z = upperQuantile(options.confidence);
  }

  /** Prunes in place, children first. `sample` is what the tree was grown on. */
  prune(root: TreeNode, sample: Sample): void {
    const stack: Visit[] = [{ node: root, sample }];
    for (let visit = stack.pop(); visit; visit = stack.pop()) {
      this.executor.checkCancelled();
      if (visit.areChildrenPruned) {
        if (this.settle(visit)) stack.push({ node: visit.node, sample: visit.sample, isStale: true });
        continue;
      }
      const { node, isStale } = visit;
      if (isStale) this.recount(node, visit.sample);
      if (!node.split || !node.children) {
        this.estimates.set(node, this.asLeaf(node));
        continue;
      }
      const { split, samples } = this.divide(node.split, node.children.length, visit.sample);
      node.split = isStale ? this.withNewRatio(split, node, samples) : split;
      const children = samples.map((_, branch) => node.children?.[branch] ?? newLeaf(node, "pruned"));
      node.children = children;
      stack.push({ ...visit, areChildrenPruned: true });
      for (const [branch, reached] of samples.entries())
        stack.push({ node: children[branch], sample: reached, isStale });
    }
  }

  /** Keeps the branch, makes it a leaf, or raises its heaviest child into its place. Returns whether it raised. */
  private settle({ node, sample }: Visit): boolean {
    const children = node.children ?? [];
    const heaviest = children.reduce((most, child) => (child.weight >= most.weight - C45_MARGIN ? child : most));
    const asLeaf = this.asLeaf(node);
    const asBranch = sum(children.map((child) => this.estimates.get(child) as number));
    const asRaised = heaviest.split ? this.givenAll(heaviest, sample, asBranch + SIMPLICITY_BONUS) : asLeaf;
    const becomesLeaf = asLeaf <= Math.min(asBranch, asRaised) + SIMPLICITY_BONUS;
    this.estimates.set(node, becomesLeaf ? asLeaf : asBranch);
    if (becomesLeaf) makeLeaf(node, "pruned");
    if (becomesLeaf || asRaised > asBranch + SIMPLICITY_BONUS) return false;
    node.split = heaviest.split;
    node.children = heaviest.children;
    return true;
  }

  /** The estimated errors of a branch that is given all of a sample. Counting ends once they are past `enough`. */
  private givenAll(branch: TreeNode, sample: Sample, enough: number): number {
    const { classCount, targets } = this.data;
    let errors = 0;
    const stack: [TreeNode | undefined, Sample][] = [[branch, sample]];
    for (let top = stack.pop(); top && errors <= enough; top = stack.pop()) {
      const [node, reached] = top;
      if (reached.rows.length > 1000) this.executor.checkCancelled();
      if (node?.split && node.children) {
        const { samples } = this.divide(node.split, node.children.length, reached);
        for (const [at, part] of samples.entries()) stack.push([node.children[at], part]);
        continue;
      }
      const { rows, weights } = reached;
      const outputs: number[] = new Array(classCount).fill(0);
      for (let at = 0; at < rows.length; at++) outputs[targets[rows[at]]] += weights ? weights[at] : 1;
      errors += this.asLeaf({ weight: sum(outputs), outputs });
    }
    return errors;
  }

  private divide(original: Split, branchCount: number, sample: Sample): { split: Split; samples: Sample[] } {
    const branches = branchesOf(this.data, original, sample);
    const split = widen(this.data, original, sample, branches);
    const count = split === original ? branchCount : (split.details?.levels?.codes.length ?? branchCount);
    return { split, samples: branchSamples(sample, branches, count) };
  }

  private asLeaf(leaf: Pick<Summary, "weight" | "outputs">): number {
    return estimatedErrors(leaf.weight, misclassified(leaf), this.options.confidence, this.z);
  }

  private recount(node: TreeNode, sample: Sample): void {
    const { rows, weight, impurity, outputs, isPure } = summarizeSample(this.data, sample, this.options.criterion);
    Object.assign(node, { rows, weight, impurity, outputs });
    if (!node.split) node.stop = isPure ? "pure" : "pruned";
  }

  /** A raised split's ratio and ties were those of other rows. Its ratio is now that of the children as they stand. */
  private withNewRatio(split: Split, node: TreeNode, samples: Sample[]): Split {
    if (!split.details) return split;
    const details = { ...split.details, tiedWith: undefined };
    if (details.gainRatio === undefined) return { ...split, details };
    const children = samples.map((sample) => summarizeSample(this.data, sample, this.options.criterion));
    const improvement = node.weight * node.impurity - sum(children.map(({ weight, impurity }) => weight * impurity));
    const weights = children.map(({ weight }) => weight);
    return { ...split, details: { ...details, ...gainRatio(improvement, weights, node.weight) } };
  }
}
