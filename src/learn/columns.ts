// Which of a table's columns a training uses, and the messages when one is wrongly named.
import { closest, distance } from "fastest-levenshtein";
import { InputError, type Notice, type Remedy, UsageError } from "../base/problems";
import { listSome } from "../base/text";
import type { Options } from "../model/options";
import type { Column, Table } from "../table/types";
import { whyLeftOut } from "./roles";

function fold(name: string): string {
  return name.normalize("NFC").trim().toLowerCase();
}

/** By its exact name or, where only one column fits, in any letter case. */
export function findColumn({ columns }: Table, name: string, remedy?: Remedy): Column {
  const exact = columns.find((column) => column.name === name);
  const alike = exact ? [exact] : columns.filter((column) => fold(column.name) === fold(name));
  if (alike.length === 1) return alike[0];
  const names = columns.map((column) => column.name);
  const nearest = alike[0]?.name ?? closest(name, names);
  const isNear = distance(fold(name), fold(nearest)) <= Math.max(2, name.length / 3);
  const hint = isNear ? `Did you mean "${nearest}"?` : `Choose one of: ${listSome(names, 12)}.`;
  throw new InputError(`There is no column "${name}". ${hint}`, { remedy });
}

export function findColumns(table: Table, names: readonly string[] = []): Set<Column> {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return new Set(names.map((name) => byName.get(name) ?? findColumn(table, name)));
}

export const leftOutReasons = {
  identifier: "looks like an identifier: nearly every row has its own value",
  "free-text": "looks like free text",
  empty: "has no values",
};

function leftOutNotice({ name, isRowIndex }: Column, kind: keyof typeof leftOutReasons): Notice {
  if (isRowIndex) {
    const message = `"${name}" is left out, since it holds row labels, as pandas and R write them.`;
    return { kind: "row-index", level: "info", message, column: name };
  }
  const message = `"${name}" is left out, since it ${leftOutReasons[kind]}.`;
  if (kind === "empty") return { kind: "empty-column", level: "info", message, column: name };
  return { kind, level: "warning", message, column: name };
}

/** In the table's order, which settles ties. `taken` holds the target and the weights. */
export function chooseFeatures(table: Table, options: Options, taken: Column[]): [Column[], Notice[]] {
  const [named, included, ignored] = [options.features, options.include, options.ignore].map((names) =>
    findColumns(table, names),
  );
  if (named.size === 1 && named.has(taken[0])) {
    throw new UsageError(`"${taken[0].name}" is the target, so it cannot be the only feature. Choose another column.`);
  }
  const offered = table.columns.filter(
    (column) => !taken.includes(column) && !ignored.has(column) && (named.size === 0 || named.has(column)),
  );
  const reasonFor = (column: Column): ReturnType<typeof whyLeftOut> =>
    named.has(column) || included.has(column) ? undefined : whyLeftOut(column, table.rowCount);
  let features = offered.filter((column) => !reasonFor(column));
  // Numbers that count the rows may be all that a small exercise has to learn from.
  if (features.length === 0) {
    features = offered.filter(
      (column) => column.type === "number" && !column.isRowIndex && reasonFor(column) !== "empty",
    );
  }
  const used = new Set(features);
  const notices = offered.flatMap((column) => {
    const reason = reasonFor(column);
    return reason && !used.has(column) ? [leftOutNotice(column, reason)] : [];
  });
  if (features.length > 0) return [features, notices];
  const reasons = notices.slice(0, 3).map(({ message }) => `${message} `);
  throw new InputError(
    `No column is left to predict "${taken[0].name}" from. ${reasons.join("")}Name a column to use (--feature NAME), or add one to the table.`,
  );
}
