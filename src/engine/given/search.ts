// A given table as the splitter needs it, so that a model's splits can be held against the best on that table.
import { filterRows } from "../../analysis/rows";
import { InputError } from "../../base/errors";
import { gather } from "../../base/numbers";
import { type SearchInput, sortColumns, treeParams } from "../../learn";
import { algorithms } from "../../model/algorithms";
import type { BoundModel } from "../../model/bound-table";
import type { Criterion, Options, ResolvedOptions } from "../../model/options";
import { isInSharedMemory, sharedArray } from "../../platform/shared-memory";
import type { Column } from "../../table/types";
import { withTargets } from "./figures";

function shared<Values extends Float64Array | Int32Array>(values: Values): Values {
  if (isInSharedMemory(values)) return values;
  const copy =
    values instanceof Int32Array ? sharedArray(Int32Array, values.length) : sharedArray(Float64Array, values.length);
  copy.set(values);
  return copy as Values;
}

/** The columns are sorted as the model reads them, so a cut divides the rows just as the model's own would. */
export async function searchableData({ model, data, table, executor }: BoundModel): Promise<SearchInput["data"]> {
  const inputs = data.inputs.map(shared);
  const byValues = new Map(table.columns.map((column) => [column.type !== "category" && column.values, column]));
  const columns = model.features.map(({ name, levels }, at): Column => {
    const values = inputs[at];
    if (values instanceof Float64Array) return byValues.get(values) ?? { name, missing: 0, type: "number", values };
    return { name, missing: 0, type: "category", codes: values, levels: levels ?? [] };
  });
  return {
    ...data,
    inputs,
    targets: shared(data.targets),
    rowCount: table.rowCount,
    orders: await sortColumns(columns, executor),
    levelCounts: model.features.map(({ levels }) => (levels ? Math.max(1, levels.length) : 0)),
    // Rounding to float32 leaves long tails on every midpoint.
    shortens: model.precision && model.features.map(({ type }) => type),
  };
}

/** The search that grew the model, as far as its file tells. Other libraries learn a side for missing values. */
function paramsOf(
  { algorithm = "cart", missing = "learned", minLeaf }: Options,
  criterion: Criterion,
  rows: number,
): SearchInput["params"] {
  const options = {
    ...algorithms[algorithm].defaults,
    algorithm,
    criterion,
    missing,
    minLeaf,
    minSplit: 2,
    prune: "none",
    surrogates: 0,
  };
  return treeParams(options as ResolvedOptions, rows);
}

/** Without `node`, of all the rows. */
export function searchInputOn(
  bound: BoundModel,
  data: SearchInput["data"],
  {
    criterion,
    options = {},
    member,
    node,
  }: { criterion: Criterion; options?: Options; member?: number; node?: number },
): SearchInput {
  const { model, rowWeights } = bound;
  const trainingRows = withTargets(bound, bound.rows);
  const rows = node === undefined ? trainingRows : withTargets(bound, filterRows(bound, member, { node }));
  if (rows.length === 0)
    throw new InputError(`No row ${node === undefined ? "" : "here "}has a target, so no split can be measured.`);
  const { predictor: _, ...signature } = model;
  const sample = { rows, weights: rowWeights && gather(rowWeights, rows) };
  return { signature, data, sample, params: paramsOf(options, criterion, trainingRows.length), trainingRows };
}
