// A model's answers over the plane of two columns, with every other column held at a typical value.

import { InputError } from "../base/errors";
import { commonest, gather, range, spread } from "../base/numbers";
import { formatValue } from "../base/text";
import type { BoundModel } from "../model/bound-table";
import { decide } from "../model/decisions/decision";
import { isStackTop, memberAt } from "../model/members";
import { type Model, treesOf } from "../model/model";
import { allRows, predictOutputs } from "../model/predict";
import { nextNode } from "../model/route";
import { answersOf, childrenOf, classAt, type Tree } from "../model/tree";
import type { Regions } from "../model/views";
import { findColumn } from "../table/columns";
import { unrounded } from "./rows";

const MAX_POINTS = 2000;
const GRID_CELLS = 48;
const ROWS_FOR_TYPICAL = 10_001;

type Region = Regions["boxes"][number];

interface PlaneAxis {
  shown: Regions["x"];
  values: Float64Array;
  /** Its index among the numeric features, or -1. */
  feature: number;
}

function axisOf({ table, model, rows }: BoundModel, name: string): PlaneAxis {
  const column = findColumn(table, name);
  let [min, max] = [Infinity, -Infinity];
  if (column.type === "category") throw new InputError(`"${name}" holds text. Choose a column of numbers or dates.`);
  for (const row of rows) {
    if (column.values[row] < min) min = column.values[row];
    if (column.values[row] > max) max = column.values[row];
  }
  if (min > max) throw new InputError(`"${name}" has no values. Choose another column.`);
  // A margin keeps the outermost points inside, and gives a constant column some width.
  const margin = max / 30 - min / 30 || Math.max(0.5, Math.abs(min) / 1000);
  const [low, high] = [Math.max(-Number.MAX_VALUE, min - margin), Math.min(Number.MAX_VALUE, max + margin)];
  const feature = model.features.findIndex((each) => each.name === column.name && !each.levels);
  return { shown: { column: column.name, type: column.type, min: low, max: high }, values: column.values, feature };
}

/** The median, or the commonest level's code. */
function typicalValue({ data, rows, model }: BoundModel, column: number): number {
  const { levels } = model.features[column];
  const values = gather(data.inputs[column], spread(rows, ROWS_FOR_TYPICAL));
  if (!levels) {
    const present = values.filter((value) => !Number.isNaN(value)).sort();
    return present[present.length >> 1] ?? NaN;
  }
  const counts = new Int32Array(levels.length);
  for (const code of values) if (code >= 0) counts[code]++;
  return commonest(counts, 1)[0] ?? -1;
}

function treeBoxes(
  tree: Tree,
  plane: Region,
  [x, y]: PlaneAxis[],
  held: number[],
  answerAt: (node: number) => number,
): Region[] {
  const inputs = held.map((value) => Float64Array.of(value));
  const boxes: Region[] = [];
  const stack = [{ ...plane, node: 0 }];
  for (let box = stack.pop(); box; box = stack.pop()) {
    const { node } = box;
    const column = tree.column[node];
    if (column >= 0 && (column === x.feature || column === y.feature)) {
      const [low, high] = column === x.feature ? (["x0", "x1"] as const) : (["y0", "y1"] as const);
      const [first, second] = childrenOf(tree, node);
      const threshold = tree.threshold[node];
      if (threshold < box[high]) stack.push({ ...box, [low]: Math.max(box[low], threshold), node: second });
      if (threshold > box[low]) stack.push({ ...box, [high]: Math.min(box[high], threshold), node: first });
      continue;
    }
    const next = nextNode(tree, node, inputs, 0);
    if (next >= 0) stack.push({ ...box, node: next });
    else boxes.push({ ...box, prediction: answerAt(node) });
  }
  return boxes;
}

function gridBoxes(
  { predictor, classes, decision }: Model,
  plane: Region,
  [x, y]: PlaneAxis[],
  held: number[],
): Region[] {
  const classCount = classes.length;
  const between = (from: number, to: number, step: number): number =>
    from * (1 - step / GRID_CELLS) + to * (step / GRID_CELLS);
  const cells = range(GRID_CELLS ** 2).map((cell) => {
    const [across, up] = [cell % GRID_CELLS, Math.floor(cell / GRID_CELLS)];
    const [x0, x1] = [across, across + 1].map((step) => between(plane.x0, plane.x1, step));
    const [y0, y1] = [up, up + 1].map((step) => between(plane.y0, plane.y1, step));
    return { x0, x1, y0, y1 };
  });
  const inputs = held.map((value, column) =>
    Float64Array.from(cells, ({ x0, x1, y0, y1 }) =>
      column === x.feature ? x0 / 2 + x1 / 2 : column === y.feature ? y0 / 2 + y1 / 2 : value,
    ),
  );
  const predicted = decide(
    predictOutputs(predictor, { inputs, rows: allRows(cells.length), classCount }),
    classCount,
    decision,
  );
  return cells.map((cell, at) => ({ ...cell, prediction: predicted[at] }));
}

export function regionsOf(
  bound: BoundModel,
  asked: { x: string; y: string; member?: number; whole?: boolean },
): Regions {
  const { model } = bound;
  const axes = [axisOf(bound, asked.x), axisOf(bound, asked.y)];
  const [x, y] = axes;
  const { tree, signature } = memberAt(model, asked.member);
  // A boosted tree predicts corrections and a stack's top reads other columns, so only the whole has regions.
  const isWhole =
    model.predictor.method !== "tree" &&
    (asked.whole || signature.task !== model.task || isStackTop(model, asked.member));
  const trees = isWhole ? treesOf(model.predictor).slice(isStackTop(model) ? 1 : 0) : [tree];
  const decision = model.predictor.method === "tree" ? model.decision : undefined;
  const used = new Set<number>();
  for (const each of trees) for (const column of each.column) used.add(column);
  const held = model.features.map((_, column) => (used.has(column) ? typicalValue(bound, column) : NaN));
  const plane = { x0: x.shown.min, x1: x.shown.max, y0: y.shown.min, y1: y.shown.max, prediction: 0 };
  const plotted = bound.rows.filter((row) => !Number.isNaN(x.values[row]) && !Number.isNaN(y.values[row]));
  return {
    x: x.shown,
    y: y.shown,
    points: spread(plotted, MAX_POINTS).map((row) => ({
      row,
      x: x.values[row],
      y: y.values[row],
      target: Number.isNaN(bound.data.targets[row]) ? undefined : bound.data.targets[row],
    })),
    boxes: isWhole
      ? gridBoxes(model, plane, axes, held)
      : treeBoxes(tree, plane, axes, held, (node) =>
          model.classes.length > 0 ? classAt(tree, node, decision) : answersOf(tree)[node],
        ),
    slice: model.features.flatMap(({ name, levels, type }, column) => {
      if (!used.has(column) || column === x.feature || column === y.feature) return [];
      const value = levels
        ? levels[held[column]]
        : Number.isNaN(held[column])
          ? undefined
          : formatValue(model.precision && type === "number" ? unrounded(held[column]) : held[column], type);
      return [{ column: name, value: value ?? "missing" }];
    }),
  };
}
