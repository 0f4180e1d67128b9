// What a saved model must satisfy beyond its schema: that its nodes form trees, and that its parts agree.
import { InputError, UsageError } from "../../base/errors";
import type { Formula } from "../../base/formula";
import type { ColumnType } from "../../base/reading";
import { countOf } from "../../base/text";
import { termOfFormula } from "../../expression/check";
import { combiningOf } from "../ensembles";
import { checkTree, LAST_DATE, type TreeContext } from "./check-tree";
import { checkDistinct, checkFinite, checkLength, Damage } from "./damage";
import type { SavedEnsemble, SavedMetaEnsemble, SavedModel, Scores } from "./schema";

/** Throws `Damage`, or returns the model with every child after its parent. */
export function checkModel(model: SavedModel): SavedModel {
  const { task, classes = [], columns, ensemble } = model;
  if (task === "classification" && !classes.length) throw new Damage("a classification tree needs a list of classes");
  if (task === "regression" && classes.length) throw new Damage("a regression tree cannot have classes");
  checkDistinct(classes, "classes");
  checkDistinct(
    columns.map((column) => column.name),
    "columns",
  );
  checkColumns(model);
  checkFormulas(model);
  const scope = {
    columns: new Map(columns.map(({ name, type }) => [name, type])),
    classes: classes.length,
    version: model.version,
  };
  checkScores(model.training, "training", scope);
  checkScores(model.evaluation, "evaluation", scope);
  checkScores(model.evaluation?.baseline, "evaluation.baseline", scope);
  checkDecision(model);
  checkProfile(model, scope);

  if (!ensemble) model.nodes = checkTree(model.nodes, "nodes", scope);
  else if (model.nodes.length) throw new Damage("nodes must be empty where there is an ensemble");
  else if ("parts" in ensemble) checkMetaEnsemble(ensemble, scope);
  else checkEnsemble(ensemble, "ensemble", scope);
  return model;
}

function checkColumns({ columns }: SavedModel): void {
  for (const [at, { type, levels, zeroIsMissing }] of columns.entries()) {
    if (levels && type !== "category") throw new Damage(`columns[${at}].levels belongs only to a category`);
    if (zeroIsMissing && type !== "number") throw new Damage(`columns[${at}].zeroIsMissing belongs only to a number`);
    checkDistinct(levels ?? [], `columns[${at}].levels`);
  }
}

/** Each must be valid, read only what comes before it, and give the type that is recorded for its column. */
function checkFormulas({ derived = [], selection = [], columns }: SavedModel): void {
  for (const [at, formula] of selection.entries()) typeOfFormula(formula, `selection[${at}].expression`);
  const names = derived.map(({ name }) => name);
  checkDistinct(names, "derived");
  for (const [at, formula] of derived.entries()) {
    const later = formula.inputs.find(({ name }) => names.indexOf(name) >= at);
    if (later) throw new Damage(`derived[${at}] reads ${JSON.stringify(later.name)}, which is not computed before it`);
    const type = typeOfFormula(formula, `derived[${at}].expression`);
    const column = columns.find(({ name }) => name === formula.name);
    if (column && (column.from ?? column.type) !== type) {
      throw new Damage(`derived[${at}] gives a ${type}, but its column is a ${column.from ?? column.type}`);
    }
  }
}

function typeOfFormula(formula: Formula, path: string): ColumnType {
  try {
    const { type } = termOfFormula(formula);
    return type === "number" || type === "date" ? type : "category";
  } catch (error) {
    if (!(error instanceof InputError || error instanceof UsageError)) throw error;
    throw new Damage(`${path} cannot be read (${error.message})`);
  }
}

function checkScores(scores: Scores | undefined, path: string, { classes }: TreeContext): void {
  for (const field of ["precision", "recall", "confusion"] as const) {
    if (scores?.[field]) checkLength(scores[field], classes, `${path}.${field}`, "class");
  }
  for (const [actual, row] of scores?.confusion?.entries() ?? []) {
    checkLength(row, classes, `${path}.confusion[${actual}]`, "class");
  }
}

