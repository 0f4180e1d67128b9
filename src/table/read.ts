// Reads a table of any format.
import type { Executor } from "../base/executor";
import type { Reading, Source } from "../base/reading";
import { formatOf } from "../base/table-formats";
import { readTable as readCsv } from "./csv/read";
import { readTyped } from "./typed/read";
import type { Table } from "./types";
import { readWorkbook } from "./workbook/read";

const readers = { csv: readCsv, parquet: readTyped, "json-lines": readTyped, workbook: readWorkbook };

export function readTable(source: Source, reading: Reading, executor: Executor): Promise<Table> {
  return readers[formatOf(source.name)](source, reading, executor);
}
