// The engine's whole interface. Every request says all that its answer depends on, and the engine remembers recent
// work, so a caller keeps no handles and a restarted engine answers as the old one did.

import type { Notice } from "../base/errors";
import type { Progress } from "../base/executor";
import type { Reading, Source } from "../base/reading";
import type { ExportChoices, Exported } from "../export/formats";
import type { Check, ModelChanges } from "../model/checks";
import type { DescribedSegment, SegmentTable } from "../model/decisions/segments";
import type * as Explained from "../model/explanations/views";
import type { Edit, Rule, SavedModel } from "../model/format/schema";
import type { ModelCuts, ScoresOnTable } from "../model/given";
import type { Options } from "../model/options";
import type * as View from "../model/views";
import type { PredictFileRequest } from "../predict/request";
import type { CellLocation, Diagnostic } from "../table/types";

export interface TableRequest {
  source: Source;
  reading?: Reading;
}

/** A table with the options' labels, and as much of their filter and derived columns as can be applied to it. */
export interface TableQuestion extends TableRequest {
  options?: Pick<
    Options,
    | "where"
    | "derive"
    | "target"
    | "task"
    | "categorical"
    | "criterion"
    | "exposure"
    | "prune"
    | "algorithm"
    | "ccpAlpha"
  >;
}

/** A model to be trained. */
export interface Training extends TableRequest {
  options: Options;
  edits?: Edit[];
  /** The table may have changed since the options were chosen, so a column that it lacks is a warning and no error. */
  mayLackColumns?: boolean;
}

/** A saved model, and the table it names if that was found. */
export interface Saved {
  modelFile: Source;
  source?: Source;
  /** A table to look at the model on. It is passed over while `source` is the model's own table, unchanged. */
  given?: TableRequest;
  /** The column of another table that the model predicts; null for none. By default its own, or the evident one. */
  target?: string | null;
}

export type Subject = Training | Saved;

/** A tree: the subject's only one, or one `member` of its ensemble (the first by default). */
interface OfTree {
  subject: Subject;
  member?: number;
}

/** Without `node` the question is about all rows, and nothing is trained to answer it. */
interface OfNode extends OfTree {
  node?: number;
}

export { type Exported, type ExportFormat, exportFormats, sqlDialects } from "../export/formats";
export { scikitLearnSnippet } from "../export/scikit-learn";

export interface ExportRequest extends OfTree, ExportChoices {
  /** A whole tree's SVG comes in pieces: the `text` of each partial result, and then the reply's. */
  stream?: boolean;
}

export interface SegmentsRequest {
  subject: Subject;
  /** One tree of an ensemble, whose leaves need a table to be counted on. */
  member?: number;
  /** Another class of interest than the model's own. */
  positive?: string;
  /** A table whose rows are counted too. */
  input?: TableRequest;
}

export type ConditionForm = "sql" | "pandas" | "sentence";

/** `label` is the class to explain, if not the usual one. */
interface OfOutput {
  subject: Subject;
  label?: string;
}

/** `notices` say what was assumed to put a model on its given table. */
type Noted<Answer> = Answer & { notices: Notice[] };

/** Why a model answers as it does on its table. */
export interface ExplainMethods {
  /** Every row's SHAP values, for all classes or one. With `stream` they come as partial results, and not in the reply. */
  contributions(request: OfOutput & { stream?: boolean }): Noted<Explained.Contributions>;
  /** The SHAP values of the row on a line; by default, of the first row. */
  waterfall(request: OfOutput & { line?: number }): Noted<Explained.Waterfall>;
  contributionSummary(request: OfOutput): Noted<Explained.ContributionSummary>;
  partialDependence(request: OfOutput & { column: string }): Noted<Explained.PartialDependence>;
  /** A small tree fitted to the model's answers, and the `file` that it is saved as. */
  summaryTree(request: { subject: Subject; maxLeaves?: number }): Noted<{
    model: SavedModel;
    file: Uint8Array;
    fidelity: Explained.Fidelity;
  }>;
}

