// A sample's targets and weights, packed for the loops that read them.

import { newArray } from "../../platform/shared-memory";
import { CLASS_BITS, CLASS_MASK, type Dataset, type Sample } from "../data/dataset";

/** Up to this total, whole weights and their squares add without rounding. */
const MAX_WHOLE_WEIGHT = 2 ** 26;

/** A sample with its targets. An instance is a position in these arrays. */
export interface Outcomes extends Sample {
  data: Dataset;
  /** Empty for regression. */
  labels: Int32Array;
  /** Empty for classification. */
  targets: Float64Array;
  hasWholeWeights: boolean;
  /** Where weights are not whole but go by class, as balanced ones do: each class's. Counts of rows then give exact sums. */
  classWeights: Float64Array | undefined;
}

function areWhole(weights: Float64Array): boolean {
  let total = 0;
  for (let instance = 0; instance < weights.length; instance++) {
    if (!Number.isInteger(weights[instance]) || weights[instance] >= 2 ** (31 - CLASS_BITS)) return false;
    total += weights[instance];
  }
  return total <= MAX_WHOLE_WEIGHT;
}

function weightsByClass({ classCount }: Dataset, labels: Int32Array, weights: Float64Array): Float64Array | undefined {
  const byClass = new Float64Array(classCount);
  for (let instance = 0; instance < labels.length; instance++) {
    const label = labels[instance] & CLASS_MASK;
    byClass[label] ||= weights[instance];
    if (byClass[label] !== weights[instance] || weights[instance] === 0) return undefined;
  }
  return classCount > 0 ? byClass : undefined;
}

export function outcomesOf(data: Dataset, { rows, weights, shares }: Sample, isShared: boolean = false): Outcomes {
  const [labelCount, targetCount] = data.classCount > 0 ? [rows.length, 0] : [0, rows.length];
  const labels = newArray(Int32Array, labelCount, isShared);
  const targets = newArray(Float64Array, targetCount, isShared);
  const hasWholeWeights = !weights || areWhole(weights);
  for (let instance = 0; instance < labelCount; instance++) {
    const weight = weights && hasWholeWeights ? weights[instance] : 1;
    labels[instance] = (weight << CLASS_BITS) | data.targets[rows[instance]];
  }
  for (let instance = 0; instance < targetCount; instance++) targets[instance] = data.targets[rows[instance]];
  const classWeights = weights && !hasWholeWeights ? weightsByClass(data, labels, weights) : undefined;
  return { data, rows, weights, shares, labels, targets, hasWholeWeights, classWeights };
}
