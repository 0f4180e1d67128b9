// Keeps some rows from the tree, so that it can be scored as it stands, hand edits and all.
import type { ComponentChildren, VNode } from "preact";
import type { Scene } from "../../../src/drawing/scene";
import type { Edit } from "../../../src/model/format/schema";
import { pathTo } from "../../../src/model/nodes";
import { formatPercent } from "../../../src/model/words";
import { withOption } from "../../../src/protocol/change-option";
import { LinkButton } from "../../controls";
import { ruleToKeep } from "../../detail/edits";
import { baseRecipe, isCurrent, scene, setRecipe, view } from "../../state";

const HELD_SHARE = 0.3;

/** Other rows would move the splits above an edit, and so lose it. These edits keep those splits as they are. */
function pinnedEdits({ nodes, parents }: Scene): Edit[] {
  const isPinned = nodes.map(({ split, stop }) => split?.manual || stop === "manual");
  for (let id = nodes.length - 1; id > 0; id--) isPinned[parents[id]] ||= isPinned[id];
  return nodes.flatMap(({ split }, id): Edit[] => {
    if (!isPinned[id]) return [];
    const path = pathTo(nodes, id, parents);
    return [split ? { path, action: "split", rule: ruleToKeep(split) } : { path, action: "prune" }];
  });
}

function Retrain({ holdout, children }: { holdout?: number; children: ComponentChildren }): VNode | null {
  const [table, tree] = [view.value?.table, scene.value];
  if (!table || !tree) return null;
  const retrain = (): void => {
    if (!isCurrent.value) return;
    setRecipe({ ...withOption(baseRecipe.value, table, "holdout", holdout), edits: pinnedEdits(tree) });
  };
  return <LinkButton onClick={retrain}>{children}</LinkButton>;
}

export function HoldBack(): VNode {
  return <Retrain holdout={HELD_SHARE}>Hold back {formatPercent(HELD_SHARE)} and train again</Retrain>;
}

export function UseAllRows(): VNode {
  return <Retrain>Train on all rows</Retrain>;
}
