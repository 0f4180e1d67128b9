// Binds any model to any table: columns are matched by name, and levels and classes by their text.

import { deriving } from "../expression/derive";
import type { BoundTable } from "../model/bound-table";
import { type Inputs, type Signature, ZERO_REACH } from "../model/model";
import { asCategory } from "../table/columns";
import type { Column, RowBatch, Table } from "../table/types";
import { LabelMatcher, UNSEEN_LEVEL } from "./labels";

function zeroAsMissing(value: number): number {
  return Math.abs(value) <= ZERO_REACH ? NaN : value;
}

export class Binding {
  /** For each feature and then the target, if it has labels. */
  readonly matchers: (LabelMatcher | undefined)[];
  /** A table's columns, with the model's derived ones computed. */
  readonly columnsOf: (table: Table | RowBatch) => Column[];

  /** With `byValue`, for a model whose labels another program wrote, `1.0` matches `1`. */
  constructor(
    private readonly model: Signature,
    byValue: boolean,
  ) {
    const labels = [
      ...model.features.map(({ levels }) => levels),
      model.classes.length > 0 ? model.classes : undefined,
    ];
    this.matchers = labels.map((levels) => levels && new LabelMatcher(levels, byValue));
    this.columnsOf = deriving(model.derived);
  }

  /** A column that is absent, or that holds text in place of numbers, is missing in every row. */
  bind(table: Table | RowBatch, columns: Column[] = this.columnsOf(table)): BoundTable["data"] {
    const { features, target, classes, precision } = this.model;
    const byName = new Map(columns.map((column) => [column.name, column]));
    const read = (name: string, at: number): Inputs[number] => {
      const [column, matcher] = [byName.get(name), this.matchers[at]];
      if (matcher) return column ? matcher.codesOf(asCategory(column), table) : new Int32Array(table.rowCount).fill(-1);
      if (!column || column.type === "category") return new Float64Array(table.rowCount).fill(NaN);
      const values = features[at]?.zeroIsMissing ? column.values.map(zeroAsMissing) : column.values;
      return precision === "float32" && at < features.length ? values.map(Math.fround) : values;
    };
    const isUnknown = (value: number): boolean => classes.length > 0 && (value < 0 || value === UNSEEN_LEVEL);
    return {
      inputs: features.map(({ name }, at) => read(name, at)),
      targets: new Float64Array(read(target, features.length)).map((value) => (isUnknown(value) ? NaN : value)),
      classCount: classes.length,
    };
  }
}
