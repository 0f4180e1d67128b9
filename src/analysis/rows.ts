// Which rows are where in a tree, and why one row ends where it does.

import { concatenate, gather } from "../base/numbers";
import { formatValue } from "../base/text";
import { sampleAt, summarizeSample, type TrainedModel } from "../learn";
import { type BoundModel, batchOf, memberInputs } from "../model/bound-table";
import { decide } from "../model/decisions/decision";
import { saveGroup } from "../model/format/save";
import { checkNode, memberAt } from "../model/members";
import type { Inputs, Model, Signature } from "../model/model";
import { allRows, predictOutputs } from "../model/predict";
import { nextNode, type Step, traceRow } from "../model/route";
import { childrenOf, type Question, type Split, splitAt, type Tree } from "../model/tree";
import type { Group, RowExplanation, RowFilter } from "../model/views";
import { boundOf, formatMeasure } from "../model/words";
import { lineOf } from "../table/rows";
import { chunksOf, type Evaluated, predictRows } from "./evaluate";

export function answerText({ classes }: Model, answer: number): string {
  return classes[answer] ?? formatMeasure(answer);
}

/** The held-out rows that reach each node of a single tree. */
export function heldOutGroups({ trainer, options, heldOutRows: heldOut }: TrainedModel, tree: Tree): Group[] {
  const { data, rowWeights } = trainer.trainingSet;
  const reached = Array.from({ length: tree.size }, (): number[] => []);
  for (const row of heldOut) for (let id = 0; id >= 0; id = nextNode(tree, id, data.inputs, row)) reached[id].push(row);
  return reached.map((list) => {
    const rows = Int32Array.from(list);
    const sample = { rows, weights: rowWeights && gather(rowWeights, rows) };
    return saveGroup(summarizeSample(data, sample, options.criterion), data.classCount > 0);
  });
}

function rowsPassing(bound: BoundModel, member: number | undefined, node: number, tableRows: Int32Array): Int32Array {
  const { tree } = memberAt(bound.model, member);
  const { inputs, rows } = memberInputs(bound, member, tableRows);
  return tableRows.filter((_, at) => {
    let id = 0;
    while (id >= 0 && id < node) id = nextNode(tree, id, inputs, rows[at]);
    return id === node;
  });
}

function rowsAtNode(bound: BoundModel, member: number | undefined, node: number): Int32Array {
  const { model, data, trainingRows, heldOutRows } = bound;
  checkNode(memberAt(model, member), node);
  if (model.predictor.method !== "tree" || trainingRows.length === 0)
    return rowsPassing(bound, member, node, bound.rows);
  const { rows } = sampleAt(data, model.predictor.tree, node, { rows: trainingRows });
  return concatenate(Int32Array, [rows, rowsPassing(bound, member, node, heldOutRows)]).sort();
}

function rowsPredictedAs(bound: BoundModel, label: number): Int32Array {
  const { model, table, data } = bound;
  const all = allRows(table.rowCount);
  const shares = new Float64Array(all.length).fill(Number.NaN);
  for (const rows of chunksOf(all, data.classCount)) {
    const outputs = predictOutputs(model.predictor, batchOf(bound, rows));
    for (const [at, answer] of decide(outputs, data.classCount, model.decision).entries()) {
      if (answer === label) shares[rows[at]] = outputs[at * data.classCount + label];
    }
  }
  return all.filter((row) => shares[row] >= 0).sort((a, b) => shares[b] - shares[a] || a - b);
}

/** The rows that a filter picks: ascending, unless it has an order. A filter on the evaluation needs `evaluated`. */
export function filterRows(
  bound: BoundModel,
  member: number | undefined,
  filter: RowFilter,
  evaluated?: Evaluated,
): Int32Array {
  const { targets, classCount } = bound.data;
  if ("rows" in filter) return Int32Array.from(filter.rows.filter((row) => row >= 0 && row < targets.length));
  if ("predictedAs" in filter) return rowsPredictedAs(bound, filter.predictedAs);
  if ("node" in filter) {
    const rows = rowsAtNode(bound, member, filter.node);
    if (!filter.wrongOnly || classCount === 0) return rows;
    const predicted = predictRows(bound, rows);
    return rows.filter((row, at) => predicted[at] !== targets[row] && !Number.isNaN(targets[row]));
  }
  const isOfClass = (row: number): boolean => targets[row] === filter.actual;
  if (filter.scores === "evaluation") {
    return bound.rows.filter((row) => isOfClass(row) && evaluated?.predicted[row] === filter.predicted);
  }
  const rows = (filter.scores === "table" ? bound.rows : bound.trainingRows).filter(isOfClass);
  const predicted = predictRows(bound, rows);
  return rows.filter((_, at) => predicted[at] === filter.predicted);
}

/** The shortest number that rounds to a float32, which is how the table most likely spells it. */
export function unrounded(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

/** `petal_length 4.7 > 2.45`, `island is Dream`. */
function answerTo(
  question: Question & Pick<Split, "details">,
  signature: Signature,
  inputs: Inputs,
  row: number,
): string {
  const { column, threshold, details } = question;
  const { name, type, levels, zeroIsMissing } = signature.features[column];
  const value = inputs[column][row];
  if (levels) return `${name} is ${value < 0 ? "missing" : (levels[value] ?? "a new level")}`;
  if (Number.isNaN(value)) return `${name} is ${zeroIsMissing ? "0 or " : ""}missing`;
  const text = formatValue(signature.precision && type === "number" ? unrounded(value) : value, type);
  if (!Number.isFinite(threshold)) return `${name} is ${text}`;
  const bound = boundOf({ column: name, threshold, stated: details?.stated }, +(value > threshold), type);
  return `${name} ${text} ${bound.join(" ")}`;
}

function reasonFor(
  tree: Tree,
  { node, by, surrogate }: Step,
  next: number,
  describe: (question: Question) => string,
): string {
  const own = describe(splitAt(tree, node));
  if (by === "value") return own;
  const gap = / is (0 or )?missing$/.test(own) ? own : `${own}, which this node never saw`;
  if (surrogate) return `${gap}; its surrogate says ${describe(surrogate)}`;
  if (by === "stopped") return `${gap}, so the row stops here`;
  if (by === "shared") return `${gap}, so the row is shared among the branches`;
  const isLarger = childrenOf(tree, node).every((child) => tree.weight[child] <= tree.weight[next]);
  return `${gap}, so the row takes ${isLarger ? "the larger branch" : "the branch for missing values"}`;
}

export function explainRow(bound: BoundModel, member: number | undefined, tableRow: number): RowExplanation {
  const { model, table, data } = bound;
  const { tree, signature } = memberAt(model, member);
  const only = Int32Array.of(tableRow);
  const { inputs, rows } = memberInputs(bound, member, only);
  const { steps, end } = traceRow(tree, inputs, rows[0]);
  const path = [...new Set([...steps.map(({ node }) => node), end])];
  const outputs = predictOutputs(model.predictor, batchOf(bound, only));
  const answer = decide(outputs, data.classCount, model.decision)[0];
  const actual = data.targets[tableRow];
  const describe = (question: Question): string => answerTo(question, signature, inputs, rows[0]);
  return {
    line: lineOf(table, tableRow),
    path,
    prediction: answerText(model, answer),
    probability: data.classCount > 0 ? outputs[answer] : undefined,
    actual: Number.isNaN(actual) ? undefined : (model.classes[actual] ?? String(actual)),
    reasons: steps.map((step, at) => reasonFor(tree, step, path[at + 1], describe)),
  };
}
