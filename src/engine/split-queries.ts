// Questions about the splits of a node, or of all a table's rows.

import type { Executor, MaybePromise } from "../base/executor";
import { hoverChart } from "../drawing/hover-chart";
import {
  describeColumn,
  growthOptions,
  nodeSearchInput,
  rankColumns,
  type SearchInput,
  searchInputOf,
  trySplit,
} from "../learn";
import type { Rule } from "../model/format/schema";
import type { Candidate, ColumnDetail, Ranking } from "../model/views";
import type { Table } from "../table/types";
import type { Answers } from "./answers";
import type { Request } from "./api";
import { GivenQueries } from "./given/queries";
import { type ModelCache, type TrainingSource, trainedModelOf, trainingSourceOf } from "./model-cache";

function rowsOf({ cachedTable, options }: TrainingSource): { table: Table; weights?: string } {
  return { table: cachedTable.table, weights: options.weights };
}

/** The rows that a question is about, and the answers that are kept about them. */
export class SplitQueries {
  private constructor(
    private readonly rows: { table: Table; weights?: string; given?: GivenQueries },
    private readonly answers: Answers,
    private readonly key: unknown[],
    private readonly input: () => MaybePromise<SearchInput>,
    private readonly executor: Executor,
  ) {}

  static async about(
    models: ModelCache,
    { subject, member, node }: Request<"rankColumns">,
    executor: Executor,
  ): Promise<SplitQueries> {
    const opened = "modelFile" in subject && subject.given ? await models.of(subject, executor) : undefined;
    if (opened?.givenFault) throw opened.givenFault;
    const given = opened && GivenQueries.about(opened, executor);
    if (opened && given) {
      const rows = { table: given.bound.table, weights: opened.head.options?.weights, given };
      const key = node === undefined ? ["all rows"] : [member ?? 0, node];
      return new SplitQueries(rows, opened.answers, key, () => given.searchInput(member, node), executor);
    }
    if (node !== undefined) {
      const cached = await models.fitted(subject, executor);
      const input = (): SearchInput => nodeSearchInput(trainedModelOf(cached, executor), member, node);
      return new SplitQueries(rowsOf(trainingSourceOf(cached)), cached.answers, [member ?? 0, node], input, executor);
    }
    const trainedOn = await models.trainingSource(subject, executor);
    const { trainer } = trainedOn;
    const options = growthOptions(trainedOn.options, trainer.trainingSet);
    const { algorithm, criterion, missing, minLeaf, classWeight } = options;
    const input = (): SearchInput =>
      searchInputOf(trainer, options, { id: "all", rows: trainer.trainingSet.rows, isFold: false });
    return new SplitQueries(
      rowsOf(trainedOn),
      trainedOn.answers,
      [algorithm, criterion, missing, minLeaf, classWeight],
      input,
      executor,
    );
  }

  ranking(): Promise<Ranking> {
    return this.remember(["ranking"], async () => rankColumns(await this.input(), this.executor));
  }

  async detail(name: string): Promise<ColumnDetail> {
    const { given, ...rows } = this.rows;
    const column = given?.nameInModel(name) ?? name;
    const ranking = await this.ranking();
    const detail = await this.remember(["detail", column], async () =>
      describeColumn(await this.input(), ranking, { ...rows, column }, this.executor),
    );
    return given && detail.role === "unused" ? { ...detail, reason: "The model does not read it." } : detail;
  }

  chart(column: string, theme: "light" | "dark"): Promise<string> {
    return this.remember(["chart", column, theme], async () =>
      hoverChart(await this.detail(column), theme, (await this.rows.given?.cuts(column))?.marks),
    );
  }

  async try(rule: Rule): Promise<Candidate | null> {
    return trySplit(await this.input(), rule, this.executor);
  }

  private remember<Answer>(question: unknown[], compute: () => Promise<Answer>): Promise<Answer> {
    return this.answers.get([this.key, question], this.executor, compute);
  }
}
