// The engine's methods, each a short way from a request to the layer that answers it.

import { compareModels } from "../analysis/compare";
import { heldOutPoints } from "../analysis/decided";
import { commonLevels, distributionOf } from "../analysis/distributions";
import { describeEnsemble } from "../analysis/ensemble-detail";
import { regionsOf } from "../analysis/regions";
import { explainRow } from "../analysis/rows";
import { sizeCurve } from "../analysis/size-curve";
import type { Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { sum } from "../base/numbers";
import { exportModel } from "../export";
import { isPicture } from "../export/formats";
import { recognizeModel } from "../import";
import { choosesSize } from "../learn";
import type { SavedModel } from "../model/format/schema";
import { serializeModel } from "../model/format/serialize";
import { treesOf } from "../model/model";
import { countLeaves, savedTreesWithTop, treeDepth } from "../model/nodes";
import { isEnsemble } from "../model/options";
import { leafCount } from "../model/tree";
import { splitTitle, typeOf } from "../model/words";
import { compareVersions } from "../predict/check/changes";
import { checkFile } from "../predict/check/check";
import { predictFile } from "../predict/file";
import { rowsAsCsv } from "../table/csv/write";
import { rowAtLine } from "../table/rows";
import type { TableText } from "../table/types";
import { listSheets } from "../table/workbook/sheets";
import type { Method, Reply, Request, SegmentsRequest, Subject, TableQuestion, TableRequest } from "./api";
import { explainHandlers } from "./explain-queries";
import { nodeFilter, tryExpression } from "./expression-queries";
import { hasUnnamedTarget } from "./given/match-target";
import { GivenQueries } from "./given/queries";
import { boundModelOf, type CachedModel, type ModelCache, trainedModelOf } from "./model-cache";
import { encodeWithinLimit } from "./model-size";
import { evaluatedOf, listRows, rowLines, rowsOf } from "./row-queries";
import { outlineOf, portable, savedForm, savedSource } from "./saved-form";
import { SegmentQueries } from "./segment-queries";
import { SplitQueries } from "./split-queries";
import type { CachedTable } from "./table-cache";
import { treeView } from "./tree-view";

export type Handlers = { [Name in Method]: (request: Request<Name>) => Promise<Reply<Name>> };

const LIGHT_CELLS = 1_000_000;

function summarizeModel(saved: SavedModel): Reply<"summarizeModel"> {
  const trees = savedTreesWithTop(saved);
  const split = saved.nodes[0]?.split;
  return {
    model: { ...saved, nodes: [], ensemble: undefined },
    method: saved.ensemble?.method,
    trees: trees.length,
    leaves: sum(trees.map(countLeaves)),
    depth: trees.reduce((deepest, nodes) => Math.max(deepest, treeDepth(nodes)), 0),
    rootTitle: split && splitTitle(split, typeOf(saved.columns, split.column), 5),
  };
}

/** A saved model as its file has it. */
function withoutGiven(subject: Subject): Subject {
  return "modelFile" in subject ? { modelFile: subject.modelFile, source: subject.source } : subject;
}

function after<Report extends { notices: Notice[] }>(notices: Notice[], report: Report): Report {
  return { ...report, notices: [...notices, ...report.notices] };
}

/** The methods as one call runs them, with its own cancelling and progress. */
export function handlersFor(
  models: ModelCache,
  executor: Executor,
  onPartial: (partial: unknown) => unknown,
): Handlers {
  const tableOf = (request: TableRequest): Promise<CachedTable> => models.tables.open(request, executor);
  const queried = async (request: TableQuestion): Promise<CachedTable> =>
    (await tableOf(request)).withWhatApplies(request.options ?? {}, executor);
  const modelOf = (subject: Subject): Promise<CachedModel> => models.of(subject, executor);
  const fitted = (subject: Subject): Promise<CachedModel> => models.fitted(subject, executor);
  const textOf = async (request: TableRequest): Promise<TableText | undefined> => (await tableOf(request)).table.text;
  const splits = (request: Request<"rankColumns">): Promise<SplitQueries> =>
    SplitQueries.about(models, request, executor);
  const segments = (request: SegmentsRequest): Promise<SegmentQueries> =>
    SegmentQueries.about(models, request, executor);
  const onGiven = async (subject: Subject): Promise<GivenQueries | undefined> =>
    "modelFile" in subject ? GivenQueries.about(await modelOf(subject), executor) : undefined;
  return {
    warmUp: async ({ threads }) => executor.expect?.(threads),
    load: async (request) => void (await tableOf(request)),
    listSheets: ({ source }) => listSheets(source, executor),
    describeTable: async (request) => (await queried(request)).summary(executor, request.options),
    async distributions(request) {
      const { table, answers } = await queried(request);
      return answers.get(["distributions"], executor, () =>
        table.columns.map((column) => {
          executor.checkCancelled();
          return distributionOf(column);
        }),
      );
    },
    commonLevels: async (request) => commonLevels((await queried(request)).table, executor),
    diagnostics: async (request) => (await queried(request)).table.text?.diagnostics() ?? [],
    locate: async (request) => (await textOf(request))?.locate(request.line, request.character) ?? null,

    async prepare(request) {
      const { cachedTable, trainer, notices } = await models.trainingSource(request, executor);
      return [...cachedTable.table.notices, ...trainer.trainingSet.notices, ...notices];
    },
    async trainAhead({ subject }) {
      await models.top(subject, executor);
      await fitted(subject);
    },
    async trainIfLight({ subject }) {
      // A lone thread may have to be ended to cancel its work.
      if (executor.size === 1 || "modelFile" in subject || isEnsemble(subject.options)) return false;
      const { table } = await tableOf(subject);
      if (table.rowCount * table.columns.length > LIGHT_CELLS) return false;
      await fitted(subject);
      return true;
    },
    async train({ subject, member, isEarly, withTop }) {
      const preview = isEarly && !member && (await models.preview(subject, executor));
      if (preview) return treeView(preview, 0, executor);
      const top = withTop && (await models.top(subject, executor));
      if (top) await onPartial(await treeView(top, 0, executor));
      return treeView(await (isEarly ? fitted(subject) : modelOf(subject)), member, executor);
    },
    async score({ subject }) {
      const { head, notices } = await modelOf(subject);
      return { head, notices };
    },
    async findTarget({ subject }) {
      const cached = await modelOf(subject);
      if (cached.givenFault) throw cached.givenFault;
      const { target, possibleTargets } = cached.given ?? { target: cached.head.target, possibleTargets: [] };
      return {
        target,
        possibleTargets,
        isUnnamed: hasUnnamedTarget(await models.readModel(subject.modelFile, executor)),
      };
    },
    scoreOnTable: async ({ subject }) => (await onGiven(subject))?.scores() ?? null,
    describeCuts: async ({ subject, column }) => (await onGiven(subject))?.cuts(column) ?? null,
    async outline({ subject }) {
      const cached = await modelOf(subject);
      const { notices, scoreMs = 0 } = cached;
      const trees = treesOf(cached.model.predictor);
      return { model: outlineOf(cached), trees: trees.length, leaves: sum(trees.map(leafCount)), notices, scoreMs };
    },
    rankColumns: async (request) => (await splits(request)).ranking(),
    describeColumn: async (request) => (await splits(request)).detail(request.column),
    drawColumn: async (request) => (await splits(request)).chart(request.column, request.theme),
    trySplit: async (request) => (await splits(request)).try(request.rule),
    async tryExpression(request) {
      const { derive } = request.subject.options;
      return tryExpression(await queried({ ...request.subject, options: { derive } }), request, executor);
    },
    nodeFilter: async (request) => nodeFilter(await fitted(request.subject), request, executor),
    async sizeCurve({ subject }) {
      const { trainer, options, answers } = await models.trainingSource(subject, executor);
      const key = ["sizes", { ...options, prune: choosesSize(options), ccpAlpha: undefined, leaves: undefined }];
      return answers.get(key, executor, () => sizeCurve(trainer.on(executor), options));
    },
    regions: async (request) => regionsOf(boundModelOf(await fitted(request.subject), executor), request),
    listRows: async (request) => listRows(await fitted(request.subject), request, executor),
    rowLines: async (request) => rowLines(await fitted(request.subject), request, executor),
    async rowsAsCsv(request) {
      const { table, rows } = await rowsOf(await fitted(request.subject), request, executor);
      return rowsAsCsv(table, rows);
    },
    async explainRow({ subject, member, line }) {
      const bound = boundModelOf(await fitted(subject), executor);
      const row = bound.table.text && rowAtLine(bound.table.text, line);
      return row === undefined ? null : explainRow(bound, member, row);
    },

    segments: async (request) => (await segments(request)).table(request),
    describeSegments: async (request) => (await segments(request)).described(request),
    segmentsAsCsv: async (request) => (await segments(request)).csv(request),
    describeNode: async (request) =>
      new SegmentQueries(await fitted(request.subject), executor, request.member).describeNode(request),
    describeActed: async (request) => (await segments(request)).describeActed(request),
    async heldOutPoints({ subject }) {
      const cached = await modelOf(subject);
      const evaluated = await evaluatedOf(cached, executor);
      return evaluated ? heldOutPoints(trainedModelOf(cached, executor), evaluated.folds) : [];
    },

    async compare({ subject }) {
      const { trainer, answers, asked } = await models.trainingSource(subject, executor);
      const edits = "modelFile" in subject ? (await modelOf(subject)).head.edits : subject.edits;
      return compareModels(trainer.on(executor), {
        options: asked,
        hasEdits: Boolean(edits?.length),
        recall: (key, measure) => answers.get(["compare", key], executor, measure),
        onPartial,
      });
    },
    async describeEnsemble({ subject }) {
      const cached = await modelOf(subject);
      return cached.answers.get(["ensemble"], executor, () =>
        describeEnsemble(cached.model, cached.trainedOn && trainedModelOf(cached, executor)),
      );
    },

    ...explainHandlers(models, executor, onPartial),

    async serialize({ subject, sourcePath }) {
      const saved = await savedForm(await modelOf(withoutGiven(subject)), sourcePath, executor);
      return encodeWithinLimit(serializeModel(saved), executor.checkCancelled);
    },
    recognizeModel: ({ file }) => recognizeModel(file),
    readHead: ({ modelFile }) => models.readHead(modelFile, executor),
    summarizeModel: async ({ modelFile }) => summarizeModel(await models.readModel(modelFile, executor)),
    async export({ subject, stream, ...choices }) {
      const write = stream ? (text: string) => onPartial({ text }) : undefined;
      const cached = await modelOf(subject);
      const path = cached.saved ? undefined : cached.trainedOn?.cachedTable.source.name;
      const saved = isPicture(choices.format)
        ? { ...outlineOf(cached), source: await savedSource(cached, path, executor) }
        : await savedForm(cached, path, executor);
      const hasSegments = choices.format === "html" && cached.model.predictor.method === "tree";
      const leaves = hasSegments ? await new SegmentQueries(cached, executor).table() : undefined;
      return exportModel(saved, { ...choices, write, notices: cached.notices, segments: leaves }, cached.model);
    },
    async predict({ subject, stream, ...asked }) {
      const request = {
        ...asked,
        write: stream ? (text: string) => onPartial({ rows: 0, notices: [], text }) : undefined,
      };
      const { saved, model, notices } = await portable(models, subject, executor, { ...asked, neverGuesses: true });
      return after(notices, await predictFile(saved, request, executor, model));
    },
    async check({ subject, input }) {
      const { saved, model, notices } = await portable(models, subject, executor, { input });
      return after(notices, await checkFile(saved, model, input, executor));
    },
    async diff({ subject, older, ...asked }) {
      const onInput = { input: asked.input, neverGuesses: true };
      const before = await portable(models, { modelFile: older }, executor, onInput);
      const newer = await portable(models, withoutGiven(subject), executor, onInput);
      return after(newer.notices, await compareVersions(before, newer, asked, executor));
    },
  };
}
