// Reads a column of numbers again as labels, where it is wanted as classes or categories and its values do not tell
// all that its cells say: `absent` among grades, or `1.1` beside `1.10`.
import type { Executor } from "../base/executor";
import { sharedArray } from "../platform/shared-memory";
import { checkLabels } from "./limits";
import type { CategoryColumn, NumberColumn, Table, TableText } from "./types";
import { readCell } from "./values/cells";
import { quoted } from "./values/labels";
import { findLevels } from "./values/levels";
import { Spellings } from "./values/spellings";

/** Whether two labels differ in the zeros that end their decimals. `2` and `2.0` are one number to anyone. */
function partsFractions({ levels }: CategoryColumn): boolean {
  const fractions = levels.map((level) => readCell(level).value).filter((value) => value % 1);
  return new Set(fractions).size < fractions.length;
}

/** The table with that column as a category, just as if its type had been given; or the same table if nothing is lost. */
export async function withLabels(table: Table, column: NumberColumn, executor: Executor): Promise<Table> {
  const { name } = column;
  const text = table.text as TableText;
  const field = table.columns.indexOf(column);
  const spellings = new Spellings();
  const codes = sharedArray(Int32Array, table.rowCount);
  let row = 0;
  await text.visitCells(codes.keys(), (cells) => {
    if (row % 4096 === 0) {
      executor.checkCancelled();
      checkLabels(name, spellings.texts.length);
    }
    codes[row] = spellings.add(cells[field], text.lines[row++], 1);
  });
  const missingMarkers = table.reading.columns?.[field].missingMarkers ?? [];
  const { levels, levelOf, notices } = findLevels(name, spellings, { given: missingMarkers, only: true }, executor);
  let missing = 0;
  for (row = 0; row < codes.length; row++) {
    codes[row] = levelOf[codes[row]];
    if (codes[row] < 0) missing++;
  }
  // Cloned, since a cell keeps the text of its whole block alive.
  const labels: CategoryColumn = { name, type: "category", codes, levels: structuredClone(levels), missing };
  if (column.loses === "zeros" && !partsFractions(labels)) return table;
  const held =
    column.loses === "words" ? `has words among its ${column.type}s` : "has numbers that differ only in final zeros";
  const message = `${quoted(name)} ${held}, so each cell is a label as it is written. To read ${column.type}s alone, set its type.`;
  notices.unshift({ kind: "as-labels", settings: ["type"], level: "info", message, column: name });
  return {
    ...table,
    columns: table.columns.with(field, labels),
    notices: [...table.notices.filter((notice) => notice.column !== name), ...notices],
    reading: {
      ...table.reading,
      columns: table.reading.columns?.with(field, { name, type: "category", missingMarkers }),
    },
    text: { ...text, diagnostics: async () => (await text.diagnostics()).filter((flaw) => flaw.column !== name) },
  };
}
