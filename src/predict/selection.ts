// The rows of another table that are like those a model learned from, and their weights: by its filter, its row
// weights and its exposure.
import type { Notice } from "../base/errors";
import { countOf, formatCount, listSome } from "../base/text";
import { deriving } from "../expression/derive";
import { FILTER_NAME, ownInputs, sourcesOf } from "../expression/formulas";
import type { BoundTable } from "../model/bound-table";
import type { SavedModel } from "../model/format/schema";
import { allRows } from "../model/predict";
import type { Column, ExpectedColumn } from "../table/types";
import { quoted } from "../table/values/labels";

/** In `data`, a count has become a rate, and a row that counts for nothing has no target. */
export interface SelectedRows extends Pick<BoundTable, "data" | "rows" | "rowWeights"> {
  /** The rows that pass the filter. `rows` are those of them that have a weight. */
  passed: Int32Array;
}

export class Selection {
  private readonly compute: ReturnType<typeof deriving>;
  private readonly weights?: string;
  private readonly hasFilter: boolean;
  private absent: ReadonlySet<string> = new Set();

  /** A prediction's scores count each row once, where those of a check are weighted `asTrained`. */
  constructor(
    private readonly saved: SavedModel,
    asTrained: boolean,
  ) {
    this.compute = deriving(saved.selection);
    this.weights = asTrained ? saved.options?.weights : undefined;
    this.hasFilter = saved.selection?.some(({ name }) => name === FILTER_NAME) ?? false;
  }

  /** What is read from the file besides the model's own columns. */
  columns(): Pick<ExpectedColumn, "name" | "type">[] {
    const { selection = [], derived = [], exposure } = this.saved;
    const isOwn = (name?: string): name is string =>
      name !== undefined && ![...selection, ...derived].some((formula) => formula.name === name);
    return [
      ...ownInputs(selection).map(
        ({ name, type }) => ({ name, type: type === "boolean" ? "category" : type }) as const,
      ),
      ...[exposure, this.weights].filter(isOwn).map((name) => ({ name, type: "number" }) as const),
    ];
  }

  /** A filter, weight or exposure that needs an absent column is not applied. */
  without(absent: ReadonlySet<string>): void {
    this.absent = absent;
  }

  private lacks(name: string | undefined): string[] {
    const { selection = [], derived = [] } = this.saved;
    const formulas = selection.some((formula) => formula.name === name) ? selection : derived;
    return name === undefined ? [] : sourcesOf(formulas, name).filter((source) => this.absent.has(source));
  }

  of(data: BoundTable["data"], own: Column[]): SelectedRows {
    const rowCount = data.targets.length;
    const columns = this.compute({ rowCount, columns: own });
    const named = (name?: string): Column | undefined =>
      this.lacks(name).length > 0 ? undefined : columns.find((column) => column.name === name);
    const filter = named(FILTER_NAME);
    let rows = allRows(rowCount);
    if (filter?.type === "category") rows = rows.filter((row) => filter.levels[filter.codes[row]] === "true");
    const passed = rows;
    const { exposure } = this.saved;
    if (exposure === undefined && this.weights === undefined) return { data, rows, passed };
    const [exposures, weights] = [named(exposure), named(this.weights)].map((column) =>
      column?.type === "number" ? column.values : undefined,
    );
    // A count says nothing of a rate without its exposure.
    const exposureOf = (row: number): number => exposures?.[row] ?? (exposure === undefined ? 1 : NaN);
    const weightOf = (row: number): number => weights?.[row] ?? 1;
    const rowWeights = data.targets.map((_, row) =>
      exposureOf(row) > 0 && weightOf(row) > 0 ? exposureOf(row) * weightOf(row) : 0,
    );
    const targets = data.targets.map((target, row) => (rowWeights[row] > 0 ? target / exposureOf(row) : NaN));
    // Training left out the rows of no weight, so they are in no share either.
    if (exposure === undefined || exposures) rows = rows.filter((row) => rowWeights[row] > 0);
    return { data: { ...data, targets }, rows, passed, rowWeights };
  }

  /** What a check of `table` should say of all this, when `passed` of `all` its rows pass the filter. */
  notices(table: string, all: number, passed: number): Notice[] {
    const effects = [
      [this.hasFilter ? FILTER_NAME : undefined, "the model's filter is not applied"],
      [this.weights, "every row has the same weight"],
      [this.saved.exposure, "there are no rates to score"],
    ];
    const notices = effects.flatMap(([name, effect]): Notice[] => {
      const names = this.lacks(name).map(quoted);
      const message = `${table} has no ${listSome(names)}, so ${effect}.`;
      return names.length > 0 ? [{ kind: "absent-selection", level: "warning", message }] : [];
    });
    if (passed === all) return notices;
    const message = `The model's filter keeps ${formatCount(passed)} of ${countOf(all, "row")}: ${this.saved.options?.where}`;
    return [...notices, { kind: "filter", level: "info", message }];
  }
}
