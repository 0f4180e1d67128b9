// The targets in a few bits each, so that more of them stay in the processor's cache while bounds.ts tallies them.

import { newArray } from "../../platform/shared-memory";
import { CLASS_MASK, FEW_CLASSES } from "../data/dataset";
import type { Outcomes } from "./outcomes";

/** Small enough that a block's squares add up within 31 bits. */
const REACH = 2800;

export interface Sketch {
  /** A class's index, eight to an entry if there are few, or the number in whole steps. Empty when rows have weights. */
  sketch: Int16Array;
  sketchStep: number;
}

/** Rounds the targets to whole steps, and returns the size of a step. */
function sketchNumbers(targets: Float64Array, sketch: Int16Array): number {
  let [lowest, highest] = [targets[0], targets[0]];
  for (let instance = 0; instance < sketch.length; instance++) {
    if (targets[instance] < lowest) lowest = targets[instance];
    if (targets[instance] > highest) highest = targets[instance];
  }
  const step = (highest - lowest) / (2 * REACH) || 1;
  for (let instance = 0; instance < sketch.length; instance++) {
    sketch[instance] = Math.floor((targets[instance] - lowest) / step + 0.5) - REACH;
  }
  return step;
}

/** Writes the classes of some instances, unless the sketch is empty. */
export function sketchClasses(
  { data, labels }: Pick<Outcomes, "data" | "labels">,
  sketch: Int16Array,
  from: number,
  to: number,
): void {
  if (sketch.length === 0) return;
  const [shift, mask] = data.classCount <= FEW_CLASSES ? [3, 3] : [0, -1];
  for (let instance = from; instance < to; instance++) {
    const bit = shift && 2 * (instance & 7);
    sketch[instance >> shift] = (sketch[instance >> shift] & ~(mask << bit)) | ((labels[instance] & CLASS_MASK) << bit);
  }
}

export function sketchOf(
  { data, weights, labels, targets }: Pick<Outcomes, "data" | "weights" | "labels" | "targets">,
  isShared: boolean,
): Sketch {
  if (weights) return { sketch: newArray(Int16Array, 0, isShared), sketchStep: 1 };
  if (data.classCount === 0) {
    const sketch = newArray(Int16Array, targets.length, isShared);
    return { sketch, sketchStep: sketchNumbers(targets, sketch) };
  }
  const sketch = newArray(Int16Array, (labels.length >> (data.classCount <= FEW_CLASSES ? 3 : 0)) + 1, isShared);
  sketchClasses({ data, labels }, sketch, 0, labels.length);
  return { sketch, sketchStep: 1 };
}
