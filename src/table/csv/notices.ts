// Tells the user which rows of a CSV file were left out or filled up.

import type { Notice } from "../../base/errors";
import { countOf } from "../../base/text";
import type { Column } from "../types";
import { quoted } from "../values/labels";
import { expectedValue } from "../values/notices";
import { firstLines, MAX_FLAWS, onLines } from "../values/occurrences";
import type { Findings, Plan } from "../values/tally";
import { type RowFault, type RowFindings, type RowShape, rowFaults } from "./rows";
import type { Flaw } from "./types";

/** Totals with no word to mark them show only in their values. Such a row could be data, so it stays. */
export function sumsNotice(columns: Column[], lastLine: number): Notice[] {
  const numbers = columns.flatMap((column) =>
    column.type === "number" && !column.isRowIndex && column.values.at(-1) ? [column.values] : [],
  );
  const isSum = (values: Float64Array): boolean => {
    const last = values[values.length - 1];
    let sum = 0;
    let terms = 0;
    for (let row = 0; row < values.length - 1; row++) {
      if (!values[row]) continue;
      sum += values[row];
      terms++;
    }
    return terms >= 3 && Math.abs(sum - last) <= Math.abs(last) * 1e-6;
  };
  const lacksLabel = columns.some((column) => column.type === "category" && column.codes.at(-1) === -1);
  if (numbers.length < (lacksLabel ? 1 : 2) || !numbers.every(isSum)) return [];
  const message = `The numbers on line ${lastLine} are the sums of those above. If it is a row of totals, delete it or write "Total" in its first cell.`;
  return [{ kind: "totals-row", level: "warning", message, lines: [lastLine] }];
}

function describeRows(
  fault: RowFault,
  shape: RowShape,
): { kind: string; level: Notice["level"]; what: string; fate: string } {
  const leftOut = "Left out";
  switch (fault) {
    case "short":
      return {
        kind: "short-rows",
        level: "warning",
        what: `with fewer cells than the ${shape.named} columns`,
        fate: "Filled up with missing values",
      };
    case "long":
      return {
        kind: "long-rows",
        level: "warning",
        what: `with more cells than the ${countOf(shape.width, "column")}, perhaps from a separator that needs quotes`,
        fate: shape.keepsLongRows ? "Read only in part" : leftOut,
      };
    case "empty":
      return { kind: "empty-rows", level: "info", what: "with every cell empty", fate: "Read as missing values" };
    case "totals":
      return { kind: "totals-row", level: "warning", what: "of totals", fate: leftOut };
    case "header":
      return { kind: "repeated-header", level: "info", what: "repeating the header", fate: leftOut };
    case "comment":
      return { kind: "comment-rows", level: "info", what: "holding a comment", fate: leftOut };
    case "note":
      return { kind: "footer", level: "info", what: "of notes below the table", fate: leftOut };
  }
}

export function rowNotices(findings: RowFindings, shape: RowShape): Notice[] {
  return rowFaults
    .filter((fault) => findings[fault].count > 0)
    .map((fault) => {
      const { kind, level, what, fate } = describeRows(fault, shape);
      const list = findings[fault];
      return {
        kind,
        level,
        message: `${fate}: ${countOf(list.count, "row")} ${what} (${onLines(list)}).`,
        lines: firstLines(list),
      };
    });
}

export function listFlaws(rows: RowFindings, shape: RowShape, columns: (Findings & { plan: Plan })[]): Flaw[] {
  const ofRows = (["short", "long", "totals"] as const).flatMap((fault) => {
    const { what, fate } = describeRows(fault, shape);
    return rows[fault].first.map(({ line }): Flaw => ({ line, message: `${fate}: a row ${what}.` }));
  });
  const ofCells = columns.flatMap(({ strays, plan }, column) =>
    strays.first.map(({ line, text }) => ({
      line,
      column,
      message: `${quoted(text)} is not ${expectedValue(plan)}, and is read as missing.`,
    })),
  );
  return ofRows
    .concat(ofCells)
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_FLAWS);
}
