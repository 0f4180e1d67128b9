// Which rows are where in a tree, and why one row ends where it does.
import { gather } from "../learn/dataset";
import { summarizeSample } from "../learn/impurity";
import { sampleAt } from "../learn/samples";
import { memberAt } from "../model/members";
import type { Feature, Inputs, Model } from "../model/model";
import { largestAt } from "../model/nodes";
import { predictOutputs } from "../model/predict";
import { nextNode, type Step, traceRow } from "../model/route";
import { saveGroup } from "../model/save";
import { childrenOf, type Question, splitAt, type Tree } from "../model/tree";
import type { Group, RowExplanation, RowFilter } from "../model/views";
import { formatMeasure, formatValue } from "../model/words";
import { batchOf, type Evaluated, predictRows } from "./evaluate";
import { checkNode, memberInputs, type Study } from "./study";

export function answerText({ classes }: Model, answer: number): string {
  return classes[answer] ?? formatMeasure(answer);
}

/** The held-out rows that reach each node of a single tree. */
export function heldOutGroups({ trainer, options }: Study, tree: Tree, heldOut: Int32Array): Group[] {
  const { data, rowWeights } = trainer.problem;
  const reached = Array.from({ length: tree.size }, (): number[] => []);
  for (const row of heldOut) for (let id = 0; id >= 0; id = nextNode(tree, id, data.inputs, row)) reached[id].push(row);
  return reached.map((list) => {
    const rows = Int32Array.from(list);
    const sample = { rows, weights: rowWeights && gather(rowWeights, rows) };
    return saveGroup(summarizeSample(data, sample, options.criterion), data.classCount > 0);
  });
}

function rowsPassing(study: Study, member: number | undefined, node: number, tableRows: Int32Array): Int32Array {
  const { tree } = memberAt(study.model, member);
  const { inputs, rows } = memberInputs(study, member, tableRows);
  return tableRows.filter((_, at) => {
    let id = 0;
    while (id >= 0 && id < node) id = nextNode(tree, id, inputs, rows[at]);
    return id === node;
  });
}

function rowsAtNode(study: Study, member: number | undefined, node: number): Int32Array {
  const { trainer, model, training, heldOut = new Int32Array() } = study;
  const { problem } = trainer;
  checkNode(memberAt(model, member), node);
  if (model.predictor.method !== "tree") return rowsPassing(study, member, node, problem.rows);
  const trained = sampleAt(problem.data, model.predictor.tree, node, { rows: training.rows }).rows;
  const unseen = rowsPassing(study, member, node, heldOut);
  const rows = new Int32Array(trained.length + unseen.length);
  rows.set(trained);
  rows.set(unseen, trained.length);
  return rows.sort();
}

/** Ascending, unless the filter lists them. A filter on the evaluation needs `evaluated`. */
export function filterRows(
  study: Study,
  member: number | undefined,
  filter: RowFilter,
  evaluated?: Evaluated,
): Int32Array {
  const { trainer, model, training } = study;
  const { targets, rowCount, classCount } = trainer.problem.data;
  if ("rows" in filter) return Int32Array.from(filter.rows.filter((row) => row >= 0 && row < rowCount));
  if ("node" in filter) {
    const rows = rowsAtNode(study, member, filter.node);
    if (!filter.wrongOnly || classCount === 0) return rows;
    const predicted = predictRows(trainer, model.predictor, rows);
    return rows.filter((row, at) => predicted[at] !== targets[row]);
  }
  const isOfClass = (row: number): boolean => targets[row] === filter.actual;
  if (filter.scores === "evaluation") {
    return trainer.problem.rows.filter((row) => isOfClass(row) && evaluated?.predicted[row] === filter.predicted);
  }
  const rows = training.rows.filter(isOfClass);
  const predicted = predictRows(trainer, model.predictor, rows);
  return rows.filter((_, at) => predicted[at] === filter.predicted);
}

function valueText({ levels, type }: Feature, value: number): string | undefined {
  if (levels) return levels[value];
  return Number.isNaN(value) ? undefined : formatValue(value, type);
}

/** `petal_length 4.7 > 2.45`, `island is Dream`. */
function answerTo({ column, threshold }: Question, features: Feature[], inputs: Inputs, row: number): string {
  const feature = features[column];
  const value = inputs[column][row];
  const text = valueText(feature, value);
  if (text === undefined) return `${feature.name} is missing`;
  if (!Number.isFinite(threshold)) return `${feature.name} is ${text}`;
  return `${feature.name} ${text} ${value <= threshold ? "≤" : ">"} ${formatValue(threshold, feature.type)}`;
}

function reasonFor(
  tree: Tree,
  { node, by, surrogate }: Step,
  next: number,
  say: (question: Question) => string,
): string {
  const own = say(splitAt(tree, node));
  if (by === "value") return own;
  const gap = own.endsWith(" is missing") ? own : `${own}, which this node never saw`;
  if (surrogate) return `${gap}; its surrogate says ${say(surrogate)}`;
  if (by === "stopped") return `${gap}, so the row stops here`;
  if (by === "shared") return `${gap}, so the row is shared among the branches`;
  const isLarger = childrenOf(tree, node).every((child) => tree.weight[child] <= tree.weight[next]);
  return `${gap}, so the row takes ${isLarger ? "the larger branch" : "the branch for missing values"}`;
}

export function explainRow(study: Study, member: number | undefined, tableRow: number): RowExplanation {
  const { trainer, model } = study;
  const { table, data } = trainer.problem;
  const { tree, signature } = memberAt(model, member);
  const only = Int32Array.of(tableRow);
  const { inputs, rows } = memberInputs(study, member, only);
  const { steps, end } = traceRow(tree, inputs, rows[0]);
  const path = [...new Set([...steps.map(({ node }) => node), end])];
  const outputs = predictOutputs(model.predictor, batchOf(trainer, only));
  const answer = data.classCount > 0 ? largestAt(outputs) : outputs[0];
  const actual = data.targets[tableRow];
  const say = (question: Question): string => answerTo(question, signature.features, inputs, rows[0]);
  return {
    line: table.lines[tableRow],
    path,
    prediction: answerText(model, answer),
    probability: data.classCount > 0 ? outputs[answer] : undefined,
    actual: Number.isNaN(actual) ? undefined : (model.classes[actual] ?? String(actual)),
    reasons: steps.map((step, at) => reasonFor(tree, step, path[at + 1], say)),
  };
}
