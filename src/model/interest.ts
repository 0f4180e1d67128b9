// Which of two classes a rate is about.
import type { SavedNode } from "./format/schema";

/** The rarer class among the root's rows, or the second of two equal ones. Undefined unless there are just two. */
export function classOfInterest(root: Pick<SavedNode, "counts" | "rowCounts">): number | undefined {
  const counts = root.rowCounts ?? root.counts;
  if (counts?.length !== 2) return undefined;
  return counts[0] < counts[1] ? 0 : 1;
}
