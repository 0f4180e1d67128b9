// Questions about the splits of a node, or of all a table's rows.

import type { Executor } from "../base/executor";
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
import type { Answers } from "./answers";
import type { Request } from "./api";
import { type ModelCache, type TrainingSource, trainedModelOf, trainingSourceOf } from "./model-cache";

/** The rows that a question is about, and the answers that are kept about them. */
export class SplitQueries {
  private constructor(
    private readonly trainedOn: TrainingSource,
    private readonly answers: Answers,
    private readonly key: unknown[],
    private readonly input: () => SearchInput,
    private readonly executor: Executor,
  ) {}

  static async about(
    models: ModelCache,
    { subject, member, node }: Request<"rankColumns">,
    executor: Executor,
  ): Promise<SplitQueries> {
    if (node !== undefined) {
      const cached = await models.fitted(subject, executor);
      const input = (): SearchInput => nodeSearchInput(trainedModelOf(cached, executor), member, node);
      return new SplitQueries(trainingSourceOf(cached), cached.answers, [member ?? 0, node], input, executor);
    }
    const trainedOn = await models.trainingSource(subject, executor);
    const { trainer } = trainedOn;
    const options = growthOptions(trainedOn.options, trainer.trainingSet);
    const { algorithm, criterion, missing, minLeaf, classWeight } = options;
    const input = (): SearchInput =>
      searchInputOf(trainer, options, { id: "all", rows: trainer.trainingSet.rows, isFold: false });
    return new SplitQueries(
      trainedOn,
      trainedOn.answers,
      [algorithm, criterion, missing, minLeaf, classWeight],
      input,
      executor,
    );
  }

  ranking(): Promise<Ranking> {
    return this.remember(["ranking"], () => rankColumns(this.input(), this.executor));
  }

  async detail(column: string): Promise<ColumnDetail> {
    const asked = { table: this.trainedOn.cachedTable.table, column, weights: this.trainedOn.options.weights };
    const ranking = await this.ranking();
    return this.remember(["detail", column], () => describeColumn(this.input(), ranking, asked, this.executor));
  }

  chart(column: string, theme: "light" | "dark"): Promise<string> {
    return this.remember(["chart", column, theme], async () => hoverChart(await this.detail(column), theme));
  }

  try(rule: Rule): Promise<Candidate | null> {
    return trySplit(this.input(), rule, this.executor);
  }

  private remember<Answer>(question: unknown[], compute: () => Promise<Answer>): Promise<Answer> {
    return this.answers.get([this.key, question], this.executor, compute);
  }
}
