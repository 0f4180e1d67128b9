// Which of a table's columns are features.
import { InputError, type Notice, UsageError } from "../../base/errors";
import type { Options } from "../../model/options";
import { findColumns } from "../../table/columns";
import type { Column, Table } from "../../table/types";
import { isPostcode, whyLeftOut } from "./roles";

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

function postcodeNotice({ name }: Column): Notice {
  const message = `"${name}" looks like a postcode, and is split as a quantity.`;
  return {
    kind: "postcode",
    level: "info",
    message,
    column: name,
    offer: { label: "Treat as categories", options: { categorical: [name] } },
  };
}

/** The features, in the table's order, which settles ties. `taken` holds the target and the weights. */
export function chooseFeatures(
  table: Table,
  options: Options & { isAuto: boolean },
  taken: Column[],
): [Column[], Notice[]] {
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
    named.has(column) || included.has(column) ? undefined : whyLeftOut(column, table.rowCount, options.isAuto);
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
  const categorical = findColumns(table, options.categorical);
  const postcodes = features.filter((column) => isPostcode(column) && !categorical.has(column));
  if (features.length > 0) return [features, [...notices, ...postcodes.map(postcodeNotice)]];
  const reasons = notices.slice(0, 3).map(({ message }) => `${message} `);
  throw new InputError(
    `No column is left to predict "${taken[0].name}" from. ${reasons.join("")}Name a column to use, or add one to the table.`,
    { settings: ["features"] },
  );
}
