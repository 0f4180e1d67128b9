// The split that a node's detail is about: the node's own, or another that the user is trying.
import { useState } from "preact/hooks";
import type { Scene } from "../../src/drawing/scene";
import type { Rule } from "../../src/model/format/schema";
import type { Candidate, Ranking } from "../../src/model/views";
import { type Query, useQuery } from "../use-query";
import { isSameRule, ruleOf } from "./edits";

export interface Trial {
  ranking: Query<Ranking>;
  /** Absent while the ranking is on its way, and where nothing can be split. */
  rule?: Rule & { multiway?: boolean };
  /** The user chose it, and it is not the node's own. */
  isTried: boolean;
  /** The rule's numbers, or while they are on their way, the previous rule's. Null if it leaves a side empty. */
  candidate?: Candidate | null;
  isPending: boolean;
  failure?: string;
  /** The node's own split, as the search scores it. */
  own?: Candidate;
  tryRule(rule: Rule | undefined): void;
  /** Tries the column's best split. */
  tryColumn(column: string): void;
}

export function useTrial(scene: Scene, node: number, hasTable: boolean): Trial {
  const { split } = scene.nodes[node];
  const ranking = useQuery("rankColumns", hasTable ? { node } : null);
  const [chosen, setChosen] = useState<{ scene: Scene; node: number; rule?: Rule }>();
  const tried = chosen?.scene === scene && chosen.node === node ? chosen.rule : undefined;
  const splits = ranking.data?.splits;
  const ranked = (rule: Rule | undefined): Candidate | undefined => splits?.find((other) => isSameRule(other, rule));

  const isTried = tried !== undefined && !isSameRule(tried, split);
  const rule = isTried ? tried : (split ?? splits?.[0]);
  const ownQuery = useQuery("trySplit", split && splits && !ranked(split) ? { node, rule: ruleOf(split) } : null);
  const own = ranked(split) ?? ownQuery.data ?? undefined;
  const known = isTried || !split ? ranked(rule) : own;
  // Asked even when the ranking has the answer, so that a drag always has a previous answer to show.
  const query = useQuery("trySplit", isTried ? { node, rule: ruleOf(tried) } : null);
  const tryRule = (next: Rule | undefined): void => setChosen({ scene, node, rule: next });
  return {
    ranking,
    rule,
    isTried,
    candidate: known ?? query.latest,
    isPending: !known && query.loading,
    failure: known ? undefined : query.failure?.message,
    own,
    tryRule,
    tryColumn: (column) => tryRule(splits?.find((other) => other.column === column)),
  };
}
