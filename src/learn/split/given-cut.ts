// A split that the user chose, measured as the search measures its own.
import type { Question } from "../../model/tree";
import { sizeOf } from "../criteria/criterion";
import type { TreeParams } from "../data/dataset";
import { type Piece, piecesOf } from "../tree/divide";
import { gainRatio, thresholdCharge } from "./c45";
import { type Cut, leftCountOf, type NodeSpan, toleranceAt } from "./cuts";
import { costOf } from "./levels";
import { searchColumn } from "./splitter";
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

/** The cut that a question makes; undefined when it leaves a side empty. The limits on size do not bind it. */
export function givenCut(node: NodeSpan, question: Question, params: TreeParams): Cut | undefined {
  const { column, threshold, levels } = question;
  // A branch for each level leaves nothing to choose.
  if (levels && (params.algorithm.multiway || levels.branches.some((branch) => branch > 1))) {
    return searchColumn(node, column, { ...params, minLeaf: 1e-3 });
  }
  const leftCount = leftCountOf(node, column, threshold);
  const pieces = piecesOf(node, { column, leftCount, levels });
  const hasGaps = pieces.some(({ from, to, branch }) => branch < 0 && from < to);
  const sides = threshold === Infinity ? [1] : hasGaps && params.missing === "learned" ? [1, 0] : [undefined];
  let best: Cut | undefined;
  for (const missingGoesTo of sides) {
    const branches = piecesByBranch(pieces, missingGoesTo);
    if (branches.some((branch) => branch.length === 0)) continue;
    const charge = params.algorithm.usesGainRatio ? thresholdCharge(thresholdScans(node, column, params)[0].scan) : 0;
    const uncut = costOf(node, branches.flat(), params) - charge;
    const improvement = branches.reduce((rest, branch) => rest - costOf(node, branch, params), uncut);
    if (best && improvement <= best.improvement + toleranceAt(node, params)) continue;
    best = { column, improvement, leftCount, threshold, levels, missingGoesTo };
    if (!params.algorithm.usesGainRatio) continue;
    const weights = branches.map((branch) =>
      branch.reduce((total, piece) => total + sizeOf(node.space.weights, piece), 0),
    );
    const { weight } = node.summary;
    best = { ...best, penalty: charge / weight, ...gainRatio(improvement, weights, weight) };
  }
  return best;
}
