// A node on a given table: the rows that reach it, their impurity, and what its split gains there.
import type { VNode } from "preact";
import { countOf, formatCount } from "../../src/base/text";
import type { Scene } from "../../src/drawing/scene";
import type { GivenView } from "../../src/model/views";
import { formatMeasure } from "../../src/model/words";
import { Mix } from "../detail/node-facts";
import { WorkedGain } from "../detail/worked-gain";
import { Section } from "../parts";

/** `scene` has the table's figures. */
export function NodeOnTable({
  given: { table, tree, target },
  scene,
  id,
}: {
  given: GivenView;
  scene: Scene;
  id: number;
}): VNode {
  const { rows, scored } = tree.nodes[id];
  const { split } = scene.nodes[id];
  const unscored = rows - (scored?.rows ?? 0);
  return (
    <Section title={`On ${table.name}`} note={`${formatCount(rows)} of ${countOf(tree.nodes[0].rows, "row")}`}>
      <div class="stack node-facts on-table">
        {scored && <Mix key={id} scene={scene} id={id} />}
        {scored && split && <WorkedGain scene={scene} id={id} split={split} />}
        {scored && !split && (
          <p>
            {scene.criterion} <b>{formatMeasure(scored.impurity)}</b>
          </p>
        )}
        {rows === 0 && <p class="note">No row of this table comes here.</p>}
        {unscored > 0 && (
          <p class="note">
            {target === undefined
              ? "Without a target there is no impurity or gain."
              : `That leaves out ${countOf(unscored, "row")} with no known ${target}.`}
          </p>
        )}
      </div>
    </Section>
  );
}
