// A saved model on a table that it was given: read as the model reads it, and held in memory.
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { ColumnChoices, Reading } from "../../base/reading";
import { listSome } from "../../base/text";
import { sourcesOf } from "../../expression/formulas";
import type { BoundTable } from "../../model/bound-table";
import { loadModel } from "../../model/format/load";
import type { SavedModel } from "../../model/format/schema";
import type { Model } from "../../model/model";
import { withTrainingLevels } from "../../predict/batch";
import { Binding } from "../../predict/binding";
import { expectedColumns, isImported } from "../../predict/expected";
import { absentNotices, unseenNotices } from "../../predict/notices";
import { Selection } from "../../predict/selection";
import { asCategory } from "../../table/columns";
import type { Column, ExpectedColumn, Table } from "../../table/types";
import { isBoolean, quoted } from "../../table/values/labels";
import { Answers } from "../answers";
import type { TableRequest } from "../api";
import type { CachedTable, TableCache } from "../table-cache";
import { type Adapted, adaptTo } from "./adapt";
import { matchByName } from "./match-columns";
import { areKnown } from "./match-target";
import { inDepthFirstOrder } from "./rename";

export interface GivenTable extends Pick<Adapted, "target" | "possibleTargets" | "notices"> {
  /** As its file has it. */
  cachedTable: CachedTable;
  /** Its `table` has the model's names and derived columns. Its `rows` need no target. */
  bound: BoundTable;
  /** Those of the rows that have a target. */
  scoredRows: Int32Array;
  /** The model's name for each of the file's columns that it reads. */
  names: Map<string, string>;
  /** The place for its sorted columns, which only a search for splits needs. */
  searchable: Answers;
}

function isFlag(column: Column): boolean {
  return column.type === "category" && column.levels.every(isBoolean);
}

/** What must be said for a column to be read as the model's was, if it was not. */
function choicesToRead(expected: ExpectedColumn, column: Column, table: Table): ColumnChoices | undefined {
  const found = table.reading.columns?.find(({ name }) => name === column.name);
  const markers = found?.missingMarkers ?? [];
  const lacking = (expected.missingMarkers ?? []).filter((marker) => !markers.includes(marker));
  const isInDoubt = (kind: string): boolean =>
    table.notices.some((notice) => notice.kind === kind && notice.column === column.name);
  const dateOrder = isInDoubt("ambiguous-date") ? expected.dateOrder : undefined;
  const decimal = isInDoubt("ambiguous-decimal") ? expected.decimal : undefined;
  const isOtherType = expected.type !== column.type && !(expected.countsBooleans && isFlag(column));
  if (!isOtherType && lacking.length === 0 && !dateOrder && !decimal) return undefined;
  const missingMarkers = lacking.length > 0 ? [...markers, ...lacking] : undefined;
  return { name: column.name, type: isOtherType ? expected.type : column.type, missingMarkers, dateOrder, decimal };
}

function readingFor(expected: ExpectedColumn[], table: Table, asked: Reading = {}): Reading {
  const matched = matchByName(
    expected.map(({ name }) => name),
    table,
  );
  const choices = expected.flatMap((own) => {
    const column = matched.get(own.name);
    return (column && choicesToRead(own, column, table)) ?? [];
  });
  if (choices.length === 0) return asked;
  const byName = new Map(asked.columns?.map((column) => [column.name, column]));
  for (const own of choices) byName.set(own.name, { ...own, ...byName.get(own.name), type: own.type });
  return { ...asked, columns: [...byName.values()] };
}

/** A column under the model's name for it, with true and false as 1 and 0 where it reads a number. */
function asExpected(column: Column, { name, type }: ExpectedColumn): Column {
  if (type !== "number" || column.type !== "category" || !isFlag(column)) return { ...column, name };
  const flags = column.levels.map((level) => +/t/i.test(level));
  return { name, type, missing: column.missing, values: Float64Array.from(column.codes, (code) => flags[code] ?? NaN) };
}

