// Which class a rate is about.
import { sum } from "../../base/numbers";
import type { SavedModel } from "../format/schema";

/** The rarest class that has any rows, the last of equals. */
export function rarestClass(counts: readonly number[]): number {
  return Math.max(
    0,
    counts.lastIndexOf(counts.reduce((least, count) => (count > 0 ? Math.min(least, count) : least), Infinity)),
  );
}

/** The class that the user named, or else the rarest among the training rows. */
export function classOfInterest({ classes = [], options, decision, curves, nodes, training }: SavedModel): number {
  const named = classes.indexOf((decision?.positive ?? options?.positive ?? curves?.positive) as string);
  if (named >= 0) return named;
  return rarestClass(nodes[0]?.rowCounts ?? training?.confusion?.map(sum) ?? nodes[0]?.counts ?? []);
}
