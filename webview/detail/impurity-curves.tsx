// A node and its children on the curves of impurity against class share.
import { maxIndex, sum } from "d3-array";
import type { VNode } from "preact";
import { ImpurityChart } from "../../src/drawing/learning-charts";
import type { Scene } from "../../src/drawing/scene";
import type { SavedNode } from "../../src/model/format/schema";
import { sizeOf, weightOf } from "../../src/model/nodes";
import { Sized } from "../parts";

function shareOf({ counts = [] }: SavedNode, index: number): number {
  return counts[index] / (sum(counts) || 1);
}

/** The curves are those of two classes, so of more it sets the one that the split moves most against the rest. */
export function ImpurityCurves({ scene, id, isSplit }: { scene: Scene; id: number; isSplit: boolean }): VNode {
  const node = scene.nodes[id];
  const children = (node.children ?? []).map((child) => scene.nodes[child]).filter((child) => sizeOf(child) > 0);
  const index = maxIndex(scene.classes, (_, at) =>
    children.length
      ? sum(children, (child) => weightOf(child) * (shareOf(child, at) - shareOf(node, at)) ** 2)
      : shareOf(node, at),
  );
  const placed = isSplit ? children.map((child) => ({ share: shareOf(child, index), weight: weightOf(child) })) : [];
  const hasMany = (node.counts ?? []).filter((count) => count > 0).length > 2;
  return (
    <div>
      <Sized max={360}>
        {(width) => (
          <ImpurityChart
            width={width}
            height={150}
            criterion={scene.criterion}
            name={scene.classes[index]}
            node={shareOf(node, index)}
            branches={placed}
          />
        )}
      </Sized>
      <p class="note chart-key">
        ● node{placed.length > 0 && " ○ children"}
        {hasMany && " · other classes as one"}
      </p>
    </div>
  );
}
