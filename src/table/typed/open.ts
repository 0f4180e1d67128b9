// Opens a typed file, and names its columns.
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { Reading, Source } from "../../base/reading";
import { formatOf } from "../../base/table-formats";
import { uniqueNames } from "../csv/layout/names";
import { openJsonLines } from "../json-lines/survey";
import { openParquet } from "../parquet/footer";
import { withOwnChoices } from "./own-types";
import type { TypedFile } from "./types";

export interface NamedFile extends TypedFile {
  names: string[];
  /** The user's choices, but that no decimal mark applies to the file's own numbers. */
  reading: Reading;
}

/** `mostHeld` is how many of its rows will be in memory at once: none, if it is streamed. */
export async function openTyped(
  source: Source,
  reading: Reading,
  mostHeld: number,
  executor: Executor,
): Promise<NamedFile> {
  const file = await (formatOf(source.name) === "parquet" ? openParquet : openJsonLines)(source, mostHeld, executor);
  const { fields, parts, notices } = file;
  if (parts.length === 0) throw new InputError(`${source.name} has no rows. Save it again with rows of data.`);
  if (fields.length === 0) {
    throw new InputError(
      `${source.name} has no column of plain numbers, dates or text. Give each part of its lists and records a column of its own.`,
    );
  }
  const names = uniqueNames(
    fields.map(({ title }) => title),
    notices,
  );
  const numbers = names.filter((_, field) => fields[field].type === "number");
  const own = numbers.map((name) => ({ name, decimal: "." as const }));
  return { ...file, names, reading: withOwnChoices(reading, own) };
}
