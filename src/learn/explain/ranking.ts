// Ways to split some rows, described in full: every column's best, ranked, or one that the user proposes.
import type { Executor } from "../../base/executor";
import { range, sum } from "../../base/numbers";
import { RuleReader } from "../../model/format/load";
import { saveGroup, saveRule } from "../../model/format/save";
import type { Rule } from "../../model/format/schema";
import { gainBetween, type Summary } from "../../model/tree";
import type { Candidate, NodeContext, RankedCandidate, Ranking } from "../../model/views";
import { type EntryRange, sizeOf, summarize } from "../criteria/criterion";
import { onlyColumn, type TreeParams } from "../data/dataset";
import { THIN_LEVEL_ROWS } from "../defaults";
import { observedThresholds } from "../split/c45";
import { type Cut, type NodeSpan, questionOf, summarizeSpan } from "../split/cuts";
import { givenCut, piecesByBranch } from "../split/given-cut";
import { levelsAt } from "../split/levels";
import { acceptableCuts, bestCuts, meritAt, searchColumn, searchJob } from "../split/splitter";
import { searchSubsets } from "../split/subsets";
import { FEW_LEVELS } from "../split/thin-levels";
import { piecesOf } from "../tree/divide";
import { acrossColumns, withWorkspace } from "../workspace/workspace";
import type { SearchInput } from "./search-input";

/** Thin levels are mentioned when keeping them apart multiplies the gain by this much. */
const CHANCE_FACTOR = 1.5;

function summarizePieces({ space }: NodeSpan, pieces: EntryRange[], { criterion }: TreeParams): Summary {
  if (pieces.every(({ from }, at) => at === 0 || from === pieces[at - 1].to)) {
    return summarize(space, { ...pieces[0], to: pieces[pieces.length - 1].to }, criterion);
  }
  const entries = new Int32Array(sum(pieces.map(({ from, to }) => to - from)));
  let to = 0;
  for (const piece of pieces) {
    entries.set(piece.entries.subarray(piece.from, piece.to), to);
    to += piece.to - piece.from;
  }
  return summarize(space, { entries, from: 0, to }, criterion);
}

function describeCut(node: NodeSpan, cut: Cut, { signature, params }: SearchInput, threshold: number): Candidate {
  const question = { column: cut.column, levels: cut.levels, threshold };
  const pieces = piecesOf(node, cut);
  const branches = piecesByBranch(pieces, cut.missingGoesTo).map((branch) => summarizePieces(node, branch, params));
  const placed = pieces.filter(({ from, to, branch }) => from < to && (branch >= 0 || cut.missingGoesTo !== undefined));
  const isWhole = sum(placed.map(({ from, to }) => to - from)) === node.end - node.start;
  const before = isWhole ? node.summary : summarizePieces(node, placed, params);
  const after = sum(branches.map(({ weight, impurity }) => (weight / before.weight) * impurity));
  const presentShare = before.weight / node.summary.weight;
  const hasClasses = signature.task === "classification";
  const { multiway, missingGoesTo, penalty, gainRatio, splitInformation } = cut;
  return {
    ...saveRule(question, signature.features, branches.length),
    type: signature.features[cut.column].type,
    gain: gainBetween(before.impurity, after) * presentShare - (penalty ?? 0),
    before: saveGroup(before, hasClasses),
    branches: branches.map((branch) => saveGroup(branch, hasClasses)),
    after,
    presentShare,
    missingRows: sizeOf(node.space.shares, pieces[pieces.length - 1]),
    ...{ multiway, missingGoesTo, penalty, gainRatio, splitInformation },
  };
}

/** The threshold that the builder would write for a cut that it found. */
function thresholdWriter(node: NodeSpan, { params, data, trainingRows }: SearchInput): (cut: Cut) => number {
  const lower = params.algorithm.observesThresholds ? observedThresholds(data, trainingRows) : undefined;
  return (cut) => {
    const { column, threshold } = questionOf(node, cut);
    return lower?.(column, threshold) ?? threshold;
  };
}

function nodeContextOf({ signature, params }: SearchInput, summary: Summary): NodeContext {
  const { target, task, classes } = signature;
  const hasClasses = task === "classification";
  return {
    target,
    task,
    criterion: params.criterion,
    classes: hasClasses ? classes : undefined,
    node: saveGroup(summary, hasClasses),
  };
}

