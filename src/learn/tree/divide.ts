// Makes a chosen cut: places every row, those with no value too, and gives each child its span.
import { andThen, type Executor, type MaybePromise } from "../../base/executor";
import { largestAt } from "../../base/numbers";
import { answer, branchBySurrogates, UNPLACED } from "../../model/route";
import { ALL_BRANCHES, type Split, type SplitDetails, type Summary } from "../../model/tree";
import { type EntryRange, sizeOf } from "../criteria/criterion";
import { MISSING, ROW_SHIFT, type TreeParams } from "../data/dataset";
import { type Cut, type NodeSpan, questionOf, summarizeSpan } from "../split/cuts";
import { levelsAt } from "../split/levels";
import { findSurrogates, sideWeights } from "../split/surrogates";
import { partitionColumns, partitionInstances } from "../workspace/partition";
import { isWorthRenumbering, renumber } from "../workspace/renumber";
import { scatter } from "../workspace/scatter";
import { columnRange, type Span } from "../workspace/workspace";

export interface Divided {
  split: Split;
  children: NodeSpan[];
}

export interface DivideContext {
  params: TreeParams;
  executor: Executor;
  /** Every column's index. */
  columns: number[];
  /** Whether a child's search will read its columns' orders. If none will, they need not be rearranged. */
  needsOrders(child: NodeSpan): boolean;
  /** Whether the workspace's sample is `renumberable`. */
  mayRenumber?: boolean;
}

export type Piece = EntryRange & { branch: number };

/** The span in its column's order, cut where the cut's branch changes. The last piece holds the missing. */
export function piecesOf(
  span: Span,
  { column, leftCount, levels }: Pick<Cut, "column" | "leftCount" | "levels">,
): Piece[] {
  const { entries } = span.space;
  const { from, gapsFrom, to } = columnRange(span, column);
  const gaps = { entries, from: gapsFrom, to, branch: UNPLACED };
  if (!levels) {
    return [
      { entries, from, to: from + leftCount, branch: 0 },
      { entries, from: from + leftCount, to: gapsFrom, branch: 1 },
      gaps,
    ];
  }
  const question = { threshold: NaN, levels };
  const present = levelsAt(span, column, false);
  return [...present.map(({ from, to, code }) => ({ entries, from, to, branch: answer(question, code) })), gaps];
}

function detailsOf({ levels, multiway, gainRatio, splitInformation }: Cut): SplitDetails | undefined {
  return levels || gainRatio !== undefined ? { levels, multiway, gainRatio, splitInformation } : undefined;
}

/** Copies the children into a new workspace, as multiway splits and shared-out rows need. */
function divideByCopying(
  node: NodeSpan,
  split: Split,
  pieces: Piece[],
  { params, executor }: DivideContext,
): NodeSpan[] {
  const weights: number[] = [];
  for (const piece of pieces) {
    if (piece.branch >= 0) weights[piece.branch] = (weights[piece.branch] ?? 0) + sizeOf(node.space.weights, piece);
  }
  split.fallback = params.missing === "fractional" ? ALL_BRANCHES : largestAt(weights);
  const offset = pieces[0].from;
  const branches = new Int32Array(node.end - node.start);
  for (const { from, to, branch } of pieces)
    branches.fill(branch < 0 ? split.fallback : branch, from - offset, to - offset);
  return scatter(node, split.column, branches, weights.length, executor).map((child) => summarizeSpan(child, params));
}

function markSide({ space: { sides } }: Span, { entries, from, to }: EntryRange, branch: number): void {
  const side = branch === UNPLACED ? 0 : 1 - 2 * branch;
  for (let at = from; at < to; at++) sides[entries[at] >> ROW_SHIFT] = side;
}

/** Places the unplaced rows by surrogates, and then with the majority. Returns that majority. */
async function placeBySurrogates(node: NodeSpan, split: Split, unplaced: Piece[], how: DivideContext): Promise<number> {
  const { space, start, end } = node;
  const placed = sideWeights(space, { entries: space.entries, from: start, to: end });
  const majority = largestAt(placed);
  const columns = how.columns.filter((column) => column !== split.column);
  const count = how.params.surrogates;
  const surrogates = count > 0 ? await findSurrogates({ span: node, columns, placed }, count, how.executor) : [];
  if (surrogates.length > 0) split.details = { ...split.details, surrogates };
  for (const { entries, from, to } of unplaced) {
    for (let at = from; at < to; at++) {
      const instance = entries[at] >> ROW_SHIFT;
      const branch = branchBySurrogates(surrogates, space.data.inputs, space.rows[instance]);
      space.sides[instance] = 1 - 2 * (branch === UNPLACED ? majority : branch);
    }
  }
  return majority;
}

function countSecond({ space: { entries, sides }, start, end }: Span): number {
  let second = 0;
  for (let at = start; at < end; at++) second += sides[entries[at] >> ROW_SHIFT] >>> 31;
  return second;
}

/** Where a row that nothing else places will go: to the larger child, on a tie as scikit-learn or as rpart has it. */
function fallbackFor(first: Summary, second: Summary, { missing }: TreeParams): number {
  if (missing === "fractional") return ALL_BRANCHES;
  return missing === "learned" ? +(second.rows >= first.rows) : +(second.weight > first.weight);
}

/** Partitions a node whose rows all have a side. `majority` is where any rows went that nothing placed. */
function divideInPlace(
  node: NodeSpan,
  cut: Cut,
  split: Split,
  majority: number | undefined,
  how: DivideContext,
): MaybePromise<Divided> {
  const { params, executor, columns } = how;
  const { space, start, end } = node;
  const middle = end - countSecond(node);
  const renumbers = how.mayRenumber && isWorthRenumbering(node);
  partitionInstances(node, middle, executor);
  const children = [
    summarizeSpan({ space, start, end: middle }, params),
    summarizeSpan({ space, start: middle, end }, params),
  ];
  split.fallback = cut.missingGoesTo ?? fallbackFor(children[0].summary, children[1].summary, params);
  if (majority !== undefined && majority !== split.fallback)
    split.details = { ...split.details, trainingFallback: majority };
  const divided = { split, children };
  if (!children.some(how.needsOrders)) return divided;
  return andThen(partitionColumns(node, middle, columns, executor), () => {
    if (renumbers && space.kernel) renumber(node, middle, space.kernel, executor);
    return divided;
  });
}

export function divide(node: NodeSpan, cut: Cut, how: DivideContext): MaybePromise<Divided> {
  const { params } = how;
  const { column, threshold } = questionOf(node, cut);
  const split: Split = { column, threshold, fallback: 0, details: detailsOf(cut) };
  const pieces = piecesOf(node, cut);
  const unplaced: Piece[] = [];
  for (const piece of pieces) {
    if (piece.branch !== UNPLACED || piece.from === piece.to) continue;
    if (cut.missingGoesTo === undefined) unplaced.push(piece);
    else piece.branch = cut.missingGoesTo;
  }
  if (cut.multiway || (params.missing === "fractional" && unplaced.length > 0)) {
    return { split, children: divideByCopying(node, split, pieces, how) };
  }
  for (const piece of pieces) markSide(node, piece, piece.branch);
  const order = node.space.data.orders[column];
  const wantsSurrogates = params.surrogates > 0 && (!params.surrogatesOnlyForGaps || order[order.length - 1] & MISSING);
  if (unplaced.length === 0 && !wantsSurrogates) return divideInPlace(node, cut, split, undefined, how);
  return placeBySurrogates(node, split, unplaced, how).then((majority) =>
    divideInPlace(node, cut, split, unplaced.length > 0 ? majority : undefined, how),
  );
}
