// The one decision rule: which class is predicted, given class counts or shares.
import { largestAt } from "../base/numbers";

/** The class with the most weight, the earliest on a tie. The classes are `count` values, starting at `from`. */
export function decideClass(values: ArrayLike<number>, from: number = 0, count: number = values.length): number {
  return largestAt(values, from, count);
}

/** Each row's predicted class index, or its number. */
export function decide(outputs: Float64Array, classCount: number): Float64Array {
  if (classCount === 0) return outputs;
  const classes = new Float64Array(outputs.length / classCount);
  for (let at = 0; at < classes.length; at++) classes[at] = decideClass(outputs, at * classCount, classCount);
  return classes;
}
