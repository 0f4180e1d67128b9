// The targets in a few bits each, so that more of them stay in the processor's cache while bounds.ts tallies them.
import { newArray } from "../base/crew";
import { CLASS_MASK, FEW_CLASSES } from "./dataset";
import type { Outcomes } from "./workspace";

/** Small enough that a block's squares add up within 31 bits. */
const REACH = 2800;

export interface Sketch {
  /** A class's index, eight to an entry if there are few, or the number in whole steps. Empty when rows have weights. */
  sketch: Int16Array;
  sketchStep: number;
}

/** Returns the size of a step. */
function sketchNumbers(targets: Float64Array, sketch: Int16Array): number {
  let [lowest, highest] = [targets[0], targets[0]];
  for (let member = 0; member < sketch.length; member++) {
    if (targets[member] < lowest) lowest = targets[member];
    if (targets[member] > highest) highest = targets[member];
  }
  const step = (highest - lowest) / (2 * REACH) || 1;
  for (let member = 0; member < sketch.length; member++) {
    sketch[member] = Math.floor((targets[member] - lowest) / step + 0.5) - REACH;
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
  for (let member = 0; member < labels.length; member++) {
    sketch[member >> shift] |= (labels[member] & CLASS_MASK) << (shift && 2 * (member & 7));
  }
  return { sketch, sketchStep: 1 };
}