export interface Methods extends ExplainMethods {
  /** Starts threads for work that is likely to come. They end again if none does. */
  warmUp(request: { threads: number }): void;
  /** Only reads a table, for the calls that follow. */
  load(request: TableRequest): void;
  /** Those of a workbook's visible sheets that hold tables. Only their heads are read. */
  listSheets(request: Pick<TableRequest, "source">): string[];
  describeTable(request: TableQuestion): View.TableSummary;
  /** Each column's distribution, in the order of the columns. */
  distributions(request: TableQuestion): View.Distribution[];
  /** Each category's levels that enough rows share to be told without giving a row away. */
  commonLevels(request: TableQuestion): [column: string, levels: string[]][];
  diagnostics(request: TableQuestion): Diagnostic[];
  locate(request: TableRequest & { line: number; character: number }): CellLocation | null;

  /** What reading the table and choosing its columns had to say. Nothing is trained. */
  prepare(request: Training): Notice[];
  /** Fits a tree that is likely to be asked for. */
  trainAhead(request: { subject: Subject }): void;
  /** The same for one that only may be, if a wrong guess would cost little. Says whether it did. */
  trainIfLight(request: { subject: Subject }): boolean;
  /**
   * If it `isEarly`, the reply may be unscored, and `score` completes it, or a preview, which a later call replaces.
   * `withTop`, a tree that is slow to grow sends its top as a partial result.
   */
  train(request: OfTree & { isEarly?: boolean; withTop?: boolean }): View.TreeView;
  score(request: { subject: Subject }): View.TreeScores;
  /** Which column of its given table a saved model is taken to predict, and all that it could. `isUnnamed`: its file names none. */
  findTarget(request: { subject: Saved }): { target?: string; possibleTargets: string[]; isUnnamed: boolean };
  /** A saved model's scores on its given table. Null when no row has a target. */
  scoreOnTable(request: { subject: Subject }): ScoresOnTable | null;
  /** Where a saved model cuts a column of its given table. Null when it has no such table. */
  describeCuts(request: { subject: Subject; column: string }): ModelCuts | null;
  /** A single tree in full, or an ensemble without its trees. */
  outline(request: { subject: Subject }): {
    model: SavedModel;
    trees: number;
    leaves: number;
    notices: Notice[];
    scoreMs: number;
  };
  rankColumns(request: OfNode): View.Ranking;
  describeColumn(request: OfNode & { column: string }): View.ColumnDetail;
  /** The text of the SVG in that column's hover; empty if there is nothing to draw. */
  drawColumn(request: OfNode & { column: string; theme: "light" | "dark" }): string;
  /** Measures a split that the user proposes. Null when its rule leaves a side empty. */
  trySplit(request: OfNode & { rule: Rule }): View.Candidate | null;
  /** Tries a filter, or one more derived column, on the subject's table with the `derive` of its options. */
  tryExpression(request: { subject: Training; option: "where" | "derive"; text: string }): View.ExpressionTrial;
  /** The filter that keeps exactly a node's rows; empty for the root of an unfiltered table. */
  nodeFilter(request: OfTree & { node: number }): string;
  sizeCurve(request: { subject: Subject }): View.SizeCurve;
  /** The decision regions of one tree, or with `whole` of the ensemble. */
  regions(request: OfTree & { x: string; y: string; whole?: boolean }): View.Regions;
  listRows(request: OfTree & { filter: View.RowFilter; offset: number; limit: number }): View.RowPage;
  /** The first and last line of each cached of neighbouring rows; with `within`, of the rows on those lines only. */
  rowLines(request: OfTree & { filter: View.RowFilter; within?: [number, number] }): [number, number][];
  rowsAsCsv(request: OfTree & { filter: View.RowFilter }): string;
  /** The path of the row on a line. Null when no row is there. */
  explainRow(request: OfTree & { line: number }): View.RowExplanation | null;
  /** A single tree's leaves, highest rate first. */
  segments(request: SegmentsRequest): SegmentTable;
  /** The same with each one's rule, and its conditions in SQL and pandas. */
  describeSegments(request: SegmentsRequest): SegmentTable<DescribedSegment> & { notices: Notice[] };
  segmentsAsCsv(request: SegmentsRequest): { text: string; notices: Notice[] };
  /** What selects a node's rows; with `stops`, those whose level has no branch there. */
  describeNode(request: OfTree & { node: number; stops?: boolean; form: ConditionForm }): string;
  /** One condition for all the segments that predict the class of interest. */
  describeActed(request: SegmentsRequest & { form: "sql" | "pandas" }): string;
  /** Some held-out rows of a model for a number, as predicted and actual. */
  heldOutPoints(request: { subject: Subject }): [number, number][];
  /** Sends each intermediate state as a partial result. */
  compare(request: { subject: Subject }): View.Comparison;
  describeEnsemble(request: { subject: Subject }): View.EnsembleDetail;

