// Questions about a saved model on the table that it was given.
import type { Executor } from "../../base/executor";
import type { SearchInput } from "../../learn";
import type { BoundModel } from "../../model/bound-table";
import type { SavedModel } from "../../model/format/schema";
import type { ModelCuts, ScoresOnTable } from "../../model/given";
import type { Criterion } from "../../model/options";
import type { GivenView } from "../../model/views";
import { findColumn } from "../../table/columns";
import { boundModelOf, type CachedModel } from "../model-cache";
import { modelCuts } from "./cuts";
import { criterionOn, scoresOnTable, treeOnTable } from "./figures";
import type { GivenTable } from "./given-table";
import { searchableData, searchInputOn } from "./search";

export class GivenQueries {
  readonly bound: BoundModel;
  private readonly criterion: Criterion;

  private constructor(
    private readonly cached: CachedModel,
    private readonly given: GivenTable,
    private readonly executor: Executor,
  ) {
    this.bound = boundModelOf(cached, executor);
    this.criterion = criterionOn(cached.head, given.bound);
  }

  static about(cached: CachedModel, executor: Executor): GivenQueries | undefined {
    return cached.given && new GivenQueries(cached, cached.given, executor);
  }

  /** The model's name for one of the table's columns, which may be spelled otherwise. */
  nameInModel(column: string): string {
    const { cachedTable, names } = this.given;
    if (this.bound.table.columns.some(({ name }) => name === column)) return column;
    const { name } = findColumn(cachedTable.table, column);
    return names.get(name) ?? name;
  }

  async view(member: number): Promise<GivenView> {
    const { cachedTable, target, possibleTargets } = this.given;
    const tree = await this.remember(["tree", member], () => treeOnTable(this.bound, member, this.criterion));
    return { table: await cachedTable.summary(this.executor), target, possibleTargets, tree };
  }

  async scores(): Promise<ScoresOnTable | null> {
    const { scoredRows } = this.given;
    if (scoredRows.length === 0) return null;
    return this.remember(["scores"], () => scoresOnTable(this.bound, scoredRows, this.cached.head));
  }

  cuts(column: string): Promise<ModelCuts> {
    const name = this.nameInModel(column);
    const saved = this.cached.saved as SavedModel;
    return this.remember(["cuts", name], () => modelCuts(this.bound, saved, name, this.criterion));
  }

  async searchInput(member?: number, node?: number): Promise<SearchInput> {
    const { bound, criterion, cached, given, executor } = this;
    const data = await given.searchable.get([], executor, () => searchableData(bound));
    return searchInputOn(bound, data, { criterion, options: cached.head.options, member, node });
  }

  private remember<Answer>(key: unknown[], compute: () => Answer | Promise<Answer>): Promise<Answer> {
    return this.cached.answers.get(["given", key], this.executor, compute);
  }
}
