import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { inlineExecutor } from "../../src/base/executor";
import { formatValue } from "../../src/base/text";
import { readTable } from "../../src/table/csv/read";
import { visitRows } from "../../src/table/rows";

export function textSource(content, encoding?) {
  return { id: "t.csv", name: "t.csv", bytes: Buffer.from(content), version: "1", encoding };
}

/** In a folder of its own, which goes when the test ends. */
export function fileSource(content, encoding?) {
  const folder = mkdtempSync(join(tmpdir(), "dtree-table-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "t.csv");
  writeFileSync(path, content);
  return { id: path, name: "t.csv", path, encoding };
}

export function read(content, reading = {}, chunking = {}) {
  return readTable(textSource(content), reading, inlineExecutor(), chunking);
}

/** A column as plain data: numbers, labels, `Date`s, and null where missing. */
export function valuesOf(column) {
  if (column.type === "category") return Array.from(column.codes, (code) => column.levels[code] ?? null);
  return Array.from(column.values, (value) => {
    if (Number.isNaN(value)) return null;
    return column.type === "date" ? new Date(value) : value;
  });
}

/** The names, then each row, on one line: `kg,y | 1.5,"a" | ,"b"`. Only labels are in quotes. */
export function show(table) {
  const cell = (value) => {
    if (value instanceof Date) return formatValue(value.getTime(), "date");
    return value === null ? "" : JSON.stringify(value);
  };
  const columns = table.columns.map(valuesOf);
  const rows = Array.from({ length: table.rowCount }, (_, row) => columns.map((values) => cell(values[row])).join());
  const names = table.columns.map(({ name, isRowIndex }) => (isRowIndex ? "(index)" : name));
  return [names.join(), ...rows].join(" | ");
}

export function kindsOf({ notices }) {
  return notices.map(({ kind }) => kind).join(" ");
}

/** Copies what goes to and from each job, as threads do, and finishes the queued jobs last first. */
export function shuffledExecutor(size) {
  const queue = [];
  return {
    ...inlineExecutor(),
    size,
    run(job, input) {
      const copy = structuredClone(input);
      setImmediate(() => queue.pop()());
      return new Promise((resolve) => {
        queue.push(() => resolve(Promise.resolve(job.run(copy, inlineExecutor())).then(structuredClone)));
      });
    },
  };
}

export async function cellsOf(table, rows) {
  const cells = [];
  await visitRows(table, rows, (row) => cells.push(row));
  return cells;
}
