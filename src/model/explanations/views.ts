// What explaining a model gives, as plain data.
import type { ColumnType } from "../../base/reading";

/** One of the numbers that contributions add up to. */
export interface ExplainedOutput {
  /** `log-odds of Yes`, `probability of setosa`, or the target's name. */
  name: string;
  /** The class that it is about. */
  label?: number;
  /** It lies between 0 and 1, and reads best in percent. */
  isShare: boolean;
}

/** Contributions for every row of a table. `base[output]` and a row's contributions add up to that output. */
export interface Contributions {
  columns: string[];
  outputs: string[];
  base: number[];
  /** By row, then output, then column. */
  contributions: Float64Array;
}

export interface WaterfallStep {
  column: string;
  /** The row's cell; absent where it has none. */
  value?: string;
  contribution: number;
}

export interface Waterfall {
  line: number;
  output: ExplainedOutput;
  base: number;
  /** The columns that contribute anything, the largest first. */
  steps: WaterfallStep[];
  total: number;
  prediction: string;
  probability?: number;
}

/** How many of a table's rows a figure rests on. */
export interface Sampled {
  rows: number;
  totalRows: number;
}

export interface Swarm {
  /** These run in step with the summary's `lines`. */
  contributions: number[];
  values: (string | null)[];
  /** From 0 for the lowest value to 1 for the highest; null for a level or a gap. */
  ranks: (number | null)[];
}

export interface ContributionSummary extends Sampled {
  output: ExplainedOutput;
  base: number;
  /** Of the rows that are drawn. */
  lines: number[];
  /** By the mean size of their contributions, the largest first. The first few have a `swarm`. */
  columns: { name: string; meanSize: number; swarm?: Swarm }[];
}

export interface PartialDependence extends Sampled {
  column: string;
  type: ColumnType;
  /** The one to show first, of the model's outputs: its classes' probabilities, or its number. */
  output: ExplainedOutput;
  /** Numbers ascend, and levels go from the commonest. A gap comes last, as null. `means` is by output. */
  points: { value: number | string | null; means: number[] }[];
  /** For numbers: where the table's rows lie, as its tenths. */
  deciles: number[];
  /** How many rarer levels have no point. */
  levelsLeftOut: number;
}

/** How well a small tree gives a model's own answers, on rows that it did not learn from. */
export interface Fidelity {
  rows: number;
  leaves: number;
  /** For classes: the share of rows with the model's class, and the same for always giving its commonest. */
  agreement?: number;
  baseline?: number;
  /** For a number, or a probability. */
  r2?: number;
}
