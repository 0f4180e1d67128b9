import { expect, test } from "vitest";
import { onLines } from "../../../src/table/values/occurrences";

test.each([
  [[4], "line 4"],
  [[4, 4, 4], "line 4"],
  [[2, 2, 9], "lines 2, 9"],
  [[1, 2, 3, 4, 5, 5, 6, 7], "lines 1, 2, 3, 4, 5 and 2 more"],
])("what happens on %j is on %s", (lines, words) => {
  expect(onLines({ count: lines.length, first: lines.map((line) => ({ line, text: "" })) })).toBe(words);
});