/** Groups of equally good cuts, best first, each in the order of the columns. The first is the builder's own choice. */
function tiers(cuts: Cut[], node: NodeSpan, params: TreeParams): Cut[][] {
  const { of, tolerance } = meritAt(node, params);
  const chosen = bestCuts(cuts, node, params);
  const groups = chosen.length > 0 ? [chosen] : [];
  const taken = new Set(chosen);
  for (const cut of cuts.filter((each) => !taken.has(each)).sort((a, b) => of(b) - of(a))) {
    const last = groups[groups.length - 1];
    if (last !== chosen && of(last[0]) - of(cut) <= tolerance) last.push(cut);
    else groups.push([cut]);
  }
  return groups.map((group) => group.sort((a, b) => a.column - b.column));
}

/** What a category would gain with its thin levels apart and pooled, where the two differ much. */
function thinLevelsOf(node: NodeSpan, cut: Cut, params: TreeParams): Candidate["thinLevels"] {
  if (!cut.levels || node.space.data.levelCounts[cut.column] <= FEW_LEVELS) return undefined;
  const minLevel = params.minLevel || THIN_LEVEL_ROWS;
  const count = levelsAt(node, cut.column, false).filter(({ from, to }) => to - from < minLevel).length;
  if (count <= FEW_LEVELS) return undefined;
  const [gainApart, gainPooled] = [0, minLevel].map(
    (least) =>
      (searchSubsets(node, cut.column, { ...params, minLevel: least })?.improvement ?? 0) / node.summary.weight,
  );
  return gainApart > CHANCE_FACTOR * gainPooled
    ? { count, gainApart, gainPooled, arePooled: params.minLevel > 0 }
    : undefined;
}

export function rankColumns(input: SearchInput, executor: Executor): Promise<Ranking> {
  const { data, sample, params, signature } = input;
  return withWorkspace(data, sample, executor, async (whole) => {
    const span = summarizeSpan(whole, params);
    const cuts = await acrossColumns(searchJob, { span, columns: range(data.inputs.length), params }, executor);
    const acceptable = new Set(acceptableCuts(cuts, span, params));
    const passedOver = cuts.filter((cut) => !acceptable.has(cut));
    const thresholdOf = thresholdWriter(span, input);
    const splits: RankedCandidate[] = [];
    for (const tier of [...tiers([...acceptable], span, params), ...tiers(passedOver, span, params)]) {
      const rank = splits.length + 1;
      for (const cut of tier) {
        executor.checkCancelled();
        const belowAverage = params.algorithm.usesGainRatio && !acceptable.has(cut) ? true : undefined;
        splits.push({
          ...describeCut(span, cut, input, thresholdOf(cut)),
          belowAverage,
          thinLevels: thinLevelsOf(span, cut, params),
          rank,
          tied: tier.length > 1,
        });
      }
    }
    const splittable = new Set(cuts.map(({ column }) => column));
    const unsplittable = signature.features.filter((_, column) => !splittable.has(column)).map(({ name }) => name);
    return { ...nodeContextOf(input, span.summary), splits, unsplittable };
  });
}

/** The input with one column only, which is then column 0. */
export function withOnlyColumn(input: SearchInput, column: number): SearchInput {
  const signature = { ...input.signature, features: [input.signature.features[column]] };
  return { ...input, signature, data: onlyColumn(input.data, column) };
}

/** Measures a proposed split. A rule with only a column stands for that column's best split. */
export async function trySplit(whole: SearchInput, rule: Rule, executor: Executor): Promise<Candidate | null> {
  const column = whole.signature.features.findIndex(({ name }) => name === rule.column);
  if (column < 0) return null;
  const input = withOnlyColumn(whole, column);
  const { data, sample, params, signature } = input;
  const isGiven = rule.categories !== undefined || rule.threshold !== undefined;
  if (isGiven && Boolean(rule.categories) !== data.levelCounts[0] > 0) return null;
  return withWorkspace(data, sample, executor, (span) => {
    const node = summarizeSpan(span, params);
    const question = new RuleReader(signature.features).read(rule);
    const cut = isGiven ? givenCut(node, question, params) : searchColumn(node, 0, params);
    return cut ? describeCut(node, cut, input, isGiven ? question.threshold : thresholdWriter(node, input)(cut)) : null;
  });
}
