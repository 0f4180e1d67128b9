// How far a file's own types are believed, and what the user is told of it.
import type { Notice } from "../../base/errors";
import type { ColumnChoices, Reading } from "../../base/reading";
import { listSome } from "../../base/text";
import type { Column } from "../types";
import { readCell } from "../values/cells";
import { Kind, typeOfKind } from "../values/kinds";
import { quoted } from "../values/labels";

const ISO_DATE =
  /^(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?))?)?|\d{8}T\d{6}Z?)$/;
const LEVELS_TRIED = 200;
/** So few numbers may well be labels. */
const FEW_LEVELS = 10;

/** JSON has no other way to write a date, pandas keeps one as text unless told, and it can mean nothing else. */
export function isIsoDate(text: string): boolean {
  return ISO_DATE.test(text);
}

/** The user's choices, with what the file itself settles for some of its columns. */
export function withOwnChoices(reading: Reading, own: ColumnChoices[]): Reading {
  const columns = new Map(reading.columns?.map((column) => [column.name, column]));
  for (const { name, type, decimal } of own) {
    const given = columns.get(name);
    columns.set(name, { ...given, name, type: given?.type ?? type, decimal: decimal ?? given?.decimal });
  }
  return { ...reading, columns: [...columns.values()] };
}

/** For a column that is a category only because the file holds it as text. */
export function textNotice(column: Column): Notice[] {
  if (column.type !== "category" || column.isRowIndex) return [];
  const { name, levels } = column;
  const step = Math.ceil(levels.length / LEVELS_TRIED);
  const kinds = levels.filter((_, at) => at % step === 0).map((level) => readCell(level).kind);
  const type = ["number", "date"].find(
    (type) => kinds.filter((kind) => typeOfKind(kind) === type).length > kinds.length * 0.9,
  );
  if (!type) return [];
  const level = levels.length <= FEW_LEVELS || kinds.includes(Kind.Code) ? "info" : "warning";
  const message = `The file holds the ${type}s in ${quoted(name)} as text, so it is read as a category. To read it as ${type}s, set its type.`;
  return [{ kind: "stored-as-text", settings: ["type"], level, message, column: name }];
}

export function nestedNotice(titles: string[]): Notice[] {
  if (titles.length === 0) return [];
  const message = `Left out, for holding lists, records or binary data: ${listSome(titles.map(quoted))}. To use such a column, give each of its parts a column of its own.`;
  return [{ kind: "nested-columns", level: "info", message }];
}