function checkDecision({ classes = [], decision, curves, errors, heldOut = [], nodes }: SavedModel): void {
  for (const [path, named] of Object.entries({ decision, curves })) {
    if (!named || (classes.length > 1 && classes.includes(named.positive))) continue;
    throw new Damage(`${path}.positive must be one of two or more classes, not ${JSON.stringify(named.positive)}`);
  }
  if (decision) checkFinite([decision.cutoff], "decision.cutoff", 0);
  if (curves?.cutoffs.length === 0) throw new Damage("curves.cutoffs is empty");
  for (const field of curves ? (["hits", "falseAlarms"] as const) : []) {
    checkLength(curves?.[field], curves?.cutoffs.length ?? 0, `curves.${field}`, "cutoff");
  }
  if (errors) checkLength(errors.residuals.edges, errors.residuals.counts.length + 1, "errors.residuals.edges", "edge");
  for (const [at, { node, counts }] of heldOut.entries()) {
    if (node >= nodes.length) throw new Damage(`heldOut[${at}] is about the node ${node}, which does not exist`);
    if (classes.length > 0 || counts) checkLength(counts, classes.length, `heldOut[${at}].counts`, "class");
  }
}

function checkProfile({ profile = [] }: SavedModel, { columns }: TreeContext): void {
  for (const [at, { column, cuts, levels, counts }] of profile.entries()) {
    const [path, type] = [`profile[${at}]`, columns.get(column)];
    if (!type) throw new Damage(`${path} is of ${JSON.stringify(column)}, which is not among the model's columns`);
    const [bounds, others] = type === "category" ? [levels, cuts] : [cuts, levels];
    if (!bounds || others)
      throw new Damage(`${path} of a ${type} must have only ${type === "category" ? "levels" : "cuts"}`);
    checkLength(counts, bounds.length + 1, `${path}.counts`, "bin");
    if (type === "date" && cuts?.some((cut) => Math.abs(cut) > LAST_DATE))
      throw new Damage(`${path}.cuts are not dates`);
  }
}

function checkEnsemble(ensemble: SavedEnsemble, path: string, scope: TreeContext): void {
  const { method, trees, initial = [] } = ensemble;
  const { aggregation } = combiningOf(method, scope.classes);
  const hasVotes = aggregation === "vote" || aggregation === "median";
  if (aggregation === "sum") {
    const hasScoreEach = scope.classes > 2 || (scope.classes === 2 && (initial.length === 2 || ensemble.link));
    checkLength(ensemble.initial, hasScoreEach ? scope.classes : 1, `${path}.initial`, "score");
    checkFinite([ensemble.linkScale ?? 1], `${path}.linkScale`);
    if (ensemble.link && (ensemble.link === "one-vs-rest" ? scope.classes < 2 : scope.classes > 0)) {
      throw new Damage(`${path}.link cannot be "${ensemble.link}" for ${countOf(scope.classes, "class", "classes")}`);
    }
    checkFinite(initial, `${path}.initial`);
    checkFinite([ensemble.learningRate], `${path}.learningRate`);
    if (trees.length % initial.length) throw new Damage(`${path}.trees must hold ${initial.length} trees a round`);
  } else {
    const stray = (["initial", "link", "linkScale"] as const).find((field) => ensemble[field] !== undefined);
    if (stray) throw new Damage(`${path}.${stray} belongs only to boosting`);
  }
  if (!trees.length) throw new Damage(`${path}.trees is empty`);
  trees.forEach((tree, at) => {
    if (hasVotes) checkFinite([tree.vote], `${path}.trees[${at}].vote`, 0);
    else if (tree.vote !== undefined) throw new Damage(`${path}.trees[${at}].vote belongs only to adaboost`);
    const classes = aggregation === "sum" ? 0 : scope.classes;
    tree.nodes = checkTree(tree.nodes, `${path}.trees[${at}].nodes`, { ...scope, classes });
  });
  if (hasVotes && trees.every(({ vote }) => vote === 0)) throw new Damage(`${path}.trees have no votes`);
}

function checkMetaEnsemble(combination: SavedMetaEnsemble, scope: TreeContext): void {
  const { method, parts, weights, inputs = [] } = combination;
  if (!parts.length) throw new Damage("ensemble.parts is empty");
  for (const [at, part] of parts.entries()) checkEnsemble(part, `ensemble.parts[${at}]`, scope);
  if (method !== "stack") {
    if (combination.top) throw new Damage("ensemble.top belongs only to a stack");
    checkLength(weights, parts.length, "ensemble.weights", "part");
    checkFinite(weights ?? [], "ensemble.weights");
    return;
  }
  checkLength(combination.inputs, parts.length * Math.max(1, scope.classes), "ensemble.inputs", "output of each part");
  checkDistinct(inputs, "ensemble.inputs");
  const columns = new Map(inputs.map((name) => [name, "number" as const]));
  combination.top = checkTree(combination.top ?? [], "ensemble.top", { ...scope, columns });
}
