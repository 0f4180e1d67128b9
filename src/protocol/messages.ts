// Everything that crosses between the editor and the panel. The panel says it is ready and then pulls what it shows,
// so a reload is just another start. Only its first query may be answered before it is asked.

import type { Failure } from "../base/errors";
import type { Progress } from "../base/executor";
import type { Reading } from "../base/reading";
import type { ExportFormat, Method, Request } from "../engine/api";
import type { Edit } from "../model/format/schema";
import type { Options } from "../model/options";
import type { RowExplanation, RowFilter } from "../model/views";

/** What decides the tree. The tree's document keeps it, and the editor adds the file. */
export interface Recipe {
  options: Options;
  reading: Reading;
  edits: Edit[];
  /** Edits of another model than this one, each with the target that it was made for. */
  setAside?: { target?: string; edit: Edit }[];
}

/** The engine's methods that the panel may call. */
export const queryMethods = [
  "describeTable",
  "distributions",
  "listSheets",
  "train",
  "trainIfLight",
  "score",
  "scoreOnTable",
  "rankColumns",
  "describeColumn",
  "trySplit",
  "tryExpression",
  "nodeFilter",
  "sizeCurve",
  "regions",
  "listRows",
  "segments",
  "describeNode",
  "describeActed",
  "heldOutPoints",
  "compare",
  "describeEnsemble",
  "waterfall",
  "contributionSummary",
  "partialDependence",
  "check",
  "diff",
] as const satisfies Method[];
export type QueryMethod = (typeof queryMethods)[number];
/** The page names another file by its address, as `other`. */
export type QueryArguments<Name extends QueryMethod> = Name extends OtherFile["method"]
  ? { other: string; limit?: number }
  : Omit<Request<Name>, "subject" | "source" | "reading">;

/** A table to check the tree on, or an older tree to compare it with. */
export interface OtherFile {
  method: "check" | "diff";
  uri: string;
  name: string;
}

/** How the page looks: its tab, camera, folds and selection. Only the page knows what is in it. */
export type ViewState = Record<string, unknown>;

/** What a page of version 0.1.0 left in the editor's state. */
export interface ReleasedState extends ViewState {
  uri?: string;
  recipe?: Recipe | null;
  past?: (Recipe | null)[];
}

export interface DocumentState {
  /** Of the table, or of the saved model. */
  name: string;
  /** Null shows a saved model as it was saved. */
  recipe: Recipe | null;
  canUndo: boolean;
  canRedo: boolean;
  /** How many `change` messages this takes in. A page that has sent more is ahead of it. */
  changes: number;
  /** Where a saved model's table is, if not where the file says. */
  tableMovedTo?: string;
  /** The name of the table that a saved model was given, whether or not that is still there. */
  givenTable?: string;
}

export type PanelAction =
  | { name: "save" | "predict" | "summarise" | "openSource" | "reopenWithEncoding" }
  /** With no format, the editor asks. */
  | { name: "export"; format?: ExportFormat | "png" }
  | { name: "saveSegments" }
  /** The editor asks for the file, and answers with `otherFile`. */
  | { name: OtherFile["method"] }
  /** The editor asks for a table, unless the model is to have its `own` as that now is. It answers with `changed`. */
  | { name: "giveTable"; own?: boolean }
  | { name: "takeTableAway" | "sampleGivenTable" }
  /** With no target, the editor asks. */
  | { name: "setGivenTarget"; target?: string | null }
  | { name: "copyText"; text: string }
  | { name: "revealLine"; line: number }
  | { name: "openRows"; filter: RowFilter }
  /** Replace the page with a new one. */
  | { name: "reload" }
  /** Take up the table's edits after `stale`. */
  | { name: "refresh" };

/** A recipe is given with each query, so that an answer can never belong to another one. */
export interface QueryRequest {
  id: number;
  method: QueryMethod;
  recipe: Recipe | null;
  arguments: object;
}

export type FromPanel =
  /** `state` is what the page before this one left, if there was one. */
  | { type: "ready"; state?: ReleasedState }
  /** One step of Undo; or, if it `amends`, the rest of the last one. */
  | { type: "change"; recipe: Recipe | null; amends?: boolean }
  | { type: "undo" | "redo" }
  | { type: "view"; view: ViewState }
  | ({ type: "query" } & QueryRequest)
  | { type: "cancel"; id: number }
  /** What is now on show. Hovers, highlights, saving and exporting follow it. */
  | { type: "showing"; recipe: Recipe | null; member?: number; node?: number; highlight?: RowFilter }
  | { type: "action"; action: PanelAction }
  /** The answer to `rasterize`; no bytes if it failed. */
  | { type: "rasterized"; id: number; png?: Uint8Array; isCopied?: boolean };

export type ToPanel =
  /** After `ready`, and after every change, whoever made it. */
  | ({ type: "document" } & DocumentState)
  /** The editor is already answering this, which it expects to be the page's first query. */
  | { type: "anticipated"; query: QueryRequest }
  /** The look of the page that this one replaces. */
  | { type: "view"; view: ViewState }
  /** A command has asked for this tree again: train it, if that failed or was cancelled. */
  | { type: "retry" }
  /** Open the comparison, and start it again if it was cancelled. */
  | { type: "compare" }
  | { type: "otherFile"; file: OtherFile }
  /** `json` is UTF-8. */
  | { type: "reply" | "partial"; id: number; json: Uint8Array }
  | { type: "failure"; id: number; failure: Failure }
  | { type: "progress"; id: number; progress: Progress }
  /** Queries now see the table's new text: ask again. */
  | { type: "changed" }
  /** A large table was edited. Queries see its old text until `refresh`. */
  | { type: "stale" }
  /** The target is still being chosen. A `document` follows once it is. */
  | { type: "awaitingTarget" }
  /** The cursor is on this row of the table, or on none. */
  | { type: "cursor"; explanation: RowExplanation | null }
  /** The cursor is on this node's branch in exported code. */
  | { type: "select"; member: number; node: number }
  /** Only a page can turn an SVG into a PNG, or put one on the clipboard. */
  | { type: "rasterize"; id: number; svg: string; copies: boolean };

/** What a page with no past asks first. A small `id` is none that a page gives. */
export function firstQuery(id: number, recipe: Recipe | null): QueryRequest {
  const asked: QueryArguments<"train"> = { member: 0, isEarly: true, withTop: true };
  return { id, method: "train", recipe, arguments: asked };
}

/** Whether a query is answered from the table alone, whatever the model. */
export function isAboutTable(method: QueryMethod): boolean {
  return method === "describeTable" || method === "distributions" || method === "listSheets";
}
