// A table that cannot be read or trained on fails every question in the same words, which are worth saying once.
import type { Failure } from "../../../src/base/errors";
import { training } from "../../session";

/** Whether the panel's own message above the tab says this already, with the way out. */
export function isToldAbove(failure: Failure | undefined): boolean {
  return failure !== undefined && failure.kind !== "cancelled" && failure.message === training.value?.failure?.message;
}