/** The table's other levels come after the model's, so that they can be named and searched. No split lists them. */
function withTableLevels(model: Model, columns: Column[], byValue: boolean): Model {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const features = model.features.map((feature) => {
    const column = byName.get(feature.name);
    if (!feature.levels || !column) return feature;
    const { levels } = asCategory(column);
    const known = areKnown(levels, feature.levels, byValue);
    return { ...feature, levels: [...feature.levels, ...levels.filter((_, at) => !known[at])] };
  });
  return { ...model, features };
}

export async function giveTable(
  file: SavedModel,
  request: TableRequest & { target?: string | null },
  tables: TableCache,
  executor: Executor,
): Promise<{ saved: SavedModel; model: Model; given: GivenTable }> {
  const { name } = request.source;
  const plain = (await tables.open(request, executor)).table;
  const { saved: adapted, notices, ...targets } = adaptTo(file, plain, { name, target: request.target });
  const saved = inDepthFirstOrder(adapted);
  const selection = new Selection(saved, true);
  const isWanted = (column: ExpectedColumn): boolean => column.name !== saved.target || targets.target !== undefined;
  const expected = expectedColumns(saved, selection.columns()).filter(isWanted);
  // Classes are matched by their text or their value, whatever the column's type.
  const typed = expected.filter((column) => column.name !== saved.target || !isImported(saved));
  const cachedTable = await tables.open({ ...request, reading: readingFor(typed, plain, request.reading) }, executor);

  const read = cachedTable.table;
  const matched = matchByName(
    expected.map((column) => column.name),
    read,
  );
  const features = saved.columns.flatMap((column) => sourcesOf(saved.derived, column.name));
  if (!features.some((feature) => matched.has(feature))) {
    throw new InputError(
      `${name} has none of the model's columns (${listSome(features.map(quoted))}). ` +
        `Its own are ${listSome(read.columns.map((column) => quoted(column.name)))}. Choose another table.`,
    );
  }
  const absent = new Set(expected.flatMap((column) => (matched.has(column.name) ? [] : column.name)));
  const roles = new Map(expected.map((own) => [matched.get(own.name), own]));
  const own = read.columns.flatMap((column) => {
    const role = roles.get(column);
    return role ? asExpected(column, role) : column.name === saved.target ? [] : column;
  });

  const loaded = loadModel(saved);
  const byValue = isImported(saved);
  const asKnown = new Binding(withTrainingLevels(loaded, saved), byValue);
  const columns = asKnown.columnsOf({ ...read, columns: own });
  const model = withTableLevels(loaded, columns, byValue);
  const table = { ...read, columns };
  // Only the model's own levels show which of the table's are new to it.
  const unseen = [...model.features.map((feature) => feature.name), model.target].map((labelled, at) => {
    const matcher = asKnown.matchers[at];
    const column = matcher && columns.find((each) => each.name === labelled);
    if (column) matcher.codesOf(asCategory(column), table);
    return matcher?.takeUnseen();
  });
  selection.without(absent);
  const { data, rows, rowWeights, passed } = selection.of(new Binding(model, byValue).bind(table, columns), columns);
  if (request.target === null) data.targets.fill(NaN);
  if (rows.length === 0)
    throw new InputError(`No row of ${name} passes the model's filter and has a weight. Choose another table.`);
  const scoredRows = rows.filter((row) => !Number.isNaN(data.targets[row]));
  notices.push(
    ...absentNotices(model, absent, name),
    ...unseenNotices(model, unseen),
    ...selection.notices(name, read.rowCount, passed.length),
  );
  const names = new Map(Array.from(matched, ([own, column]) => [column.name, own]));
  const given = {
    ...targets,
    names,
    searchable: new Answers(1),
    cachedTable,
    bound: { table, data, rows, rowWeights },
    scoredRows,
    notices,
  };
  return { saved, model, given };
}
