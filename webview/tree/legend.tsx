// What the tree's colours mean: the classes, and the shading where there is room for it.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Picture } from "../../src/drawing/chart";
import type { Scene } from "../../src/drawing/scene";
import { KEY_HEIGHT, ShadingKey, shadingKeyText } from "../../src/drawing/shading-key";
import { textWidth } from "../../src/drawing/text";
import { predictedClass } from "../../src/model/headline";
import { ClassLegend } from "../parts";
import { useSize } from "../use-size";

/** A class's swatch, and the gap after its name. */
const CLASS_ROOM = 28;

export function TreeLegend({ scene }: { scene: Scene }): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const { classes, shading } = scene;
  const predicted = useMemo(
    () => new Set(scene.nodes.flatMap((node) => (node.counts && !node.children ? predictedClass(scene, node) : []))),
    [scene],
  );
  const room = useSize(element).width - textWidth(classes.join(""), 12) - classes.length * CLASS_ROOM;
  // The nodes give their rates, so beside the classes the key is the part that can be spared.
  const key = shadingKeyText(scene, classes.length ? Infinity : room);
  return (
    <div class="tree-legend" ref={element}>
      {classes.length > 0 && <ClassLegend classes={classes} lead={predicted} />}
      {shading && key && key.width <= room + 1 && (
        <Picture
          width={key.width + 2}
          height={KEY_HEIGHT}
          label={`Shaded by ${key.name}, from ${key.low} to ${key.high}`}
        >
          <ShadingKey shading={shading} text={key} />
        </Picture>
      )}
    </div>
  );
}