  /** The text of a `.tree.json`, as UTF-8. `sourcePath` is the table's path from where it will be saved. */
  serialize(request: { subject: Subject; sourcePath?: string }): Uint8Array;
  /** Whether a file is another library's model, by its first bytes. `summarizeModel` says why one is `refused`. */
  recognizeModel(request: { file: Source }): "readable" | "refused" | null;
  /** Enough to find a saved model's table. It may come from a large booster's preview, which knows only the first tree. */
  readHead(request: { modelFile: Source }): View.ModelHead;
  /** A saved model without its nodes, and its size. */
  summarizeModel(request: { modelFile: Source }): {
    model: View.TreeView["model"];
    method?: NonNullable<SavedModel["ensemble"]>["method"];
    trees: number;
    leaves: number;
    depth: number;
    rootTitle?: string;
  };
  export(request: ExportRequest): Exported;
  /** With `stream`, each piece of the CSV is the `text` of a partial result. */
  predict(
    request: { subject: Subject; stream?: boolean } & PredictFileRequest,
  ): View.PredictionReport & { text?: string };
  /** Whether the model still holds on another table. */
  check(request: { subject: Subject; input: TableRequest }): Check;
  /** What changed since the `older` saved model. Answers are compared on `input`, and `limit` changed rows listed. */
  diff(request: { subject: Subject; older: Source; input?: TableRequest; limit?: number }): ModelChanges;
}

export type Method = keyof Methods;
export type Request<Name extends Method> = Parameters<Methods[Name]>[0];
export type Reply<Name extends Method> = ReturnType<Methods[Name]>;

export interface CallOptions<Partial> {
  /** Rejects the call with `Cancelled` at once, and stops the work. */
  signal?: {
    readonly aborted: boolean;
    addEventListener(type: "abort", listener: () => void): void;
    removeEventListener(type: "abort", listener: () => void): void;
  };
  onProgress?(progress: Progress): void;
  /** A local engine waits for the promise, if one is returned. */
  onPartial?(partial: Partial): unknown;
}

export interface EngineSettings {
  /** The bundle of threads/worker.ts, with that of threads/coordinator.ts beside it. */
  workerFile: string;
  threads: number;
}

/** Calls reject with `InputError`, `UsageError` or `Cancelled`; anything else is a fault of ours. */
export interface Engine {
  call<Name extends Method>(
    method: Name,
    request: Request<Name>,
    options?: CallOptions<Reply<Name>>,
  ): Promise<Reply<Name>>;
  /** `call` with the reply as UTF-8 JSON, which the extension host can pass on without parsing it. */
  callEncoded<Name extends Method>(
    method: Name,
    request: Request<Name>,
    options?: CallOptions<Uint8Array>,
  ): Promise<Uint8Array>;
  dispose(): Promise<void>;
}
