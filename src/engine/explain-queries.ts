// The engine's methods that explain a model on its table.

import { InputError, type Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { concatenate } from "../base/numbers";
import { isBinaryTable } from "../base/table-formats";
import { formatCount } from "../base/text";
import { partialDependence } from "../explain/partial-dependence";
import { allContributions, summaryOf, waterfallOf } from "../explain/shap";
import { summaryTree } from "../explain/summary-tree";
import type { BoundModel } from "../model/bound-table";
import { classOfInterest } from "../model/decisions/interest";
import type { Contributions } from "../model/explanations/views";
import { serializeModel } from "../model/format/serialize";
import { savedTreesWithTop } from "../model/nodes";
import { modelNames } from "../model/words";
import { rowAtLine } from "../table/rows";
import type { ExplainMethods, Subject } from "./api";
import { boundModelOf, type CachedModel, cachedTableOf, type ModelCache } from "./model-cache";
import { encodeWithinLimit } from "./model-size";

type Handlers = {
  [Name in keyof ExplainMethods]: (
    request: Parameters<ExplainMethods[Name]>[0],
  ) => Promise<ReturnType<ExplainMethods[Name]>>;
};

interface Explained {
  cached: CachedModel;
  bound: BoundModel;
  interest: number;
  /** What was assumed to put the model on a table that it was given. */
  notices: Notice[];
}

/** The first of the model's rows, unless a line is asked for. */
function rowOn({ cached, bound: { table, rows } }: Explained, line: number | undefined): number {
  if (line === undefined) return rows[0];
  const row = table.text ? rowAtLine(table.text, line) : line - 1;
  if (row !== undefined && Number.isInteger(row) && row >= 0 && row < table.rowCount) return row;
  const which = table.filter ? "that passes the filter " : "";
  const { name } = cachedTableOf(cached).source;
  const place = isBinaryTable(name) ? `has the number ${formatCount(line)} in` : `is on line ${formatCount(line)} of`;
  throw new InputError(`No row ${which}${place} ${name}. Choose another.`);
}

/** Another library's booster records no class counts, and of two classes it is about the second. */
function interestOf({ head, saved }: CachedModel): number {
  const nodes = saved ? savedTreesWithTop(saved)[0] : [];
  const isUncounted = !head.training && !head.decision && !nodes[0]?.counts;
  return isUncounted && head.classes?.length === 2 ? 1 : classOfInterest({ ...head, nodes });
}

function nameOf(subject: Subject, { model: { predictor, target } }: CachedModel): string {
  if ("modelFile" in subject) return subject.modelFile.name;
  return `${predictor.method === "tree" ? "a tree" : modelNames[predictor.method]} for ${target}`;
}

export function explainHandlers(
  models: ModelCache,
  executor: Executor,
  onPartial: (partial: unknown) => unknown,
): Handlers {
  async function explained(subject: Subject): Promise<Explained> {
    const cached = await models.fitted(subject, executor);
    const { given } = cached;
    return {
      cached,
      bound: boundModelOf(cached, executor),
      interest: interestOf(cached),
      notices: given ? [...given.cachedTable.table.notices, ...given.notices] : [],
    };
  }
  return {
    async contributions({ subject, label, stream }) {
      const { bound, notices } = await explained(subject);
      const runs: Contributions[] = [];
      for await (const run of allContributions(bound, label)) {
        if (stream) await onPartial({ ...run, notices });
        runs.push(stream ? { ...run, contributions: new Float64Array() } : run);
      }
      const values = runs.map(({ contributions }) => contributions);
      return { ...runs[0], contributions: concatenate(Float64Array, values), notices };
    },
    async waterfall({ subject, line, label }) {
      const about = await explained(subject);
      const { bound, interest, notices } = about;
      return { ...(await waterfallOf(bound, rowOn(about, line), label, interest)), notices };
    },
    async contributionSummary({ subject, label }) {
      const { cached, bound, interest, notices } = await explained(subject);
      const summarise = (): ReturnType<typeof summaryOf> => summaryOf(bound, label, interest);
      return { ...(await cached.answers.get(["contributions", label], executor, summarise)), notices };
    },
    async partialDependence({ subject, column, label }) {
      const { cached, bound, interest, notices } = await explained(subject);
      const vary = (): ReturnType<typeof partialDependence> => partialDependence(bound, column, label, interest);
      return { ...(await cached.answers.get(["partial dependence", column, label], executor, vary)), notices };
    },
    async summaryTree({ subject, maxLeaves }) {
      const { cached, bound, interest, notices } = await explained(subject);
      const { saved, fidelity } = await summaryTree(bound, { modelName: nameOf(subject, cached), interest, maxLeaves });
      const file = encodeWithinLimit(serializeModel(saved), executor.checkCancelled);
      return { model: saved, file, fidelity, notices };
    },
  };
}
