// Ways to split some rows, described in full: every column's best, ranked, or one that the user proposes.
import type { Crew } from "../base/crew";
import { range, sum } from "../base/numbers";
import { observedThresholds } from "../learn/c45";
import { type Cut, type NodeSpan, questionOf, summarizeSpan } from "../learn/cuts";
import { onlyColumn, type Rules } from "../learn/dataset";
import { piecesOf } from "../learn/divide";
import { givenCut, piecesByBranch } from "../learn/given-cut";
import { type Stretch, sizeOf, summarize } from "../learn/impurity";
import { acceptableCuts, bestCuts, meritAt, searchColumn, searchTask } from "../learn/search";
import { acrossColumns, withWorkspace } from "../learn/workspace";
import type { Rule } from "../model/format";
import { RuleReader } from "../model/load";
import { saveGroup, saveRule } from "../model/save";
import { gainBetween, type Summary } from "../model/tree";
import type { Candidate, RankedCandidate, Ranking, Setting } from "../model/views";
import type { Setup } from "./study";

function summarizePieces({ space }: NodeSpan, pieces: Stretch[], { criterion }: Rules): Summary {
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

function describeCut(node: NodeSpan, cut: Cut, { signature, rules }: Setup, threshold: number): Candidate {
  const question = { column: cut.column, levels: cut.levels, threshold };
  const pieces = piecesOf(node, cut);
  const branches = piecesByBranch(pieces, cut.missingGoesTo).map((branch) => summarizePieces(node, branch, rules));
  const placed = pieces.filter(({ from, to, branch }) => from < to && (branch >= 0 || cut.missingGoesTo !== undefined));
  const isWhole = sum(placed.map(({ from, to }) => to - from)) === node.end - node.start;
  const before = isWhole ? node.summary : summarizePieces(node, placed, rules);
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

/** The threshold that the grower would write for a cut that it found. */
function thresholdWriter(node: NodeSpan, { rules, data, trainingRows }: Setup): (cut: Cut) => number {
  const lower = rules.algorithm === "c45" ? observedThresholds(data, trainingRows) : undefined;
  return (cut) => {
    const { column, threshold } = questionOf(node, cut);
    return lower?.(column, threshold) ?? threshold;
  };
}

export function settingOf({ signature, rules }: Setup, summary: Summary): Setting {
  const { target, task, classes } = signature;
  const hasClasses = task === "classification";
  return {
    target,
    task,
    criterion: rules.criterion,
    classes: hasClasses ? classes : undefined,
    node: saveGroup(summary, hasClasses),
  };
}

/** Groups of equally good cuts, best first, each in the order of the columns. The first is the grower's own choice. */
function tiers(cuts: Cut[], node: NodeSpan, rules: Rules): Cut[][] {
  const { of, tolerance } = meritAt(node, rules);
  const chosen = bestCuts(cuts, node, rules);
  const groups = chosen.length > 0 ? [chosen] : [];
  const taken = new Set(chosen);
  for (const cut of cuts.filter((each) => !taken.has(each)).sort((a, b) => of(b) - of(a))) {
    const last = groups[groups.length - 1];
    if (last !== chosen && of(last[0]) - of(cut) <= tolerance) last.push(cut);
    else groups.push([cut]);
  }
  return groups.map((group) => group.sort((a, b) => a.column - b.column));
}

export function rankColumns(setup: Setup, crew: Crew): Promise<Ranking> {
  const { data, sample, rules, signature } = setup;
  return withWorkspace(data, sample, crew, async (whole) => {
    const span = summarizeSpan(whole, rules);
    const cuts = await acrossColumns(searchTask, { span, columns: range(data.inputs.length), rules }, crew);
    const acceptable = new Set(acceptableCuts(cuts, span, rules));
    const passedOver = cuts.filter((cut) => !acceptable.has(cut));
    const thresholdOf = thresholdWriter(span, setup);
    const splits: RankedCandidate[] = [];
    for (const tier of [...tiers([...acceptable], span, rules), ...tiers(passedOver, span, rules)]) {
      const rank = splits.length + 1;
      for (const cut of tier) {
        crew.checkCancelled();
        const belowAverage = rules.algorithm === "c45" && !acceptable.has(cut) ? true : undefined;
        splits.push({ ...describeCut(span, cut, setup, thresholdOf(cut)), belowAverage, rank, tied: tier.length > 1 });
      }
    }
    const splittable = new Set(cuts.map(({ column }) => column));
    const unsplittable = signature.features.filter((_, column) => !splittable.has(column)).map(({ name }) => name);
    return { ...settingOf(setup, span.summary), splits, unsplittable };
  });
}

/** The setup with one column only, which is then column 0. */
export function columnSetup(setup: Setup, column: number): Setup {
  const signature = { ...setup.signature, features: [setup.signature.features[column]] };
  return { ...setup, signature, data: onlyColumn(setup.data, column) };
}

/** With only a column, the rule stands for that column's best split. */
export async function trySplit(whole: Setup, rule: Rule, crew: Crew): Promise<Candidate | null> {
  const column = whole.signature.features.findIndex(({ name }) => name === rule.column);
  if (column < 0) return null;
  const setup = columnSetup(whole, column);
  const { data, sample, rules, signature } = setup;
  const isGiven = rule.categories !== undefined || rule.threshold !== undefined;
  if (isGiven && Boolean(rule.categories) !== data.levelCounts[0] > 0) return null;
  return withWorkspace(data, sample, crew, (span) => {
    const node = summarizeSpan(span, rules);
    const question = new RuleReader(signature.features).read(rule);
    const cut = isGiven ? givenCut(node, question, rules) : searchColumn(node, 0, rules);
    return cut ? describeCut(node, cut, setup, isGiven ? question.threshold : thresholdWriter(node, setup)(cut)) : null;
  });
}
