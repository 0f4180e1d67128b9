// The engine's methods, each a short way from a request to the layer that answers it.
import { rankColumns, trySplit } from "../analysis/candidates";
import { describeColumn } from "../analysis/column-detail";
import { compareModels } from "../analysis/compare";
import { distributionOf } from "../analysis/distributions";
import { describeEnsemble } from "../analysis/ensemble-detail";
import { regionsOf } from "../analysis/regions";
import { explainRow } from "../analysis/rows";
import { sizeCurve } from "../analysis/size-curve";
import { nodeSetup, partSetup, type Setup } from "../analysis/study";
import type { Crew } from "../base/crew";
import { Memo } from "../base/memo";
import { sum } from "../base/numbers";
import { hoverChart } from "../drawing/hover-chart";
import { exportModel } from "../export";
import { isPicture } from "../export/formats";
import { Trainer } from "../learn/trainer";
import type { SavedModel } from "../model/format";
import { countLeaves, savedTreesWithTop, treeDepth } from "../model/nodes";
import { splitTitle, typeOf } from "../model/words";
import { flawRanges, locateCell, rowAtLine } from "../table/positions";
import { rowsAsCsv } from "../table/write";
import type { Method, Reply, Request, Subject } from "./api";
import { predictFile } from "./predict-file";
import { listRows, rowLines, rowsOf } from "./row-queries";
import { type Basis, basisOf, type Runs, studyOf } from "./runs";
import { outlineOf, savedForm, savedSource, savedText } from "./saved-form";
import { treeView } from "./tree-view";

const ANSWERS_KEPT = 64;

export type Handlers = {
  [Name in Method]: (
    request: Request<Name>,
    crew: Crew,
    onPartial: (partial: Reply<Name>) => void,
  ) => Promise<Reply<Name>>;
};

const answers = new WeakMap<object, Memo<unknown>>();

/** An answer that is kept for as long as what it is about. */
function remember<Answer>(
  about: object,
  key: unknown[],
  crew: Crew,
  compute: () => Answer | Promise<Answer>,
): Promise<Answer> {
  const memo = answers.get(about) ?? new Memo<unknown>(ANSWERS_KEPT);
  answers.set(about, memo);
  return memo.get(JSON.stringify(key), crew, compute) as Promise<Answer>;
}

/** The rows that a question is about, and where the answers about them are kept. */
interface Place {
  basis: Basis;
  about: object;
  key: unknown[];
  setup(): Setup;
}

async function placeOf(
  runs: Runs,
  asked: { subject: Subject; member?: number; node?: number },
  crew: Crew,
): Promise<Place> {
  const { subject, member, node } = asked;
  if (node !== undefined) {
    const run = await runs.of(subject, crew);
    return {
      basis: basisOf(run),
      about: run,
      key: [member ?? 0, node],
      setup: () => nodeSetup(studyOf(run, crew), member, node),
    };
  }
  const basis = await runs.basisOf(subject, crew);
  const { problem, options } = basis;
  const { algorithm, criterion, missing, minLeaf, classWeight } = options;
  const setup = (): Setup =>
    partSetup(new Trainer(problem, crew), options, { id: "all", rows: problem.rows, isFold: false });
  return { basis, about: problem, key: [algorithm, criterion, missing, minLeaf, classWeight], setup };
}

function rankingAt({ about, key, setup }: Place, crew: Crew): Promise<Reply<"rankColumns">> {
  return remember(about, ["ranking", key], crew, () => rankColumns(setup(), crew));
}

async function columnDetail(
  runs: Runs,
  request: Request<"describeColumn">,
  crew: Crew,
): Promise<Reply<"describeColumn">> {
  const place = await placeOf(runs, request, crew);
  const { shelf, options } = place.basis;
  const asked = { table: shelf.table, column: request.column, weights: options.weights };
  const ranking = await rankingAt(place, crew);
  return remember(ranking, [request.column], crew, () => describeColumn(place.setup(), ranking, asked, crew));
}

function summarizeModel(saved: SavedModel): Reply<"summarizeModel"> {
  const trees = savedTreesWithTop(saved);
  const split = saved.nodes[0]?.split;
  return {
    model: { ...saved, nodes: [], ensemble: undefined },
    trees: trees.length,
    leaves: sum(trees.map(countLeaves)),
    depth: trees.reduce((deepest, nodes) => Math.max(deepest, treeDepth(nodes)), 0),
    rootTitle: split && splitTitle(split, typeOf(saved.columns, split.column), 5),
  };
}

