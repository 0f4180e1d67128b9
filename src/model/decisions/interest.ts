// Which class a rate is about.
import { sum } from "../../base/numbers";
import type { SavedModel } from "../format/schema";

/** A class with fewer rows is often a slip of typing, and some fold would lack it. */
const LEAST_ROWS = 5;

/** The rarest class that has any rows, the last of equals. Stray classes are passed over if two others remain. */
export function rarestClass(counts: readonly number[]): number {
  const sizeable = counts.filter((count) => count >= LEAST_ROWS);
  const candidates = sizeable.length >= 2 ? sizeable : counts.filter((count) => count > 0);
  return Math.max(0, counts.lastIndexOf(Math.min(...candidates)));
}

/** The class that the user named, or else the rarest among the training rows. */
export function classOfInterest({ classes = [], options, decision, curves, nodes, training }: SavedModel): number {
  const named = classes.indexOf((decision?.positive ?? options?.positive ?? curves?.positive) as string);
  if (named >= 0) return named;
  return rarestClass(nodes[0]?.rowCounts ?? training?.confusion?.map(sum) ?? nodes[0]?.counts ?? []);
}
