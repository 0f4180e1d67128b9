// What is worth saying about an expression that is valid, yet may not do what was meant.
import type { Notice } from "../base/errors";
import { countOf, listSome } from "../base/text";
import { valuesOf } from "../table/columns";
import { lineOf } from "../table/rows";
import type { Column, Table } from "../table/types";
import { nearest } from "./check";
import { spellText } from "./spelling";
import { constantOf, type Term } from "./terms";

/** Past this, looking for a level's near twin takes long. */
const MOST_LEVELS_COMPARED = 10_000;

const EQUALITIES = ["equal", "notEqual", "isIn"];

/** Each text that a column is compared with for equality, and that no row has. */
export function absentLevelNotices(term: Term, table: Table): Notice[] {
  if (term.op === "constant" || term.op === "column") return [];
  const compared = EQUALITIES.includes(term.op) ? term.args.find(({ op }) => op === "column") : undefined;
  const column = table.columns.find(({ name }) => compared?.op === "column" && name === compared.name);
  if (column?.type !== "category") return term.args.flatMap((arg) => absentLevelNotices(arg, table));
  const { name, levels } = column;
  const known = new Set(levels);
  return term.args.map(constantOf).flatMap((text): Notice[] => {
    if (typeof text !== "string" || known.has(text)) return [];
    const markers = table.reading.columns?.find((choices) => choices.name === name)?.missingMarkers ?? [];
    const meant = levels.length <= MOST_LEVELS_COMPARED ? nearest(text, levels) : undefined;
    const hint = ["", ...markers].includes(text)
      ? "Such cells are missing values, which IS NULL finds."
      : meant
        ? `Did you mean ${spellText(meant)}?`
        : `It has ${listSome(levels.slice(0, 1000).map(spellText))}.`;
    const message = `No row has ${spellText(text)} in "${name}". ${hint}`;
    return [{ kind: "absent-level", level: "warning", message, column: name }];
  });
}

function isMissing(column: Column, row: number): boolean {
  return column.type === "category" ? column.codes[row] < 0 : Number.isNaN(valuesOf(column)[row]);
}

/** The rows where a derived column has no value though its inputs have, as after a division by zero. */
export function undefinedValueNotices(column: Column, inputs: readonly Column[], table: Table): Notice[] {
  const lines: number[] = [];
  let count = 0;
  for (let row = 0; column.missing > 0 && row < table.rowCount; row++) {
    if (!isMissing(column, row) || inputs.some((input) => isMissing(input, row))) continue;
    if (count++ < 5) lines.push(lineOf(table, row));
  }
  if (count === 0) return [];
  const cause = column.type === "number" ? ", as a division by zero or the logarithm of zero has none" : "";
  const message = `"${column.name}" has no value in ${countOf(count, "row")} whose inputs have one${cause}. The first is on line ${lines[0]}.`;
  return [{ kind: "undefined-values", level: "info", message, column: column.name, lines }];
}
