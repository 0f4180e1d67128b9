import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { InputError } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { readTable } from "../../../src/table/csv/read";
import { cellsOf, shuffledExecutor, textSource, valuesOf } from "../../support/reading";

/** Starts and ends with a letter, so that it is never a number, a marker or padded. */
const label = fc
  .array(fc.constantFrom(...',;|"\\#=é天😀b7', "\nq", " q", '""'), { maxLength: 4 })
  .map((parts) => `w${parts.join("")}z`);
const valueOfType = {
  number: fc.oneof(
    fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100),
    fc.integer({ min: -99, max: 99 }),
  ),
  date: fc.integer({ min: -9000, max: 30_000 }).map((day) => new Date(day * 86_400_000)),
  category: label,
};

/** The first row has no gap, and shows the order of day and month. */
const tables = fc.integer({ min: 3, max: 12 }).chain((rows) =>
  fc.array(
    fc.constantFrom("number", "date", "category").chain((type) =>
      fc.record({
        type: fc.constant(type),
        stem: label,
        values: fc
          .tuple(
            type === "date" ? fc.constant(new Date("2024-01-31")) : valueOfType[type],
            fc.array(fc.option(valueOfType[type], { freq: 8 }), { minLength: rows - 1, maxLength: rows - 1 }),
          )
          .map(([first, rest]) => [first, ...rest]),
      }),
    ),
    { minLength: 1, maxLength: 4 },
  ),
);

const dialects = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|"),
  lineEnds: fc.array(fc.constantFrom("\n", "\r\n", "\r"), { minLength: 1, maxLength: 3 }),
  encoding: fc.constantFrom("utf8", "utf16le", "utf16be", "gb18030"),
  bom: fc.boolean(),
  above: fc.constantFrom("", "sep", "Readings\n\n", "# made by a tool\n"),
  quotesAll: fc.boolean(),
  padding: fc.constantFrom("", " "),
  locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "en-GB", "sv-SE"),
  marker: fc.constantFrom("", "NA", "?", "#N/A"),
  lastLineEnd: fc.boolean(),
});

const workings = fc.record({
  blockBytes: fc.integer({ min: 4, max: 200 }),
  partBytes: fc.integer({ min: 1, max: 300 }),
  threads: fc.integer({ min: 1, max: 4 }),
});

function spell(value, { locale, marker }) {
  if (value === null) return marker;
  if (value instanceof Date) return value.toLocaleDateString(locale, { timeZone: "UTC" });
  return typeof value === "number" ? value.toLocaleString(locale, { minimumFractionDigits: 2 }) : value;
}

/** The file's bytes, and the range of each field. */
function write(records, dialect) {
  const { delimiter, padding, lineEnds, encoding } = dialect;
  let text = dialect.above === "sep" ? `sep=${delimiter}\n` : dialect.above;
  const here = () => [text.split("\n").length, text.length - text.lastIndexOf("\n") - 1];
  const ranges = records.map((cells, record) => {
    if (record > 0) text += "\n";
    return cells.map((cell, field) => {
      if (field > 0) text += delimiter;
      const [line, character] = here();
      const needsQuotes = dialect.quotesAll || /["\n]/.test(cell) || cell.includes(delimiter);
      text += padding + (needsQuotes ? `"${cell.replaceAll('"', '""')}"` : cell) + padding;
      const [endLine, endCharacter] = here();
      return { line, character, endLine, endCharacter };
    });
  });
  if (dialect.lastLineEnd) text += "\n";
  let count = 0;
  // A carriage return before a line feed would make two line ends into one.
  const ended = text.replace(/\n+/g, (run) => lineEnds[count++ % lineEnds.length].repeat(run.length));
  return { bytes: iconv.encode(ended, encoding, { addBOM: dialect.bom }), ranges };
}

test("a table in any dialect reads back equal, with every field in its place, however the work is cut up", async () => {
  await fc.assert(
    fc.asyncProperty(tables, dialects, workings, async (drawn, dialect, { threads, ...chunking }) => {
      const count = { type: "number", stem: "n", values: drawn[0].values.map((_, row) => row * 3) };
      const columns = [...drawn, count].map((column, field) => ({ ...column, name: `${column.stem}_${field}` }));
      const rows = count.values.map((_, row) => columns.map(({ values }) => spell(values[row], dialect)));
      const { bytes, ranges } = write([columns.map(({ name }) => name), ...rows], dialect);
      const source = textSource(bytes, dialect.encoding);
      const table = await readTable(source, {}, shuffledExecutor(threads), chunking);

      // Labels that differ only in spacing are one.
      const plain = (value) => (typeof value === "string" ? value.replace(/\s/g, " ") : value);
      expect(table.columns.map((column) => [column.name, column.type, valuesOf(column).map(plain)])).toEqual(
        columns.map(({ name, type, values }) => [name, type, values.map(plain)]),
      );
      for (const [record, fields] of ranges.entries()) {
        for (const [field, range] of fields.entries()) {
          const expected = { column: columns[field].name, isHeader: record === 0, range };
          if (record > 0) expected.row = record - 1;
          expect(await table.text.locate(range.line, range.character)).toEqual(expected);
          expect(await table.text.locate(range.endLine, range.endCharacter)).toEqual(expected);
        }
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 200) },
  );
});

const scraps = fc.constantFrom(
  ...',,,;\t|""\n\n\n\r \\#-.019aé\0\ufeff',
  ...["NA", "1.5", "1,234", "01/02/2024", "Total", "sep=;", "```", "x,y\n", "1,2\n", "12:30", "$", "inf"],
);
const anyBytes = fc.oneof(
  { weight: 1, arbitrary: fc.uint8Array({ maxLength: 60 }) },
  {
    weight: 6,
    arbitrary: fc.array(scraps, { maxLength: 60, size: "max" }).map((parts) => Buffer.from(parts.join(""))),
  },
);

function refusal(error) {
  if (!(error instanceof InputError)) throw error;
  return error.message;
}

test("any bytes give a sound table or a clear error, and the same however the work is cut up", async () => {
  await fc.assert(
    fc.asyncProperty(anyBytes, workings, async (bytes, { threads, ...chunking }) => {
      const source = textSource(bytes);
      const table = await readTable(source, {}, inlineExecutor()).catch(refusal);
      const cut = await readTable(source, {}, shuffledExecutor(threads), chunking).catch(refusal);
      if (typeof table === "string") {
        expect(table).toContain("t.csv");
        expect(cut).toBe(table);
        return;
      }
      expect({ ...cut, text: cut.text.lines }).toEqual({ ...table, text: table.text.lines });
      const names = table.columns.map(({ name }) => name);
      expect(new Set(names.filter(Boolean)).size).toBe(names.length);
      for (const column of table.columns) {
        const values = valuesOf(column);
        expect([values.length, values.filter((value) => value === null).length]).toEqual([
          table.rowCount,
          column.missing,
        ]);
      }
      expect(await cut.text.diagnostics()).toEqual(await table.text.diagnostics());
      expect(await cellsOf(cut, [table.rowCount - 1])).toEqual(await cellsOf(table, [table.rowCount - 1]));
      // A model records the choices, and they must give its table again.
      const again = await readTable(source, table.reading, inlineExecutor());
      expect(again.columns).toEqual(table.columns.map((column) => ({ ...column, loses: undefined })));
    }),
    { numRuns: Number(process.env.RUNS ?? 1500) },
  );
});
