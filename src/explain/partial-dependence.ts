// Friedman's partial dependence: a model's mean output when every row is given the same value in one column.

import { outputsOf } from "../analysis/evaluate";
import { InputError } from "../base/errors";
import { clamp, commonest, firstWhere, gather, range, spread } from "../base/numbers";
import { listSome } from "../base/text";
import type { BoundModel } from "../model/bound-table";
import type { PartialDependence } from "../model/explanations/views";
import { type Model, treesOf } from "../model/model";
import { allRows, widthOf } from "../model/predict";
import { newArray } from "../platform/shared-memory";
import { asCategory, valuesOf } from "../table/columns";
import type { Column, NumberColumn } from "../table/types";
import { labelToExplain, predictedOutputs } from "./outputs";
import { cellsOf, sampleOf } from "./sample";

const MOST_POINTS = 64;
const MOST_LEVELS = 20;
/** The values to try are taken from so many rows. */
const ROWS_FOR_GRID = 20_000;
/** With more values than points, this share of the rows at each end is left out, so that outliers do not squeeze the rest. */
const TAIL = 0.01;
/** Each point takes about so many walks down a tree, within these numbers of rows. */
const AVERAGED = { walks: 400_000, leastRows: 200, mostRows: 2000 };
/** Points are predicted together, up to this many inputs and outputs. */
const NUMBERS_AT_ONCE = 1 << 22;

/** The values to try, each with a row that has it: the model then reads it as it would that row's. */
interface Grid extends Pick<PartialDependence, "deciles" | "levelsLeftOut"> {
  points: { value: number | string | null; row: number }[];
}

/** Every threshold at which the model's answer can change, ascending. A stack's top tree reads other columns. */
function cutsOn({ predictor }: Model, feature: number): Float64Array {
  const cuts = new Set<number>();
  for (const tree of "parts" in predictor ? predictor.parts.flatMap(treesOf) : treesOf(predictor)) {
    for (let id = 0; id < tree.size; id++) if (tree.column[id] === feature) cuts.add(tree.threshold[id]);
    for (const { surrogates = [] } of tree.details.values()) {
      for (const { column, threshold } of surrogates) if (column === feature) cuts.add(threshold);
    }
  }
  return Float64Array.from(cuts).sort();
}

/** The values on both sides of each cut where there are few, which draws the steps exactly; or else quantiles. */
function numberGrid({ model, data }: BoundModel, feature: number, { values }: NumberColumn, rows: Int32Array): Grid {
  const sorted = rows.filter((row) => !Number.isNaN(values[row])).sort((a, b) => values[a] - values[b]);
  const distinct = (list: Iterable<number>): number[] =>
    [...list].filter((row, at, all) => at === 0 || values[row] !== values[all[at - 1]]);
  let picked = distinct(sorted);
  if (picked.length > MOST_POINTS) {
    const tail = Math.floor(TAIL * sorted.length);
    const usual = sorted.subarray(tail, sorted.length - tail);
    const [cuts, candidates] = [cutsOn(model, feature), distinct(usual)];
    const sides = candidates.map((row) => {
      const input = data.inputs[feature][row];
      return Number.isNaN(input) ? -1 : firstWhere(0, cuts.length, (at) => input <= cuts[at]);
    });
    picked = candidates.filter((_, at) => sides[at] !== sides[at - 1] || sides[at] !== sides[at + 1]);
    if (picked.length > MOST_POINTS) picked = distinct(spread(usual, MOST_POINTS));
  }
  const deciles = sorted.length > 0 ? range(9).map((at) => sorted[Math.floor(((at + 1) * sorted.length) / 10)]) : [];
  return {
    points: picked.map((row) => ({ value: values[row], row })),
    deciles: deciles.map((row) => values[row]),
    levelsLeftOut: 0,
  };
}

function levelGrid(column: Column, rows: Int32Array): Grid {
  const { codes, levels } = asCategory(column);
  const [counts, examples] = [new Int32Array(levels.length), new Int32Array(levels.length)];
  for (const row of rows) if (codes[row] >= 0 && counts[codes[row]]++ === 0) examples[codes[row]] = row;
  const points = commonest(counts, MOST_LEVELS).map((code) => ({ value: levels[code], row: examples[code] }));
  return { points, deciles: [], levelsLeftOut: counts.filter(Boolean).length - points.length };
}

function gridOf(bound: BoundModel, feature: number): Grid {
  const { name, levels } = bound.model.features[feature];
  const column = cellsOf(bound)[feature];
  if (!column || (!levels && column.type === "category" && column.levels.length > 0)) {
    throw new InputError(`The table has no ${column ? "numbers in" : "column"} "${name}". Choose another column.`);
  }
  const { rows } = sampleOf(bound, ROWS_FOR_GRID);
  const grid =
    levels || column.type === "category" ? levelGrid(column, rows) : numberGrid(bound, feature, column, rows);
  const cells = valuesOf(column);
  const gap = rows.find((row) => (column.type === "category" ? cells[row] < 0 : Number.isNaN(cells[row])));
  return gap === undefined ? grid : { ...grid, points: [...grid.points, { value: null, row: gap }] };
}

/** For each of `tried`, the mean outputs when the feature has that input in every row. */
async function meansAt(
  bound: BoundModel,
  feature: number,
  tried: number[],
  { rows, weights }: { rows: Int32Array; weights: Float64Array },
): Promise<number[][]> {
  const { data, executor } = bound;
  const [count, width] = [rows.length, widthOf(data.classCount)];
  const inputs = data.inputs.map((values, column) => {
    const repeated = newArray(Float64Array, tried.length * count, executor.size > 1);
    const own = gather(values, rows);
    for (const [at, input] of tried.entries()) repeated.set(column === feature ? own.fill(input) : own, at * count);
    return repeated;
  });
  const outputs = await outputsOf({ ...bound, data: { ...data, inputs } }, allRows(tried.length * count));
  return tried.map((_, point) =>
    range(width).map((output) =>
      weights.reduce((mean, weight, at) => mean + weight * outputs[(point * count + at) * width + output], 0),
    ),
  );
}

export async function partialDependence(
  bound: BoundModel,
  name: string,
  named: string | undefined,
  interest: number,
): Promise<PartialDependence> {
  const { model, data, executor } = bound;
  const names = model.features.map((each) => each.name);
  const feature = names.indexOf(name);
  if (feature < 0) throw new InputError(`The model reads no column "${name}". Choose one of: ${listSome(names, 12)}.`);
  const outputs = predictedOutputs(model);
  const output = outputs[labelToExplain(model, named, interest)] ?? outputs[0];
  const { points, ...grid } = gridOf(bound, feature);
  const { walks, leastRows, mostRows } = AVERAGED;
  const sample = sampleOf(bound, clamp(walks / treesOf(model.predictor).length, leastRows, mostRows));
  const atOnce = Math.ceil(NUMBERS_AT_ONCE / sample.rows.length / (names.length + outputs.length));
  const means: number[][] = [];
  while (means.length < points.length) {
    executor.report({ message: "Trying the column's values", share: means.length / points.length });
    const tried = points.slice(means.length, means.length + atOnce).map(({ row }) => data.inputs[feature][row]);
    means.push(...(await meansAt(bound, feature, tried, sample)));
  }
  return {
    column: name,
    type: model.features[feature].type,
    output,
    points: points.map(({ value }, at) => ({ value, means: means[at] })),
    ...grid,
    rows: sample.rows.length,
    totalRows: bound.rows.length,
  };
}
