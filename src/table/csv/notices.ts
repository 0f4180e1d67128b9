// Tells the user which rows of a CSV file were left out or filled up.

import type { Notice } from "../../base/errors";
import type { Reading } from "../../base/reading";
import { countOf, formatCount } from "../../base/text";
import type { Column } from "../types";
import { firstLines, MAX_FLAWS, onLines } from "../values/occurrences";
import { type RowFault, type RowFindings, type RowShape, rowFaults } from "./rows";
import type { Flaw } from "./types";

export function sampleNotice(rowCount: number, total: number, sample: Reading["sample"]): Notice[] {
  if (!sample || sample.rows >= total) return [];
  const message = `This is a random sample of ${formatCount(rowCount)} of the file's ${formatCount(total)} rows.`;
  return [{ kind: "sample", level: "info", message }];
}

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
  const message = `The numbers on line ${lastLine} are the sums of those above. If it is a row of totals, set the last line above it.`;
  return [{ kind: "totals-row", settings: ["lastLine"], level: "warning", message, lines: [lastLine] }];
}

/** More lines than this below a table may well be data. */
const FEW_NOTES = 5;

function describeRows(
  fault: RowFault,
  shape: RowShape,
  count: number,
): { kind: string; level: Notice["level"]; what: string; fate: string; remedy?: string } {
  const remedy = shape.isEndGiven ? undefined : " If that is wrong, set the last line.";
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
      return { kind: "totals-row", level: "warning", what: "of totals", fate: leftOut, remedy };
    case "blank":
      return { kind: "blank-rows", level: "info", what: "of nothing but separators", fate: leftOut };
    case "header":
      return { kind: "repeated-header", level: "info", what: "repeating the header", fate: leftOut };
    case "comment":
      return { kind: "comment-rows", level: "info", what: "holding a comment", fate: leftOut };
    case "note":
      if (shape.isEndGiven)
        return { kind: "footer", level: "info", what: "below the last line that is set", fate: leftOut };
      return {
        kind: "footer",
        level: count > FEW_NOTES ? "warning" : "info",
        what: "of notes or other tables below the table",
        fate: leftOut,
        remedy,
      };
  }
}

export function rowNotices(findings: RowFindings, shape: RowShape): Notice[] {
  return rowFaults
    .filter((fault) => findings[fault].count > 0)
    .map((fault) => {
      const list = findings[fault];
      const { kind, level, what, fate, remedy = "" } = describeRows(fault, shape, list.count);
      return {
        kind,
        level,
        message: `${fate}: ${countOf(list.count, "row")} ${what} (${onLines(list)}).${remedy}`,
        ...(remedy && { settings: ["lastLine"] }),
        lines: firstLines(list),
      };
    });
}

export function listFlaws(rows: RowFindings, shape: RowShape, ofCells: Flaw[]): Flaw[] {
  const ofRows = (["short", "long", "totals"] as const).flatMap((fault) => {
    const { what, fate } = describeRows(fault, shape, 1);
    return rows[fault].first.map(({ line }): Flaw => ({ line, message: `${fate}: a row ${what}.` }));
  });
  return ofRows
    .concat(ofCells)
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_FLAWS);
}