export function createHandlers(runs: Runs): Handlers {
  const { library } = runs;
  return {
    warmUp: async ({ threads }, crew) => crew.expect?.(threads),
    describeTable: async (request, crew) => (await library.open(request, crew)).summary(crew),
    async distributions(request, crew) {
      const { table } = await library.open(request, crew);
      return remember(table, ["distributions"], crew, () =>
        table.columns.map((column) => {
          crew.checkCancelled();
          return distributionOf(column);
        }),
      );
    },
    diagnostics: async (request, crew) => flawRanges(request.source, (await library.open(request, crew)).table),
    async locate(request, crew) {
      return locateCell(request.source, (await library.open(request, crew)).table, request.line, request.character);
    },

    train: async ({ subject, member }, crew) => treeView(await runs.of(subject, crew), member, crew),
    rankColumns: async (request, crew) => rankingAt(await placeOf(runs, request, crew), crew),
    describeColumn: (request, crew) => columnDetail(runs, request, crew),
    async drawColumn(request, crew) {
      const detail = await columnDetail(runs, request, crew);
      return remember(detail, [request.theme], crew, () => hoverChart(detail, request.theme));
    },
    trySplit: async (request, crew) => trySplit((await placeOf(runs, request, crew)).setup(), request.rule, crew),
    async sizeCurve({ subject }, crew) {
      const { problem, options } = await runs.basisOf(subject, crew);
      const key = ["sizes", { ...options, prune: undefined, ccpAlpha: undefined }];
      return remember(problem, key, crew, () => sizeCurve(new Trainer(problem, crew), options));
    },
    regions: async (request, crew) => regionsOf(studyOf(await runs.of(request.subject, crew), crew), request),
    listRows: async (request, crew) => listRows(await runs.of(request.subject, crew), request, crew),
    rowLines: async (request, crew) => rowLines(await runs.of(request.subject, crew), request, crew),
    async rowsAsCsv(request, crew) {
      const { source, table, rows } = await rowsOf(await runs.of(request.subject, crew), request, crew);
      return rowsAsCsv(source, table, rows);
    },
    async explainRow({ subject, member, line }, crew) {
      const study = studyOf(await runs.of(subject, crew), crew);
      const row = rowAtLine(study.trainer.problem.table, line);
      return row === undefined ? null : explainRow(study, member, row);
    },
    async compare({ subject }, crew, onPartial) {
      const { problem, asked } = await runs.basisOf(subject, crew);
      const edits = "modelFile" in subject ? (await runs.of(subject, crew)).head.edits : subject.edits;
      return compareModels(new Trainer(problem, crew), {
        options: asked,
        hasEdits: Boolean(edits?.length),
        recall: (key, measure) => remember(problem.data, [key], crew, measure),
        onPartial,
      });
    },
    async describeEnsemble({ subject }, crew) {
      const run = await runs.of(subject, crew);
      return remember(run, ["ensemble"], crew, () => describeEnsemble(run.model, run.basis && studyOf(run, crew)));
    },

    async serialize({ subject, sourcePath }, crew) {
      const pieces = Array.from(await savedText(await runs.of(subject, crew), sourcePath, crew), (piece) => {
        crew.checkCancelled();
        return Buffer.from(piece);
      });
      return new Uint8Array(Buffer.concat(pieces));
    },
    summarizeModel: async ({ modelFile }, crew) => summarizeModel(await runs.readModel(modelFile, crew)),
    async export({ subject, ...choices }, crew) {
      const run = await runs.of(subject, crew);
      const path = run.saved ? undefined : run.basis?.shelf.source.name;
      const saved = isPicture(choices.format)
        ? { ...outlineOf(run), source: await savedSource(run, path, crew) }
        : await savedForm(run, path, crew);
      return exportModel(saved, { ...choices, notices: run.notices }, run.model);
    },
    async predict({ subject, ...request }, crew) {
      if ("modelFile" in subject) return predictFile(await runs.readModel(subject.modelFile, crew), request, crew);
      const run = await runs.of(subject, crew);
      // A single tree is loaded from its saved form, so that it reports the same unseen levels as its file would.
      const isTree = run.model.predictor.method === "tree";
      return predictFile(outlineOf(run), request, crew, isTree ? undefined : run.model);
    },
  };
}
