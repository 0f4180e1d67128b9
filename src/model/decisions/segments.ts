// A tree's leaves as segments: how large each is, and how its rate of one class, or its mean, compares with the whole.
import { sum } from "../../base/numbers";
import { countOf, formatCount } from "../../base/text";
import type { SavedModel, Tally } from "../format/schema";
import { weightOf } from "../nodes";
import { conditionsTo, formatMeasure, formatPercent } from "../words";
import { type Costs, savingOf } from "./costs";

/** Standard deviations on each side of a 95% interval. */
const Z = 1.959963984540054;

/** A segment in some set of rows. A rate is null where no row has a target. */
export interface Figures {
  rows: number;
  /** Of the set's rows. */
  share: number;
  /** The share of the class of interest, or the mean of a number. */
  rate: number | null;
  /** The rate's 95% interval. */
  interval?: [number, number];
  /** The rate over the whole set's. */
  lift: number | null;
  /** The weight of the class of interest, or the number's sum, and its share of the whole set's. */
  total: number | null;
  shareOfTotal: number | null;
  /** With costs: what acting on these rows saves. */
  value?: number;
}

/** The rows that the tree learned from, those held out from it, and all those of a table that was given. */
export type RowSet = "training" | "heldOut" | "table";
export type BySet<Each> = { training: Each } & Partial<Record<RowSet, Each>>;

export interface Segment extends BySet<Figures> {
  /** A leaf; or a split with a branch for each level, for the rows whose level has none. */
  leaf: number;
  prediction: string | number;
  /** The shrunk probability of the class of interest, where the leaf's own rows would have given another class. */
  expected?: number;
}

/** `Yes`, or `Yes (27.3% expected)`. */
export function predictionText({ prediction, expected }: Pick<Segment, "prediction" | "expected">): string {
  if (typeof prediction === "number") return formatMeasure(prediction);
  return expected === undefined ? prediction : `${prediction} (${formatPercent(expected)} expected)`;
}

export interface DescribedSegment extends Segment {
  /** In words. */
  rule: string;
  sql: string;
  pandas: string;
}

export interface SegmentTable<Each extends Segment = Segment> {
  /** The class of interest. Absent for a number. */
  positive?: string;
  /** The rates are the leaves' medians, since the rows were not at hand to take their means. */
  areMedians?: boolean;
  /** Highest rate first. */
  segments: Each[];
  overall: BySet<Figures>;
}

/** Wilson's interval, which stays within 0 and 1 and is not empty at either. */
function wilsonInterval(rate: number, rows: number): [number, number] {
  const pull = (Z * Z) / rows;
  const reach = Math.sqrt(pull * (rate * (1 - rate) + pull / 4));
  return [Math.max(0, (rate + pull / 2 - reach) / (1 + pull)), Math.min(1, (rate + pull / 2 + reach) / (1 + pull))];
}

/** What takes the place of `Z` for the mean of few rows: Student's t, to 0.2% (Abramowitz and Stegun 26.7.5). */
function studentQuantile(freedom: number): number {
  if (freedom < 3) return freedom < 2 ? 12.7062 : 4.30265;
  const terms = [
    (Z ** 3 + Z) / 4,
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96,
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384,
    (79 * Z ** 9 + 776 * Z ** 7 + 1482 * Z ** 5 - 1920 * Z ** 3 - 945 * Z) / 92160,
  ];
  return Z + sum(terms.map((term, at) => term / freedom ** (at + 1)));
}

