// What the engine tells about a model on a newer table, and about two models: plain JSON data, ready to show.
import type { Notice } from "../base/errors";
import type { Evaluation, Scores } from "./format/schema";
import type { Metric } from "./options";
import type { Shift } from "./views";
import { formatMeasure, formatPercent } from "./words";

export interface NodeFigures {
  rows: number;
  /** Of all the rows. */
  share: number;
  /** The share of the node's `label`, or its mean target. Null where no row has a target. */
  rate: number | null;
}

export interface CheckedNode {
  /** The class that the rate is of. */
  label?: string;
  before: NodeFigures;
  now: NodeFigures;
  /** Whether each differs by more than chance, and by enough to matter. */
  shareMoved: boolean;
  rateMoved: boolean;
}

export interface Check {
  table: string;
  rows: number;
  /** `holds`: nothing is worse or has moved. `unscored`: nothing has moved, and the table has no target. */
  status: "holds" | "unscored" | "shifted" | "worse";
  verdict: string;
  metric: Metric;
  /** Null where no row has a target. */
  scores: Scores | null;
  /** The held-out scores from training. */
  expected?: Evaluation;
  /** In step with the tree's nodes. Both are empty for an ensemble. */
  nodes: CheckedNode[];
  leaves: (CheckedNode & { leaf: number; rule: string })[];
  /** The largest shift first. */
  shifted: Shift[];
  notices: Notice[];
}

/** A place where two trees differ. Below a `replaced` split they cannot be compared. */
export interface SplitChange {
  kind: "moved" | "replaced" | "added" | "removed" | "answer";
  /** The node in the newer tree, and the conditions that lead to it. */
  node: number;
  rule: string;
  /** The split, or for a leaf its answer. */
  before: string;
  after: string;
  /** The training rows there, in the newer tree, if it counts them. */
  rows?: number;
}

export interface ChangedAnswers {
  table: string;
  rows: number;
  changed: number;
  /** For classes: how many rows went from each to each, the most first. */
  moves: { before: string; after: string; rows: number }[];
  /** For numbers: the mean size of the change, over all rows. */
  meanChange?: number;
  /** Changed rows: by line, or for numbers the largest change first. */
  listed: { line: number; before: string | number; after: string | number }[];
}

export interface ModelChanges {
  summary: string;
  /** What else differs: options, columns, size and score. */
  facts: { name: string; before: string; after: string }[];
  /** Absent unless both models are single trees. */
  splits?: SplitChange[];
  /** Absent without a table. */
  answers?: ChangedAnswers;
  notices: Notice[];
}

export const changeNames: Record<SplitChange["kind"], string> = {
  moved: "Split moved",
  replaced: "Another split",
  added: "New split",
  removed: "Split removed",
  answer: "Another answer",
};

export function formatRate({ label }: CheckedNode, { rate }: NodeFigures): string {
  return rate === null ? "–" : label === undefined ? formatMeasure(rate) : formatPercent(rate);
}

export function shiftPhrase({ what, within }: Shift): string {
  return within ? `${what}, where ${within}` : what;
}

export function formatAnswer(answer: string | number): string {
  return typeof answer === "number" ? formatMeasure(answer) : answer;
}
