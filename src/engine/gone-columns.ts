// Options that were chosen for an earlier text of a table, which has lost some of their columns since.
import type { Notice } from "../base/errors";
import { type Options, optionSpecs, withColumnsWhere } from "../model/options";
import { hasColumn } from "../table/columns";
import type { Table } from "../table/types";

/** Only the target cannot be done without. */
export function passOverGoneColumns({ target, ...others }: Options, table: Table): [Options, Notice[]] {
  const notices: Notice[] = [];
  const kept = withColumnsWhere(others, (column, option) => {
    if (hasColumn(table, column)) return true;
    const message = `The option ${optionSpecs[option].label} names "${column}", which is no longer in the table. If that column was renamed, choose it again.`;
    notices.push({ kind: "gone-column", level: "warning", message, settings: [option] });
    return false;
  });
  return [{ ...kept, target }, notices];
}