function intervalOf({ rows, effectiveRows = rows, counts, variance }: Tally, rate: number): Figures["interval"] {
  if (counts) return wilsonInterval(rate, effectiveRows);
  if (variance === undefined || effectiveRows < 2) return undefined;
  const reach = studentQuantile(effectiveRows - 1) * Math.sqrt(variance / (effectiveRows - 1));
  return [rate - reach, rate + reach];
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** Turns one set's tallies into figures. `of` gives a node's, which are empty if no row ended there. */
export function figuresOf(
  tallies: readonly Tally[],
  positive: number,
  costs?: Costs,
): { overall: Figures; of(node: number): Figures } {
  const totalOf = ({ counts, mean = 0, weight }: Tally): number => (counts ? counts[positive] : mean * weight);
  const [rows, weight, total] = [(each: Tally) => each.rows, (each: Tally) => each.weight, totalOf].map((part) =>
    sum(tallies.map(part)),
  );
  const figures = (own: Pick<Tally, "rows" | "weight">, ownTotal: number): Figures => {
    const rate = ratio(ownTotal, own.weight);
    return {
      rows: own.rows,
      share: ratio(own.rows, rows) ?? 0,
      rate,
      lift: rate === null ? null : ratio(rate, total / weight),
      total: weight > 0 ? ownTotal : null,
      shareOfTotal: ratio(ownTotal, total),
      value: costs && weight > 0 ? savingOf({ hits: ownTotal, falseAlarms: own.weight - ownTotal }, costs) : undefined,
    };
  };
  const byNode = new Map(tallies.map((tally) => [tally.node, tally]));
  return {
    overall: figures({ rows, weight }, total),
    of(node) {
      const tally = byNode.get(node);
      if (!tally) return figures({ rows: 0, weight: 0 }, 0);
      const own = figures(tally, totalOf(tally));
      return own.rate === null ? own : { ...own, interval: intervalOf(tally, own.rate) };
    },
  };
}

/** The training rows as the nodes record them. Balanced class weights are undone, so that a rate is a real one. */
export function recordedTallies({ nodes, options, training }: SavedModel): Tally[] {
  const real = options?.classWeight === "balanced" ? training?.confusion?.map(sum) : undefined;
  const factors = nodes[0].counts?.map((count, label) => (real && count > 0 ? real[label] / count : 1)) ?? [];
  return nodes.flatMap((node, id): Tally[] => {
    const { rows, children, value, observed = value, impurity } = node;
    if (children || rows === undefined) return [];
    const counts = node.counts?.map((count, label) => count * factors[label]);
    if (counts) return [{ node: id, rows, weight: sum(counts), counts }];
    const variance = (options?.criterion ?? "mse") === "mse" ? impurity : undefined;
    return [{ node: id, rows, weight: weightOf(node), mean: observed, variance }];
  });
}

/** What leads to a node, a condition for each column. With `stops`, for the rows that have no branch there. */
export function conditionsAt(
  { nodes, columns }: Pick<SavedModel, "nodes" | "columns">,
  node: number,
  parents?: Int32Array,
  stops: boolean = false,
  maxLevels?: number,
): string[] {
  const conditions = conditionsTo(nodes, node, columns, parents, maxLevels);
  const { split } = nodes[node];
  return stops && split ? [...conditions, `${split.column} is a level with no branch`] : conditions;
}

/** `of the 1,200 rows where tenure ≤ 5, 57.1% have Churn = Yes: 2.2 times the overall rate.` */
export function segmentSentence(
  conditions: readonly string[],
  { rows, rate, lift }: Figures,
  {
    target,
    exposure,
    positive,
    areMedians,
  }: Pick<SegmentTable, "positive" | "areMedians"> & Pick<SavedModel, "target" | "exposure">,
  noun: string,
): string {
  const where = `the ${countOf(rows, noun)}${conditions.length > 0 ? ` where ${conditions.join(" and ")}` : ""}`;
  if (rate === null) return `none of ${where} has a value of ${target}.`;
  const [fact, measure] =
    positive === undefined
      ? [
          `in ${where}, the ${areMedians ? "median" : "mean"} ${target}${exposure ? ` per ${exposure}` : ""} is ${formatMeasure(rate)}`,
          "mean",
        ]
      : [`of ${where}, ${formatPercent(rate)} have ${target} = ${positive}`, "rate"];
  const isComparable = lift !== null && lift >= 0 && conditions.length > 0 && !areMedians;
  return isComparable ? `${fact}: ${formatLift(lift)} times the overall ${measure}.` : `${fact}.`;
}

function formatLift(lift: number): string {
  return lift.toFixed(Math.abs(lift) < 10 ? 2 : 1);
}

/** A sum of money or the like, whose unit only the user knows: `12,450`, `3.25`. */
export function formatAmount(amount: number): string {
  const size = Math.abs(amount);
  if (size < 100) return size < 0.1 ? formatMeasure(amount) : String(Number(amount.toFixed(2)));
  return size < 1e9 ? formatCount(Math.round(amount)) : formatMeasure(amount);
}

export interface FigureColumn {
  key: keyof Omit<Figures, "interval">;
  heading: string;
  about: string;
  format(value: number): string;
}

/** The columns of a table of segments, wherever it is shown. */
export function figureColumns({ positive, areMedians, overall }: SegmentTable): FigureColumn[] {
  const column = (key: FigureColumn["key"], heading: string, about: string, format = formatPercent): FigureColumn => ({
    key,
    heading,
    about,
    format,
  });
  const size = [
    column("rows", "Rows", "How many rows end here.", formatCount),
    column("share", "Share", "Of all rows."),
  ];
  if (areMedians) return [...size, column("rate", "Median", "Of the target.", formatMeasure)];
  if (positive === undefined) {
    return [
      ...size,
      column("rate", "Mean", "Of the target, with its 95% interval.", formatMeasure),
      column("total", "Total", "The sum of the target.", formatAmount),
      column("shareOfTotal", "Of total", "This segment's share of the whole sum."),
    ];
  }
  return [
    ...size,
    column("rate", "Rate", `The share of its rows that are ${positive}, with its 95% interval.`),
    column("lift", "Lift", "Its rate over that of all rows.", formatLift),
    column("shareOfTotal", "Captures", `Its share of all the rows that are ${positive}.`),
    ...(overall.training.value === undefined
      ? []
      : [column("value", "Value", "What acting on its rows saves, at your costs.", formatAmount)]),
  ];
}

/** `54–60%`, or `± 14.2k`. */
export function formatInterval([low, high]: [number, number], isRate: boolean): string {
  if (!isRate) return `± ${formatMeasure((high - low) / 2)}`;
  const decimals = high < 0.1 || high - low < 0.02 ? 1 : 0;
  return `${(low * 100).toFixed(decimals)}–${(high * 100).toFixed(decimals)}%`;
}

export const rowSetNames: Record<RowSet, string> = { table: "table", training: "training", heldOut: "held out" };

/** Beside a table's rows, training rows that were not recorded are left out. */
export function rowSetsOf({ overall }: SegmentTable): RowSet[] {
  const sets = (Object.keys(rowSetNames) as RowSet[]).filter((set) => overall[set]);
  return overall.table && overall.training.rows === 0 ? sets.filter((set) => set !== "training") : sets;
}
