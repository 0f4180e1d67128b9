// What one saved tree must satisfy beyond the schema: that its nodes form a tree, and ask about the model's columns.
import type { ColumnType } from "../../base/reading";
import { weightOf } from "../nodes";
import { checkDistinct, checkFinite, checkLength, Damage } from "./damage";
import type { Rule, SavedModel, SavedNode, SavedSplit } from "./schema";

/** What one tree's nodes may refer to. */
export interface TreeContext {
  columns: Map<string, ColumnType>;
  /** The length of `counts`; 0 where nodes hold a `value`. */
  classes: number;
  version: SavedModel["version"];
}

/** The furthest from 1970 that a JavaScript date reaches, in milliseconds. */
export const LAST_DATE = 8.64e15;

/** Throws `Damage`, or returns the nodes with every child after its parent. */
export function checkTree(nodes: SavedNode[], path: string, scope: TreeContext): SavedNode[] {
  if (!nodes.length) throw new Damage(`${path} is empty, and a tree needs a root`);
  const order = isOrderedTree(nodes) ? undefined : preorder(nodes, path);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    const where = `${path}[${id}]`;
    checkMeasures(node, nodes[0], where, scope);
    checkNode(node, where, scope);
    if (node.split?.missingGoesTo === "all" && !node.children?.some((child) => weightOf(nodes[child]) > 0)) {
      throw new Damage(`${path}[${id}] shares rows out by its children's weights, but they are all 0`);
    }
  }
  if (!order) return nodes;
  const renumbered = new Int32Array(nodes.length);
  for (const [id, old] of order.entries()) renumbered[old] = id;
  for (const node of nodes) if (node.children) node.children = node.children.map((child) => renumbered[child]);
  return order.map((old) => nodes[old]);
}

/** Whether every node but the root has one parent, which comes before it. Such nodes need no walk from the root. */
function isOrderedTree(nodes: readonly SavedNode[]): boolean {
  const hasParent = new Uint8Array(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    if (id > 0 && !hasParent[id]) return false;
    const { children } = nodes[id];
    if (!children) continue;
    for (const child of children) if (child <= id || child >= nodes.length || hasParent[child]++) return false;
  }
  return true;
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
      const where = (): string => `${path}[${id}] has the child ${child}`;
      if (child >= nodes.length) throw new Damage(`${where()}, but the last node is ${nodes.length - 1}`);
      if (parents[child] !== UNREACHED) {
        let ancestor = id;
        while (ancestor >= 0 && ancestor !== child) ancestor = parents[ancestor];
        if (ancestor === child) throw new Damage(`${where()}, which leads back to it, so the nodes form a cycle`);
        throw new Damage(`${where()}, which is already a child of node ${parents[child]}`);
      }
      parents[child] = id;
      pending.push(child);
    }
  }
  const stray = parents.indexOf(UNREACHED);
  if (stray >= 0) throw new Damage(`${path}[${stray}] cannot be reached from the root, which must come first`);
  return order;
}

/** From version 2 a whole tree may do without rows, if it has weights or covers, and without impurities and gains. */
function checkMeasures(node: SavedNode, root: SavedNode, path: string, { version }: TreeContext): void {
  const { rows, weight, cover, impurity, split } = node;
  const needsRows = version === 1 || root.rows !== undefined || (weight ?? cover) === undefined;
  const needsImpurity = version === 1 || root.impurity !== undefined;
  if (needsRows && rows === undefined) throw new Damage(`the field ${path}.rows is missing`);
  if (needsImpurity && impurity === undefined) throw new Damage(`the field ${path}.impurity is missing`);
  if (needsImpurity && split && split.gain === undefined) throw new Damage(`the field ${path}.split.gain is missing`);
  if (rows !== undefined) checkField(rows, path, "rows", 0);
  if (weight !== undefined) checkField(weight, path, "weight", 0);
  if (cover !== undefined) checkField(cover, path, "cover");
}

function checkNode(node: SavedNode, path: string, scope: TreeContext): void {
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
    checkField(node.value, path, "value");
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
  checkBranch(split.missingGoesTo, branches, path, "missingGoesTo");
  checkBranch(split.otherGoesTo, branches, path, "otherGoesTo");
  if (split.otherGoesTo !== undefined && (split.categories?.length !== 2 || split.multiway)) {
    throw new Damage(`${path}.split.otherGoesTo belongs only to a split of categories in two`);
  }
  if (split.stated) {
    if (typeof split.threshold !== "number") throw new Damage(`${path}.split.stated belongs only to a threshold`);
    checkRule({ column: split.column, threshold: split.stated.threshold }, `${path}.split.stated`, scope);
  }
  split.surrogates?.forEach((surrogate, at) => {
    const where = `${path}.split.surrogates[${at}]`;
    if (checkRule(surrogate, where, scope) > branches) throw new Damage(`${where} has more branches than its split`);
  });
}

function checkBranch(branch: SavedSplit["missingGoesTo"], branches: number, path: string, field: string): void {
  if (typeof branch !== "number" || branch < branches) return;
  throw new Damage(`${path}.split.${field} is ${branch}, but the last branch is ${branches - 1}`);
}

/** Checks a rule, and returns its number of branches. */
function checkRule({ column, threshold, categories }: Rule, path: string, scope: TreeContext): number {
  const type = scope.columns.get(column);
  const named = (): string => `the column ${JSON.stringify(column)}`;
  if (!type) throw new Damage(`${path} uses ${named()}, which is not among the model's columns`);
  if (categories) {
    if (threshold !== undefined) throw new Damage(`${path} has both a threshold and categories`);
    if (type !== "category") throw new Damage(`${path} has categories, but ${named()} is a ${type}`);
    if (categories.length < 2) throw new Damage(`${path}.categories must have a list for each of at least 2 children`);
    // A booster has tens of thousands of these, and `flat` is slow.
    const levels = categories.length === 2 ? categories[0].concat(categories[1]) : categories.flat();
    if (levels.length > 1) checkDistinct(levels, `${path}.categories`);
    return categories.length;
  }
  if (threshold === undefined) throw new Damage(`${path} has neither a threshold nor categories`);
  if (type === "category") throw new Damage(`${path} has a threshold, but ${named()} is a category`);
  if (Math.abs(threshold ?? 0) > (type === "date" ? LAST_DATE : Number.MAX_VALUE)) {
    throw new Damage(`${path}.threshold is ${threshold}, which is out of range for a ${type}`);
  }
  return 2;
}

/** `checkFinite` for a field of every node, whose path is spelled only if it is at fault. */
function checkField(value: number | undefined, path: string, field: string, least: number = -Infinity): void {
  if (!Number.isFinite(value) || (value as number) < least) checkFinite([value], `${path}.${field}`, least);
}
