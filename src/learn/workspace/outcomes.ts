// A sample's targets and weights, packed for the loops that read them.

import { newArray } from "../../platform/shared-memory";
import { CLASS_BITS, type Dataset, type Sample } from "../data/dataset";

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
}

function areWhole(weights: Float64Array): boolean {
  let total = 0;
  for (let instance = 0; instance < weights.length; instance++) {
    if (!Number.isInteger(weights[instance]) || weights[instance] >= 2 ** (31 - CLASS_BITS)) return false;
    total += weights[instance];
  }
  return total <= MAX_WHOLE_WEIGHT;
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
  return { data, rows, weights, shares, labels, targets, hasWholeWeights };
}
