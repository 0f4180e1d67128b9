// Reads a Parquet or JSON Lines file as a table. Its own numbers and dates are taken as they are. Any other column
// is read as spellings, and from there on as a CSV file's is.
import { type Executor, inlineExecutor } from "../../base/executor";
import { lastAtMost, sum } from "../../base/numbers";
import type { Reading, Source } from "../../base/reading";
import { sharedArray } from "../../platform/shared-memory";
import { tallySpellings } from "../csv/fill";
import { type FinishedColumn, finishCategory, finishValues } from "../csv/finish";
import { sampleNotice } from "../csv/notices";
import type { ReadColumn } from "../csv/parts";
import { jsonLinesPlaces } from "../json-lines/positions";
import type { Table, TableText } from "../types";
import { readCell } from "../values/cells";
import { Kind } from "../values/kinds";
import { markersNotice } from "../values/notices";
import { type Choices, type ChosenPlan, choicesFor, choosePlans, emptyTally } from "../values/tally";
import { readSpellings, takesValues } from "./cells";
import { spellRows } from "./decode";
import { openTyped } from "./open";
import { isIsoDate, textNotice } from "./own-types";
import { readStretches, type Stretch, takeStretches } from "./parts";

/** How the file's own values are read: no cell of them can be read two ways. */
const AS_THEY_ARE = { decimal: ".", dateOrder: "mdy", basis: "guess" } as const;

function holdsIsoDates(texts: string[], choices: Choices): boolean {
  return texts.every((text) => isIsoDate(text) || readCell(text, choices).kind <= Kind.Marker) && texts.some(isIsoDate);
}

function finishSpelled(
  read: ReadColumn,
  choices: Choices,
  plan: ChosenPlan,
  lines: Int32Array,
  executor: Executor,
): FinishedColumn {
  if (plan.type === "category" || !read.spellings) return finishCategory(read, choices, lines, executor);
  const cells = sharedArray(Float64Array, lines.length);
  const findings = readSpellings(read.cells as Int32Array, read.spellings, lines, plan, cells);
  return finishValues({ field: read.field, plan, cells, ...findings }, choices, plan, lines.length, ",");
}

/** Decodes the rows again, since a value does not tell all that its cell says: a long integer's digits, or a marker. */
function cellVisitor(stretches: Stretch[], width: number): TableText["visitCells"] {
  const stretchOf = (row: number): Stretch =>
    stretches[lastAtMost(stretches.length, (at) => stretches[at].firstRow, row)];
  return async (some, visit) => {
    const rows = Int32Array.from(some);
    for (let from = 0, to = 1; from < rows.length; from = to++) {
      const { part, picked, firstRow, rowCount } = stretchOf(rows[from]);
      const end = Math.min(rows.length, from + part.batchRows);
      while (to < end && rows[to] >= firstRow && rows[to] < firstRow + rowCount) to++;
      const wanted = rows.slice(from, to).map((row) => (picked ? picked[row - firstRow] : row - firstRow));
      const sorted = wanted.toSorted();
      const columns = await spellRows(part, sorted, width, inlineExecutor());
      for (const row of wanted) {
        const at = lastAtMost(sorted.length, (index) => sorted[index], row);
        visit(columns.map(({ codes, texts }) => texts[codes[at]]));
      }
    }
  };
}

export async function readTyped(source: Source, reading: Reading, executor: Executor): Promise<Table> {
  const { sample } = reading;
  const file = await openTyped(source, reading, sample?.rows ?? Infinity, executor);
  const { fields, names, parts } = file;
  const given = choicesFor(names, file.reading);
  const decoded = fields.map((own, field): ChosenPlan => {
    const type = own.type && takesValues(own, given[field]) ? own.type : "category";
    return { ...AS_THEY_ARE, type, missingMarkers: given[field].missingMarkers };
  });
  const stretches = takeStretches(parts, sample, executor);
  const { lines, columns: read } = await readStretches(file, stretches, decoded, executor);

  const choices = given.map((asked, field): Choices => {
    const [own, { spellings }] = [fields[field].type, read[field]];
    if (asked.type) return asked;
    return { ...asked, type: own === "category" && holdsIsoDates(spellings?.texts ?? [], asked) ? "date" : own };
  });
  for (const column of read) {
    const { spellings, field } = column;
    if (spellings && choices[field].type !== "category")
      column.tally = tallySpellings(
        spellings,
        { ...decoded[field], ...choices[field] } as ChosenPlan,
        lines.length,
        executor,
      );
  }
  const tallies = read.map(({ spellings, tally }) => (spellings ? tally : emptyTally()));
  const plans = choosePlans(tallies, choices, ",");
  const finished = read.map((column, field) => {
    executor.checkCancelled();
    const done = column.spellings
      ? finishSpelled(column, choices[field], plans[field], lines, executor)
      : finishValues(column, choices[field], decoded[field], lines.length, ",");
    if (fields[field].isRowIndex || /^Unnamed: 0(?:\.\d+)?$/.test(names[field])) done.column.isRowIndex = true;
    if (!given[field].type && fields[field].type === "category") done.notices.push(...textNotice(done.column));
    return done;
  });

  const flaws = finished.flatMap((column) => column.flaws);
  return {
    rowCount: lines.length,
    columns: finished.map(({ column }) => column),
    reading: { ...reading, columns: finished.map((column) => column.choices) },
    notices: [
      ...sampleNotice(lines.length, sum(parts.map(({ rowCount }) => rowCount)), sample),
      ...file.notices,
      ...finished.flatMap((column) => column.notices),
      ...markersNotice(finished.map(({ column, markers }) => ({ name: column.name, markers }))),
    ],
    text: {
      lines,
      extraLines: new Int32Array(lines.length),
      visitCells: cellVisitor(stretches, fields.length),
      locate: async () => null,
      diagnostics: async () => [],
      ...(parts[0].format === "json-lines" && jsonLinesPlaces(file, lines, flaws)),
    },
  };
}
