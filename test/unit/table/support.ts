import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { soloCrew } from "../../../src/base/crew";
import { formatValue } from "../../../src/model/words";
import { readTable } from "../../../src/table/read";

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
  return readTable(textSource(content), reading, soloCrew(), chunking);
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

/** Copies what goes to and from each task, as threads do, and finishes the queued tasks last first. */
export function shuffledCrew(size) {
  const queue = [];
  return {
    ...soloCrew(),
    size,
    run(task, input) {
      const copy = structuredClone(input);
      setImmediate(() => queue.pop()());
      return new Promise((resolve) => {
        queue.push(() => resolve(Promise.resolve(task.run(copy, soloCrew())).then(structuredClone)));
      });
    },
  };
}
