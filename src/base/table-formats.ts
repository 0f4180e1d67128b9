// The kinds of file that hold a table, told by their endings.

export type TableFormat = "csv" | "parquet" | "workbook" | "json-lines";

const FORMATS = new Map<string, TableFormat>([
  ["csv", "csv"],
  ["tsv", "csv"],
  ["parquet", "parquet"],
  ["pq", "parquet"],
  ["xlsx", "workbook"],
  ["xlsm", "workbook"],
  ["jsonl", "json-lines"],
  ["ndjson", "json-lines"],
]);

export const tableEndings = [...FORMATS.keys()];

/** A file with any other ending is tried as CSV. */
export function formatOf(name: string): TableFormat {
  return FORMATS.get(/\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "") ?? "csv";
}

/** An editor cannot show such a table as text, so its lines are the numbers of its rows and lead nowhere. */
export function isBinaryTable(name: string): boolean {
  const format = formatOf(name);
  return format === "parquet" || format === "workbook";
}

/** What a row's number is called in a table of this name. */
export function placeNameIn(name: string): "Line" | "Row" {
  return isBinaryTable(name) ? "Row" : "Line";
}
