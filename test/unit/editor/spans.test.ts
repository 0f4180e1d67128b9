import { expect, test } from "vitest";
import { followEdit, innermostAt } from "../../../src/editor/panel/spans";

const spans = [
  { node: 0, line: 2, endLine: 5 },
  { node: 1, line: 2, endLine: 3 },
  { node: 2, line: 4, endLine: 5 },
];

test("the deepest branch around a line is found", () => {
  expect([1, 2, 3, 4, 5, 6].map((line) => innermostAt(spans, line)?.node)).toEqual([undefined, 1, 1, 2, 2, undefined]);
});

test.each([
  ["a line added at the top", { line: 1, endLine: 1, isAbove: true }, 1, "3-6 3-4 5-6"],
  ["a line added just above a branch", { line: 4, endLine: 4, isAbove: true }, 1, "2-6 2-3 5-6"],
  ["typing within a line", { line: 3, endLine: 3, isAbove: false }, 0, "2-5 2-3 4-5"],
  ["Enter at the end of a branch", { line: 3, endLine: 3, isAbove: false }, 1, "2-6 2-4 5-6"],
  ["a branch deleted", { line: 2, endLine: 4, isAbove: true }, 0, "2-3 2-3"],
  ["a line added below", { line: 6, endLine: 6, isAbove: true }, 1, "2-5 2-3 4-5"],
])("branches follow %s", (_, edit, breaks, expected) => {
  const moved = followEdit(spans, edit, breaks).map(({ line, endLine }) => `${line}-${endLine}`);
  expect(moved.join(" ")).toBe(expected);
});
