// Keeps some rows from the tree, so that it can be scored as it stands, hand edits and all.
import type { VNode } from "preact";
import type { Scene } from "../../../src/drawing/scene";
import type { Edit } from "../../../src/model/format/schema";
import { pathTo } from "../../../src/model/nodes";
import { formatPercent } from "../../../src/model/words";
import { withOption } from "../../../src/protocol/change-option";
import { LinkButton } from "../../controls";
import { ruleOf } from "../../detail/edits";
import { baseRecipe, scene, setRecipe, view } from "../../state";

const HELD_SHARE = 0.3;

/** Fewer rows would move the splits above an edit, and so lose it. These edits keep those splits as they are. */
function pinnedEdits({ nodes, parents }: Scene): Edit[] {
  const isPinned = nodes.map(({ split, stop }) => split?.manual || stop === "manual");
  for (let id = nodes.length - 1; id > 0; id--) isPinned[parents[id]] ||= isPinned[id];
  return nodes.flatMap(({ split }, id): Edit[] => {
    if (!isPinned[id]) return [];
    const path = pathTo(nodes, id, parents);
    return [split ? { path, action: "split", rule: ruleOf(split) } : { path, action: "prune" }];
  });
}

export function HoldBack(): VNode | null {
  const [table, tree] = [view.value?.table, scene.value];
  if (!table || !tree) return null;
  const holdBack = (): void =>
    setRecipe({ ...withOption(baseRecipe.value, table, "holdout", HELD_SHARE), edits: pinnedEdits(tree) });
  return <LinkButton onClick={holdBack}>Hold back {formatPercent(HELD_SHARE)} and train again</LinkButton>;
}
