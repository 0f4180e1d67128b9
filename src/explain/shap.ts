// A model's SHAP values on a table: for every row, for one as a waterfall, and in summary.

import { answerText } from "../analysis/rows";
import { clamp, concatenate, firstWhere, gather, range, spread, sum } from "../base/numbers";
import { type BoundModel, batchOf } from "../model/bound-table";
import { decide } from "../model/decisions/decision";
import type {
  ContributionSummary,
  Contributions,
  ExplainedOutput,
  Swarm,
  Waterfall,
} from "../model/explanations/views";
import { allRows, predictOutputs } from "../model/predict";
import { lineOf, spellCell } from "../table/rows";
import { contributionRuns, nodesIn, termsFor } from "./contributions";
import { explainedOutputs, labelToExplain, outputFor } from "./outputs";
import { cellsOf, sampleOf } from "./sample";
import { baseOf, type Sum, sumOf } from "./terms";

/** A summary visits about so many nodes, which takes a second or two, within these numbers of rows. */
const SUMMARY = { visits: 150_000_000, leastRows: 100, mostRows: 10_000 };
const SWARM = { columns: 12, rows: 500 };
/** A contribution below this share of the row's largest number is only rounding. */
const ROUNDING = 1e-13;

/** Yields the contributions for all the table's rows, a run at a time: to every output, or to a `named` class's. */
export async function* allContributions(bound: BoundModel, named?: string): AsyncIterable<Contributions> {
  const { model, table, data, executor } = bound;
  const additive = sumOf(model);
  const only = named === undefined ? undefined : outputFor(model, labelToExplain(model, named, 0));
  const outputs = only ? [only.output] : explainedOutputs(model);
  const [indexes, sign] = only ? [[only.index], only.sign] : [range(outputs.length), 1];
  const base = baseOf(additive, indexes).map((value) => sign * value);
  const columns = model.features.map(({ name }) => name);
  const head = { columns, outputs: outputs.map(({ name }) => name), base };
  const batch = { inputs: data.inputs, rows: allRows(table.rowCount) };
  for await (const contributions of contributionRuns(additive, indexes, batch, executor)) {
    yield { ...head, contributions: sign < 0 ? contributions.map((value) => -value) : contributions };
  }
}

/** The contributions to one class's output, by row and then column. */
async function contributionsTo(
  { model, data, executor }: BoundModel,
  additive: Sum,
  label: number,
  rows: Int32Array,
): Promise<{ output: ExplainedOutput; base: number; values: Float64Array }> {
  const { output, index, sign } = outputFor(model, label);
  const runs: Float64Array[] = [];
  for await (const run of contributionRuns(additive, [index], { inputs: data.inputs, rows }, executor)) runs.push(run);
  const values = concatenate(Float64Array, runs).map((value) => sign * value);
  return { output, base: sign * baseOf(additive, [index])[0], values };
}

/** Unless a class is `named`: the class of `interest` among two, and the predicted one among more. */
export async function waterfallOf(
  bound: BoundModel,
  row: number,
  named: string | undefined,
  interest: number,
): Promise<Waterfall> {
  const { model, table, data } = bound;
  const only = Int32Array.of(row);
  const outputs = predictOutputs(model.predictor, batchOf(bound, only));
  const [answer] = decide(outputs, data.classCount, model.decision);
  const label = labelToExplain(model, named, data.classCount > 2 ? answer : interest);
  const { output, base, values } = await contributionsTo(bound, sumOf(model), label, only);
  const least = ROUNDING * values.reduce((most, value) => Math.max(most, Math.abs(value)), Math.abs(base));
  const cells = cellsOf(bound);
  const steps = model.features.flatMap(({ name }, at) => {
    const value = (cells[at] && spellCell(cells[at], row)) || undefined;
    return Math.abs(values[at]) > least ? { column: name, value, contribution: values[at] } : [];
  });
  // The model's own output has none of the sum's rounding, which would show in a probability of exactly 0.
  const total = output.isShare ? outputs[label] : base + sum(values);
  return {
    line: lineOf(table, row),
    output,
    base,
    steps: steps.sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution)),
    total,
    prediction: answerText(model, answer),
    probability: data.classCount > 0 ? outputs[answer] : undefined,
  };
}

/** Each value's place among the others, from 0 to 1. Equal values share the middle of their places. */
function ranksOf(values: Float64Array): Swarm["ranks"] {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const middleOf = (value: number): number =>
    firstWhere(0, sorted.length, (at) => sorted[at] >= value) +
    firstWhere(0, sorted.length, (at) => sorted[at] > value);
  const [low, high] = [middleOf(sorted[0]), middleOf(sorted[sorted.length - 1])];
  return Array.from(values, (value) =>
    Number.isNaN(value) ? null : high > low ? (middleOf(value) - low) / (high - low) : 0.5,
  );
}

export async function summaryOf(
  bound: BoundModel,
  named: string | undefined,
  interest: number,
): Promise<ContributionSummary> {
  const { model, table } = bound;
  const label = labelToExplain(model, named, interest);
  const width = model.features.length;
  const additive = sumOf(model);
  const visits = nodesIn(termsFor(additive, [outputFor(model, label).index])) + 20 * width;
  const { rows, weights } = sampleOf(bound, clamp(SUMMARY.visits / visits, SUMMARY.leastRows, SUMMARY.mostRows));
  const { output, base, values } = await contributionsTo(bound, additive, label, rows);
  const sizes = new Float64Array(width);
  for (let at = 0; at < values.length; at++)
    sizes[at % width] += weights[Math.floor(at / width)] * Math.abs(values[at]);

  const drawn = spread(range(rows.length), SWARM.rows);
  const drawnRows = drawn.map((at) => rows[at]);
  const columns = cellsOf(bound);
  const swarmOf = (feature: number): Swarm => {
    const cells = columns[feature];
    const isOrdered = cells && cells.type !== "category" && !model.features[feature].levels;
    return {
      contributions: drawn.map((at) => values[at * width + feature]),
      values: drawnRows.map((row) => (cells && spellCell(cells, row)) || null),
      ranks: isOrdered ? ranksOf(gather(cells.values, drawnRows)) : drawn.map(() => null),
    };
  };
  return {
    output,
    base,
    rows: rows.length,
    totalRows: bound.rows.length,
    lines: drawnRows.map((row) => lineOf(table, row)),
    columns: range(width)
      .sort((a, b) => sizes[b] - sizes[a])
      .map((feature, place) => ({
        name: model.features[feature].name,
        meanSize: sizes[feature],
        swarm: place < SWARM.columns && sizes[feature] > 0 ? swarmOf(feature) : undefined,
      })),
  };
}
