// Where two trees differ. They are walked side by side for as long as they ask about the same columns.

import { listSome } from "../../base/text";
import { criterionOf } from "../../model/algorithms";
import type { SplitChange } from "../../model/checks";
import type { SavedModel, SavedNode, SavedSplit } from "../../model/format/schema";
import { answerOf, treeFacts } from "../../model/headline";
import { leavesBelow, parentsOf, pathTo } from "../../model/nodes";
import { mergedConditions, splitTitle, typeOf } from "../../model/words";

const LEVELS_SHOWN = 6;

/** For each branch of `after`, the branch of `before` that holds most of its levels; undefined for unlike questions. */
function matchBranches(before: SavedSplit, after: SavedSplit): number[] | undefined {
  if (before.column !== after.column || !before.categories !== !after.categories) return undefined;
  if (!before.categories || !after.categories) return [0, 1];
  const branchOf = new Map(
    before.categories.flatMap((levels, branch) => levels.map((level) => [level, branch] as const)),
  );
  if (before.multiway || after.multiway) {
    return before.multiway && after.multiway ? after.categories.map(([level]) => branchOf.get(level) ?? -1) : undefined;
  }
  const agreeing = (flip: number): number =>
    (after.categories ?? []).flatMap((levels, branch) =>
      levels.filter((level) => branchOf.get(level) === (branch ^ flip)),
    ).length;
  return agreeing(1) > agreeing(0) ? [1, 0] : [0, 1];
}

/** Words for what differs between two splits on one column, if anything does. */
function differenceOf(
  before: SavedSplit,
  after: SavedSplit,
  matched: number[],
  title: (split: SavedSplit) => string,
): [string, string] | undefined {
  if (before.threshold !== after.threshold) return [title(before), title(after)];
  const [olds, news] = [before.categories ?? [], after.categories ?? []];
  const places = (lists: string[][], order: number[]): Map<string, number> =>
    new Map(lists.flatMap((levels, branch) => levels.map((level) => [level, order[branch]] as const)));
  const [was, is] = [places(olds, [...olds.keys()]), places(news, matched)];
  const moved = [...new Set([...was.keys(), ...is.keys()])].filter((level) => was.get(level) !== is.get(level));
  if (moved.length === 0) return undefined;
  // Long lists would hide the few levels that changed sides.
  const isShort =
    !after.multiway && Math.max(olds[0].length, news[0].length) <= LEVELS_SHOWN && title(before) !== title(after);
  return isShort
    ? [title(before), title(after)]
    : [title(before), `${after.column}, with ${listSome(moved, LEVELS_SHOWN)} placed otherwise`];
}

/** Where a row with no value goes, as far as that decides anything. */
function gapRoute({ missingGoesTo, otherGoesTo, surrogates = [] }: SavedSplit, order: number[]): string {
  const rules = surrogates.map(({ column, threshold, lowGoesTo, categories }) => [
    column,
    threshold,
    lowGoesTo,
    categories,
  ]);
  return JSON.stringify([
    typeof missingGoesTo === "number" ? order[missingGoesTo] : missingGoesTo,
    order[otherGoesTo ?? -1],
    rules,
  ]);
}

/** The changes, depth first, and how many splits differ only in what they do with a missing value. */
export function splitChanges(older: SavedModel, newer: SavedModel): { changes: SplitChange[]; gapsOnly: number } {
  const parents = parentsOf(newer.nodes);
  const [describeOld, describeNew] = [older, newer].map((model) => {
    const facts = treeFacts(model, criterionOf(model.options, model.task));
    const leaves = leavesBelow(model.nodes);
    return (id: number): string => {
      const node: SavedNode = model.nodes[id];
      if (!node.split) return `predicts ${answerOf(facts, node)}`;
      return `${splitTitle(node.split, typeOf(model.columns, node.split.column), LEVELS_SHOWN)} (${leaves[id]} leaves)`;
    };
  });
  const title = (split: SavedSplit): string => splitTitle(split, typeOf(newer.columns, split.column), LEVELS_SHOWN);
  const changes: SplitChange[] = [];
  let gapsOnly = 0;
  const pending = [[0, 0]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [old, node] = pair;
    const [was, is] = [older.nodes[old], newer.nodes[node]];
    const note = (kind: SplitChange["kind"], [before, after] = [describeOld(old), describeNew(node)]): void => {
      const rule = mergedConditions(pathTo(newer.nodes, node, parents), newer.columns).join(" and ") || "all rows";
      changes.push({ kind, node, rule, before, after, rows: is.rows });
    };
    const matched = was.split && is.split && matchBranches(was.split, is.split);
    if (!was.split || !is.split || !matched) {
      if (was.split || is.split) note(was.split ? (is.split ? "replaced" : "removed") : "added");
      else if (describeOld(old) !== describeNew(node)) note("answer");
      continue;
    }
    const difference = differenceOf(was.split, is.split, matched, title);
    if (difference) note("moved", difference);
    else gapsOnly += +(gapRoute(was.split, [...(was.children ?? []).keys()]) !== gapRoute(is.split, matched));
    const pairs = matched.flatMap((from, branch) =>
      from < 0 ? [] : [[was.children?.[from] ?? 0, is.children?.[branch] ?? 0]],
    );
    for (const next of pairs.reverse()) pending.push(next);
  }
  return { changes, gapsOnly };
}
