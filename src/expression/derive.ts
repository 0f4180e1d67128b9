// Adds derived columns to a table, or to the rows that a saved model is to predict. The file is never changed.
import { InputError, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import type { Formula } from "../base/formula";
import { lineOf, spellCell } from "../table/rows";
import type { Column, Table, TableText } from "../table/types";
import { checkFormula, foldCase, termOfFormula } from "./check";
import { computeColumn, inputsIn, type Rows, scopeOf } from "./columns";
import { absentLevelNotices, undefinedValueNotices } from "./notices";
import { splitDefinition } from "./spelling";

function textWith(text: TableText, column: Column, { reading }: Table): TableText {
  const hasDecimalComma = column.type === "number" && reading.columns?.some(({ decimal }) => decimal === ",");
  return {
    lines: text.lines,
    extraLines: text.extraLines,
    locate: (line, character) => text.locate(line, character),
    diagnostics: () => text.diagnostics(),
    visitCells(rows, visit) {
      const listed = Int32Array.from(rows);
      let at = 0;
      return text.visitCells(listed, (cells) => {
        const cell = spellCell(column, listed[at++]);
        visit([...cells, hasDecimalComma ? cell.replace(".", ",") : cell]);
      });
    },
  };
}

/** The table with one more column, defined as `name = expression`. Its other columns are shared, not copied. */
export function deriveColumn(table: Table, definition: string, { checkCancelled }: Executor): Table {
  const advice = (end: number) => ({ settings: ["derive"], place: { text: definition, start: 0, end } });
  const { name, offset } = splitDefinition(definition) ?? { offset: definition.length };
  if (name === undefined) {
    throw new UsageError("Start with the new column's name and =, as in: ratio = debt / income.", advice(offset));
  }
  const twin = table.columns.find((column) => foldCase(column.name) === foldCase(name));
  if (twin) {
    const end = definition.slice(0, offset).replace(/\s*=\s*$/, "").length;
    throw new InputError(`There is already a column "${twin.name}". Give the new one another name.`, advice(end));
  }
  const term = checkFormula(definition, scopeOf(table), offset);
  const column = computeColumn(name, term, table, { checkCancelled, isShared: true });
  const infinite = column.type === "category" ? -1 : column.values.findIndex((value) => Math.abs(value) === Infinity);
  if (infinite >= 0) {
    const line = lineOf(table, infinite);
    const message = `"${name}" is too large for a number on line ${line}. Rescale it, or limit it with min and max.`;
    throw new InputError(message, { ...advice(definition.length), line });
  }
  const inputs = inputsIn(term, table);
  const read = table.columns.filter((own) => inputs.some((input) => input.name === own.name));
  return {
    ...table,
    columns: [...table.columns, column],
    derived: [...(table.derived ?? []), { name, expression: definition.slice(offset).trim(), inputs }],
    notices: [...table.notices, ...absentLevelNotices(term, table), ...undefinedValueNotices(column, read, table)],
    text: table.text && textWith(table.text, column, table),
  };
}

/** A function that adds a saved model's derived columns to any rows, in place of columns of the same names. */
export function deriving(formulas: readonly Formula[] = []): (rows: Rows) => Column[] {
  const terms = formulas.map(termOfFormula);
  return ({ rowCount, columns }) => {
    const byName = new Map(columns.map((column) => [column.name, column]));
    for (const [at, { name }] of formulas.entries()) {
      const rows = { rowCount, columns: [...byName.values()] };
      byName.set(name, computeColumn(name, terms[at], rows, { checkCancelled: () => {}, isShared: false }));
    }
    return [...byName.values()];
  };
}
