// Makes a chosen cut: places every row, those with no value too, and gives each child its span.
import { andThen, type Crew, type Soon } from "../base/crew";
import { largestAt } from "../model/nodes";
import { answer, branchBySurrogates, UNPLACED } from "../model/route";
import { ALL_BRANCHES, type Split, type SplitDetails, type Summary } from "../model/tree";
import { type Cut, type NodeSpan, questionOf, summarizeSpan } from "./cuts";
import { ROW_SHIFT, type Rules } from "./dataset";
import { type Stretch, sizeOf } from "./impurity";
import { levelsAt } from "./levels";
import { partitionColumns, partitionMembers } from "./partition";
import { scatter } from "./scatter";
import { findSurrogates, sideWeights } from "./surrogates";
import { columnRange, type Span } from "./workspace";

export interface Divided {
  split: Split;
  children: NodeSpan[];
}

export interface Dividing {
  rules: Rules;
  crew: Crew;
  /** Every column's index. */
  columns: number[];
  /** Whether a child's search will read its columns' orders. If none will, they need not be rearranged. */
  needsOrders(child: NodeSpan): boolean;
}

export type Piece = Stretch & { branch: number };

/** The span in its column's order, cut where the cut's branch changes. The last piece holds the missing. */
export function piecesOf(
  span: Span,
  { column, lowCount, levels }: Pick<Cut, "column" | "lowCount" | "levels">,
): Piece[] {
  const { entries } = span.space;
  const { from, gapsFrom, to } = columnRange(span, column);
  const gaps = { entries, from: gapsFrom, to, branch: UNPLACED };
  if (!levels) {
    return [
      { entries, from, to: from + lowCount, branch: 0 },
      { entries, from: from + lowCount, to: gapsFrom, branch: 1 },
      gaps,
    ];
  }
  const question = { threshold: Number.NaN, levels };
  const present = levelsAt(span, column, false);
  return [...present.map(({ from, to, code }) => ({ entries, from, to, branch: answer(question, code) })), gaps];
}

function detailsOf({ levels, multiway, gainRatio, splitInformation }: Cut): SplitDetails | undefined {
  return levels || gainRatio !== undefined ? { levels, multiway, gainRatio, splitInformation } : undefined;
}

/** For a branch for each level, and for rows that are shared out. */
function divideByCopying(node: NodeSpan, split: Split, pieces: Piece[], { rules, crew }: Dividing): NodeSpan[] {
  const weights: number[] = [];
  for (const piece of pieces) {
    if (piece.branch >= 0) weights[piece.branch] = (weights[piece.branch] ?? 0) + sizeOf(node.space.weights, piece);
  }
  split.fallback = rules.missing === "fractional" ? ALL_BRANCHES : largestAt(weights);
  const offset = pieces[0].from;
  const branches = new Int32Array(node.end - node.start);
  for (const { from, to, branch } of pieces)
    branches.fill(branch < 0 ? split.fallback : branch, from - offset, to - offset);
  return scatter(node, split.column, branches, weights.length, crew).map((child) => summarizeSpan(child, rules));
}

function markSide({ space: { sides } }: Span, { entries, from, to }: Stretch, branch: number): void {
  const side = branch === UNPLACED ? 0 : 1 - 2 * branch;
  for (let at = from; at < to; at++) sides[entries[at] >> ROW_SHIFT] = side;
}

/** Places the unplaced rows by surrogates, and then with the majority. Returns that majority. */
async function placeBySurrogates(node: NodeSpan, split: Split, unplaced: Piece[], how: Dividing): Promise<number> {
  const { space, start, end } = node;
  const placed = sideWeights(space, { entries: space.entries, from: start, to: end });
  const majority = largestAt(placed);
  const columns = how.columns.filter((column) => column !== split.column);
  const count = how.rules.surrogates;
  const surrogates = count > 0 ? await findSurrogates({ span: node, columns, placed }, count, how.crew) : [];
  if (surrogates.length > 0) split.details = { ...split.details, surrogates };
  for (const { entries, from, to } of unplaced) {
    for (let at = from; at < to; at++) {
      const member = entries[at] >> ROW_SHIFT;
      const branch = branchBySurrogates(surrogates, space.data.inputs, space.rows[member]);
      space.sides[member] = 1 - 2 * (branch === UNPLACED ? majority : branch);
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
function fallbackFor(first: Summary, second: Summary, { missing }: Rules): number {
  if (missing === "fractional") return ALL_BRANCHES;
  return missing === "learned" ? +(second.rows >= first.rows) : +(second.weight > first.weight);
}

/** Once every row has its side. `majority` is where the rows went that nothing placed, if there were any. */
function divideInPlace(
  node: NodeSpan,
  cut: Cut,
  split: Split,
  majority: number | undefined,
  how: Dividing,
): Soon<Divided> {
  const { rules, crew, columns } = how;
  const { space, start, end } = node;
  const middle = end - countSecond(node);
  partitionMembers(node, middle, crew);
  const children = [
    summarizeSpan({ space, start, end: middle }, rules),
    summarizeSpan({ space, start: middle, end }, rules),
  ];
  split.fallback = cut.missingGoesTo ?? fallbackFor(children[0].summary, children[1].summary, rules);
  if (majority !== undefined && majority !== split.fallback)
    split.details = { ...split.details, trainingFallback: majority };
  const divided = { split, children };
  if (!children.some(how.needsOrders)) return divided;
  return andThen(partitionColumns(node, middle, columns, crew), () => divided);
}

export function divide(node: NodeSpan, cut: Cut, how: Dividing): Soon<Divided> {
  const { rules } = how;
  const { column, threshold } = questionOf(node, cut);
  const split: Split = { column, threshold, fallback: 0, details: detailsOf(cut) };
  const pieces = piecesOf(node, cut);
  const unplaced: Piece[] = [];
  for (const piece of pieces) {
    if (piece.branch !== UNPLACED || piece.from === piece.to) continue;
    if (cut.missingGoesTo === undefined) unplaced.push(piece);
    else piece.branch = cut.missingGoesTo;
  }
  if (cut.multiway || (rules.missing === "fractional" && unplaced.length > 0)) {
    return { split, children: divideByCopying(node, split, pieces, how) };
  }
  for (const piece of pieces) markSide(node, piece, piece.branch);
  if (unplaced.length === 0 && rules.surrogates === 0) return divideInPlace(node, cut, split, undefined, how);
  return placeBySurrogates(node, split, unplaced, how).then((majority) =>
    divideInPlace(node, cut, split, unplaced.length > 0 ? majority : undefined, how),
  );
}
