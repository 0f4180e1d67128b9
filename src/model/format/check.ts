// What a saved model must satisfy beyond its schema: that its nodes form trees, and that its parts agree.
import { InputError, UsageError } from "../../base/errors";
import type { Formula } from "../../base/formula";
import type { ColumnType } from "../../base/reading";
import { countOf } from "../../base/text";
import { termOfFormula } from "../../expression/check";
import { combiningOf } from "../ensembles";
import { weightOf } from "../nodes";
import type { Rule, SavedEnsemble, SavedMetaEnsemble, SavedModel, SavedNode, Scores } from "./schema";

/** A fault in a saved model. The message is a clause that starts with where the fault is. */
export class Damage extends Error {}

/** What one tree's nodes may refer to. */
interface TreeContext {
  columns: Map<string, ColumnType>;
  /** The length of `counts`; 0 where nodes hold a `value`. */
  classes: number;
}

/** The furthest from 1970 that a JavaScript date reaches, in milliseconds. */
const LAST_DATE = 8.64e15;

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
  checkFormulas(model);
  const scope = { columns: new Map(columns.map(({ name, type }) => [name, type])), classes: classes.length };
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

function checkDistinct(names: readonly string[], path: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new Damage(`${path} lists ${JSON.stringify(name)} twice`);
    seen.add(name);
  }
}

function checkLength(list: readonly unknown[] | undefined, length: number, path: string, each: string): void {
  if (list?.length === length) return;
  const found = list ? `has ${countOf(list.length, "entry", "entries")}` : "is missing";
  throw new Damage(`${path} ${found}, and must have ${length}, one for each ${each}`);
}

function checkFinite(values: readonly (number | undefined)[], path: string, least: number = -Infinity): void {
  for (const value of values) {
    if (value === undefined) throw new Damage(`${path} is missing`);
    if (!Number.isFinite(value) || value < least) throw new Damage(`${path} cannot be ${value}`);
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
    checkLength(ensemble.initial, scope.classes > 2 ? scope.classes : 1, `${path}.initial`, "score");
    checkFinite(initial, `${path}.initial`);
    checkFinite([ensemble.learningRate], `${path}.learningRate`);
    if (trees.length % initial.length) throw new Damage(`${path}.trees must hold ${initial.length} trees a round`);
  } else if (ensemble.initial) {
    throw new Damage(`${path}.initial belongs only to boosting`);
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

function checkTree(nodes: SavedNode[], path: string, scope: TreeContext): SavedNode[] {
  if (!nodes.length) throw new Damage(`${path} is empty, and a tree needs a root`);
  const order = preorder(nodes, path);
  for (const [id, node] of nodes.entries()) {
    checkNode(node, `${path}[${id}]`, scope);
    if (node.split?.missingGoesTo === "all" && !node.children?.some((child) => weightOf(nodes[child]) > 0)) {
      throw new Damage(`${path}[${id}] shares rows out by its children's weights, but they are all 0`);
    }
  }
  if (nodes.every(({ children }, id) => !children?.some((child) => child < id))) return nodes;
  const renumbered = new Int32Array(nodes.length);
  for (const [id, old] of order.entries()) renumbered[old] = id;
  for (const node of nodes) if (node.children) node.children = node.children.map((child) => renumbered[child]);
  return order.map((old) => nodes[old]);
}

/** The nodes from the root down. Each must be met exactly once. */
function preorder(nodes: readonly SavedNode[], path: string): number[] {
  const UNREACHED = -2;
  const parents = new Int32Array(nodes.length).fill(UNREACHED);
  parents[0] = -1;
  const order: number[] = [];
  const pending = [0];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    order.push(id);
    for (const child of nodes[id].children?.toReversed() ?? []) {
      const where = `${path}[${id}] has the child ${child}`;
      if (child >= nodes.length) throw new Damage(`${where}, but the last node is ${nodes.length - 1}`);
      if (parents[child] !== UNREACHED) {
        let ancestor = id;
        while (ancestor >= 0 && ancestor !== child) ancestor = parents[ancestor];
        if (ancestor === child) throw new Damage(`${where}, which leads back to it, so the nodes form a cycle`);
        throw new Damage(`${where}, which is already a child of node ${parents[child]}`);
      }
      parents[child] = id;
      pending.push(child);
    }
  }
  const stray = parents.indexOf(UNREACHED);
  if (stray >= 0) throw new Damage(`${path}[${stray}] cannot be reached from the root, which must come first`);
  return order;
}

function checkNode(node: SavedNode, path: string, scope: TreeContext): void {
  checkFinite([node.rows], `${path}.rows`, 0);
  checkFinite([node.weight ?? 0], `${path}.weight`, 0);
  if (scope.classes) {
    for (const field of ["counts", "probabilities", "rowCounts"] as const) {
      const values = node[field];
      if (!values && field !== "counts") continue;
      checkLength(values, scope.classes, `${path}.${field}`, "class");
      checkFinite(values ?? [], `${path}.${field}`, 0);
      if (field !== "rowCounts" && !values?.some(Boolean))
        throw new Damage(`${path}.${field} are all 0, so it predicts nothing`);
    }
  } else {
    checkFinite([node.value], `${path}.value`);
    if (node.counts || node.probabilities || node.rowCounts)
      throw new Damage(`${path} has counts, but its tree predicts a number`);
  }
  // Other writers may give a leaf an empty list, and readers tell a leaf by the absence of one.
  if (node.children?.length === 0) delete node.children;
  const { split, children } = node;
  if (!split && children) throw new Damage(`${path} has children but no split`);
  if (!split) return;
  const branches = checkRule(split, `${path}.split`, scope);
  checkLength(children, branches, `${path}.children`, "branch of the split");
  if (typeof split.missingGoesTo === "number" && split.missingGoesTo >= branches) {
    throw new Damage(`${path}.split.missingGoesTo is ${split.missingGoesTo}, but the last branch is ${branches - 1}`);
  }
  split.surrogates?.forEach((surrogate, at) => {
    const where = `${path}.split.surrogates[${at}]`;
    if (checkRule(surrogate, where, scope) > branches) throw new Damage(`${where} has more branches than its split`);
  });
}

/** Checks a rule, and returns its number of branches. */
function checkRule({ column, threshold, categories }: Rule, path: string, scope: TreeContext): number {
  const type = scope.columns.get(column);
  const named = `the column ${JSON.stringify(column)}`;
  if (!type) throw new Damage(`${path} uses ${named}, which is not among the model's columns`);
  if (categories) {
    if (threshold !== undefined) throw new Damage(`${path} has both a threshold and categories`);
    if (type !== "category") throw new Damage(`${path} has categories, but ${named} is a ${type}`);
    if (categories.length < 2) throw new Damage(`${path}.categories must have a list for each of at least 2 children`);
    checkDistinct(categories.flat(), `${path}.categories`);
    return categories.length;
  }
  if (threshold === undefined) throw new Damage(`${path} has neither a threshold nor categories`);
  if (type === "category") throw new Damage(`${path} has a threshold, but ${named} is a category`);
  if (Math.abs(threshold ?? 0) > (type === "date" ? LAST_DATE : Number.MAX_VALUE)) {
    throw new Damage(`${path}.threshold is ${threshold}, which is out of range for a ${type}`);
  }
  return 2;
}
