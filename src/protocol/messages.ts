// Everything that crosses between the editor and the panel. The panel says it is ready and then pulls what it shows,
// so a reload is just another start.

import type { Failure } from "../base/errors";
import type { Progress } from "../base/executor";
import type { Reading } from "../base/reading";
import type { ExportFormat, Method, Request } from "../engine/api";
import type { Edit } from "../model/format/schema";
import type { Options } from "../model/options";
import type { RowExplanation, RowFilter } from "../model/views";

/** What decides the tree. The panel owns it; the editor adds the file. */
export interface Recipe {
  options: Options;
  reading: Reading;
  edits: Edit[];
}

/** The engine's methods that the panel may call. */
export const queryMethods = [
  "describeTable",
  "distributions",
  "train",
  "rankColumns",
  "describeColumn",
  "trySplit",
  "sizeCurve",
  "regions",
  "listRows",
  "compare",
  "describeEnsemble",
] as const satisfies Method[];
export type QueryMethod = (typeof queryMethods)[number];
export type QueryArguments<Name extends QueryMethod> = Omit<Request<Name>, "subject" | "source" | "reading">;

/** The panel keeps this with `setState`, beside its own view state, and the editor restores the panel from it. */
export interface PanelIdentity {
  /** The table, or the saved model. */
  uri: string;
  /** Null shows a saved model as it was saved. */
  recipe: Recipe | null;
}

export type PanelAction =
  | { name: "save" | "predict" | "openSource" | "reopenWithEncoding" }
  /** With no format, the editor asks. */
  | { name: "export"; format?: ExportFormat | "png" }
  | { name: "revealLine"; line: number }
  | { name: "openRows"; filter: RowFilter }
  /** Take up the table's edits after `stale`. */
  | { name: "refresh" };

export type FromPanel =
  | { type: "ready" }
  /** A recipe is given with each query, so that an answer can never belong to another one. */
  | { type: "query"; id: number; method: QueryMethod; recipe: Recipe | null; arguments: object }
  | { type: "cancel"; id: number }
  /** What is now on show. Hovers, highlights, saving and exporting follow it. */
  | { type: "showing"; recipe: Recipe | null; member?: number; node?: number; highlight?: RowFilter }
  | { type: "action"; action: PanelAction }
  /** The answer to `rasterize`; no bytes if it failed. */
  | { type: "rasterized"; id: number; png?: Uint8Array };

export type ToPanel =
  /** After `ready`, and whenever a command or a hover's link changes the recipe. */
  | ({ type: "open"; name: string; tab?: "compare" } & PanelIdentity)
  /** `json` is UTF-8. */
  | { type: "reply" | "partial"; id: number; json: Uint8Array }
  | { type: "failure"; id: number; failure: Failure }
  | { type: "progress"; id: number; progress: Progress }
  /** Queries now see the table's new text: ask again. */
  | { type: "changed" }
  /** A large table was edited. Queries see its old text until `refresh`. */
  | { type: "stale" }
  /** The cursor is on this row of the table, or on none. */
  | { type: "cursor"; explanation: RowExplanation | null }
  /** The cursor is on this node's branch in exported code. */
  | { type: "select"; node: number }
  /** Only a page can turn an SVG into a PNG. */
  | { type: "rasterize"; id: number; svg: string };
