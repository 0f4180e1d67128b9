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

export function sketchOf(
  { data, weights, labels, targets }: Pick<Outcomes, "data" | "weights" | "labels" | "targets">,
  isShared: boolean,
): Sketch {
  if (weights) return { sketch: newArray(Int16Array, 0, isShared), sketchStep: 1 };
  if (data.classCount === 0) {
    const sketch = newArray(Int16Array, targets.length, isShared);
    return { sketch, sketchStep: sketchNumbers(targets, sketch) };
  }
  const shift = data.classCount <= FEW_CLASSES ? 3 : 0;
  const sketch = newArray(Int16Array, (labels.length >> shift) + 1, isShared);
  for (let instance = 0; instance < labels.length; instance++) {
    sketch[instance >> shift] |= (labels[instance] & CLASS_MASK) << (shift && 2 * (instance & 7));
  }
  return { sketch, sketchStep: 1 };
}
