// A split that the user chose, measured as the search measures its own.
import type { Question } from "../model/tree";
import { gainRatio, thresholdCharge } from "./c45";
import { type Cut, lowCountOf, type NodeSpan, toleranceAt } from "./cuts";
import type { Rules } from "./dataset";
import { type Piece, piecesOf } from "./divide";
import { sizeOf } from "./impurity";
import { costOf } from "./levels";
import { searchColumn } from "./search";
import { thresholdScans } from "./thresholds";

/** The pieces of each branch. Unplaced ones join `missingGoesTo`, if there is one. */
export function piecesByBranch(pieces: Piece[], missingGoesTo?: number): Piece[][] {
  const branches: Piece[][] = [[], []];
  for (const piece of pieces) {
    const branch = piece.branch < 0 ? missingGoesTo : piece.branch;
    if (branch === undefined || piece.from === piece.to) continue;
    while (branches.length <= branch) branches.push([]);
    branches[branch].push(piece);
  }
  return branches;
}

/** Undefined when it leaves a side empty. The limits on size do not bind it. */
export function givenCut(node: NodeSpan, question: Question, rules: Rules): Cut | undefined {
  const { column, threshold, levels } = question;
  // A branch for each level leaves nothing to choose.
  if (levels && (rules.algorithm !== "cart" || levels.branches.some((branch) => branch > 1))) {
    return searchColumn(node, column, { ...rules, minLeaf: 1e-3 });
  }
  const lowCount = lowCountOf(node, column, threshold);
  const pieces = piecesOf(node, { column, lowCount, levels });
  const hasGaps = pieces.some(({ from, to, branch }) => branch < 0 && from < to);
  const sides =
    threshold === Number.POSITIVE_INFINITY ? [1] : hasGaps && rules.missing === "learned" ? [1, 0] : [undefined];
  let best: Cut | undefined;
  for (const missingGoesTo of sides) {
    const branches = piecesByBranch(pieces, missingGoesTo);
    if (branches.some((branch) => branch.length === 0)) continue;
    const charge = rules.algorithm === "c45" ? thresholdCharge(thresholdScans(node, column, rules)[0].scan) : 0;
    const uncut = costOf(node, branches.flat(), rules) - charge;
    const improvement = branches.reduce((rest, branch) => rest - costOf(node, branch, rules), uncut);
    if (best && improvement <= best.improvement + toleranceAt(node, rules)) continue;
    best = { column, improvement, lowCount, threshold, levels, missingGoesTo };
    if (rules.algorithm !== "c45") continue;
    const weights = branches.map((branch) =>
      branch.reduce((total, piece) => total + sizeOf(node.space.weights, piece), 0),
    );
    const { weight } = node.summary;
    best = { ...best, penalty: charge / weight, ...gainRatio(improvement, weights, weight) };
  }
  return best;
}
