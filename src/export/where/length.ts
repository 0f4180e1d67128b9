// A condition has no working columns, so derived columns that build on each other can double its length at each step.
import { InputError } from "../../base/errors";

const MAX_CHARACTERS = 1_000_000;

export function checkLength(expression: string): string {
  if (expression.length <= MAX_CHARACTERS) return expression;
  throw new InputError("The derived columns are too long to spell out in one condition. Export the tree as SQL.");
}
