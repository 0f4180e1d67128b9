// A tree as the conditions that code tests, in the order in which code tests them. It restates model/route.ts.
import { largestAt, sum } from "../base/numbers";
import { type Decision, decideClass } from "../model/decisions/decision";
import type { SavedNode, SavedSplit } from "../model/format/schema";
import { depthFirst, fallbackOf, weightOf } from "../model/nodes";
import { type ExportedColumn, type ExportedColumns, levelValue, thresholdValue, type Value } from "./inputs";

/** A question with three answers: yes, no, and unknown, which a missing value gives. */
export type Test = { input: ExportedColumn } & (
  | { kind: "atMost" | "above"; threshold: number }
  | { kind: "oneOf" | "noneOf"; levels: Value[] }
  /** Yes for `levels`, no for `others`, and unknown for any other level. */
  | { kind: "among"; levels: Value[]; others: Value[] }
);

export interface Branch {
  /** The child; or, with `stops`, the split's own node, whose prediction a level with no branch takes. */
  node: number;
  stops?: boolean;
  /** The first test that has an answer says whether the row goes this way. */
  tests: Test[];
  /** If none has: whether the row does, or the share of it that does. */
  otherwise: boolean | number;
}

function testOf(
  { column, threshold, categories, multiway, otherGoesTo, lowGoesTo = 0 }: SavedSplit & { lowGoesTo?: number },
  branch: number,
  inputs: ExportedColumns,
): Test {
  const input = inputs.get(column) as ExportedColumn;
  if (categories) {
    const valuesOf = (levels: string[] = []): Value[] => levels.map((level) => levelValue(input, level));
    const levels = valuesOf(categories[branch]);
    const others = (): Value[] => valuesOf(categories.toSpliced(branch, 1).flat());
    if (branch === otherGoesTo) return { input, kind: "noneOf", levels: others() };
    if (multiway || otherGoesTo !== undefined) return { input, kind: "oneOf", levels };
    return { input, kind: "among", levels, others: others() };
  }
  if (typeof threshold !== "number" || branch > 1) return { input, kind: branch ? "oneOf" : "noneOf", levels: [] };
  return { input, kind: branch === lowGoesTo ? "atMost" : "above", threshold: thresholdValue(input, threshold) };
}

/** Every way on from a node. A row that is not shared out takes exactly one. */
export function branchesOf(nodes: readonly SavedNode[], id: number, inputs: ExportedColumns): Branch[] {
  const { split, children } = nodes[id];
  if (!split || !children) return [];
  const input = inputs.get(split.column) as ExportedColumn;
  const fallback = input.isComputed ? undefined : fallbackOf(nodes, nodes[id]);
  const total = sum(children.map((child) => weightOf(nodes[child])));
  const branches: Branch[] = children.map((node, branch) => ({
    node,
    tests: [split, ...(split.surrogates ?? [])].map((rule) => testOf(rule, branch, inputs)),
    otherwise: fallback === "all" ? weightOf(nodes[node]) / total : fallback === branch,
  }));
  if (!split.multiway || !split.categories) return branches;
  const levels = split.categories.flat().map((level) => levelValue(input, level));
  return [...branches, { node: id, stops: true, tests: [{ input, kind: "noneOf", levels }], otherwise: false }];
}

/** The nodes at which a row can end: the leaves, and the splits that have no branch for a new level. */
export function endsOf(nodes: readonly SavedNode[]): number[] {
  return nodes.flatMap(({ split }, id) => (!split || (split.multiway && split.categories) ? id : []));
}

/** A node's class shares, or its number, to the last digit as model/predict.ts has them. */
export function outputsOf({ counts, probabilities = counts, value = 0 }: SavedNode): number[] {
  const total = sum(probabilities ?? []);
  return probabilities?.map((part) => part / total) ?? [value];
}

export function classOf(node: SavedNode, decision?: Decision): number {
  const shares = outputsOf(node);
  return decideClass(shares, 0, shares.length, decision);
}

/** A branch is written inside a block of its own, but the last needs none: it follows the others, as an `else`. */
export type WalkStep = { depth: number; node: number } & (
  | { kind: "split"; branches: Branch[] }
  /** `isEnd`: the branch holds nothing but an answer. */
  | { kind: "open" | "close" | "last"; branch: Branch; isEnd: boolean }
  | { kind: "answer"; stops?: boolean }
);

/** Up to this many blocks deep, branches keep the order of the drawing. */
const EASY_NESTING = 4;

/**
 * The steps of a tree's code. Where a branch would nest deeply it goes last, so blocks nest at most
 * `EASY_NESTING + log2(leaves)` deep, however deep the tree is. `isSettled` treats a split as a leaf.
 */
export function* stepsOf(
  nodes: readonly SavedNode[],
  inputs: ExportedColumns,
  isSettled: (id: number) => boolean = () => false,
): Iterable<WalkStep> {
  const lastChild = chooseLastChildren(nodes);
  const ends = ({ node, stops }: Pick<Branch, "node" | "stops">): boolean =>
    stops || !nodes[node].children || isSettled(node);
  const enter = (branch: Pick<Branch, "node" | "stops">, depth: number): WalkStep =>
    ends(branch)
      ? { kind: "answer", node: branch.node, stops: branch.stops, depth }
      : { kind: "split", node: branch.node, branches: branchesOf(nodes, branch.node, inputs), depth };

  const pending = [enter({ node: 0 }, 0)];
  for (let step = pending.pop(); step; step = pending.pop()) {
    yield step;
    if (step.kind !== "split") continue;
    const { node, depth, branches } = step;
    const last = branches.at(lastChild[node]) as Branch;
    pending.push(enter(last, depth), { kind: "last", node, depth, branch: last, isEnd: ends(last) });
    for (const branch of branches.toReversed()) {
      if (branch === last) continue;
      const block = { node, depth, branch, isEnd: ends(branch) };
      pending.push({ kind: "close", ...block }, enter(branch, depth + 1), { kind: "open", ...block });
    }
  }
}

/** For each split, the position of the branch to write last; -1 where they keep their order. */
function chooseLastChildren(nodes: readonly SavedNode[]): Int32Array {
  const nesting = new Int32Array(nodes.length);
  const lastChild = new Int32Array(nodes.length).fill(-1);
  for (let id = nodes.length - 1; id >= 0; id--) {
    const { children, split } = nodes[id];
    if (!children) continue;
    const needs = children.map((child) => nesting[child]).concat(split?.multiway && split.categories ? [0] : []);
    const deepest = largestAt(needs);
    const moves = needs[deepest] >= EASY_NESTING && needs[deepest] > needs[needs.length - 1];
    const last = moves ? deepest : needs.length - 1;
    if (moves) lastChild[id] = deepest;
    nesting[id] = needs.reduce((most, need, at) => Math.max(most, at === last ? need : need + 1), 0);
  }
  return lastChild;
}

/** Each node's place when the tree is read depth first, which is the order in which a shared row is added up. */
export function depthFirstRanks(nodes: readonly SavedNode[]): Int32Array {
  const ranks = new Int32Array(nodes.length);
  for (const [rank, id] of depthFirst(nodes).entries()) ranks[id] = rank;
  return ranks;
}
