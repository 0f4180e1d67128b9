// A model below a cell: a line about it, a way through an ensemble's trees, and the tree on show.
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../../src/base/text";
import { Picture } from "../../src/drawing/chart";
import { Legend, layOutLegend } from "../../src/drawing/marks";
import type { Scene } from "../../src/drawing/scene";
import { KEY_HEIGHT, ShadingKey, shadingKeyText } from "../../src/drawing/shading-key";
import { countLeaves, treeDepth } from "../../src/model/nodes";
import type { DrawReply, InlineTree } from "../../src/protocol/notebook";
import { sceneOfView } from "../tree/view-scene";
import { useSize } from "../use-size";
import { InlineDiagram } from "./inline-diagram";

/** What one output may ask of the editor. */
export interface Editor {
  draw(member: number): Promise<DrawReply>;
  open(): void;
}

function summaryOf({ model, ensemble, isPreview }: InlineTree): string {
  if (isPreview) return `Only the top of ${ensemble ? "the first trees" : "the tree"} is stored in this notebook`;
  if (ensemble) return countOf(ensemble.members.length, "tree");
  return `${countOf(countLeaves(model.nodes), "leaf", "leaves")}, depth ${treeDepth(model.nodes)}`;
}

function Stepper({
  members,
  member,
  onStep,
}: NonNullable<InlineTree["ensemble"]> & { onStep(to: number): void }): VNode {
  const step = (label: string, sign: string, by: number): VNode => (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      onClick={() => onStep((member + by + members.length) % members.length)}
    >
      {sign}
    </button>
  );
  return (
    <span class="steps">
      {step("Previous tree", "‹", -1)}
      {step("Next tree", "›", 1)}
      <span role="status">{members[member].label}</span>
    </span>
  );
}

function Key({ scene, width }: { scene: Scene; width: number }): VNode {
  const { classes, shading } = scene;
  const top = layOutLegend(classes, width).height;
  const text = shadingKeyText(scene, width);
  return (
    <Picture
      width={width}
      height={top + (text ? KEY_HEIGHT : 0)}
      label={`Colours: ${classes.join(", ") || text?.name}`}
    >
      <Legend classes={classes} x={0} y={0} width={width} />
      {shading && text && (
        <g transform={`translate(0 ${top})`}>
          <ShadingKey shading={shading} text={text} />
        </g>
      )}
    </Picture>
  );
}

export function InlineModel({ editor }: { editor: Editor }): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  const { width } = useSize(element);
  const [member, setMember] = useState(0);
  const [reply, setReply] = useState<DrawReply | undefined>(undefined);
  useEffect(() => {
    editor.draw(member).then((next) => setReply((last) => (last && last.id > next.id ? last : next)));
  }, [editor, member]);
  const tree = reply && "tree" in reply ? reply.tree : undefined;
  const scene = useMemo(() => tree && sceneOfView(tree), [tree]);

  return (
    <div class="inline-model" ref={element}>
      <div class="row">
        {!reply && <span class="muted">Reading the model…</span>}
        {reply && "failure" in reply && <span role="alert">{reply.failure}</span>}
        {tree && (
          <>
            <b class="ellipsis">{tree.name.replace(/(\.tree)?\.\w+$/, "")}</b>
            <span class="muted">{summaryOf(tree)}</span>
            {tree.ensemble && <Stepper {...tree.ensemble} onStep={setMember} />}
          </>
        )}
        <span class="spacer" />
        <button type="button" class="link-button" onClick={editor.open}>
          Open in panel
        </button>
      </div>
      {scene && width > 0 && (
        <>
          <Key scene={scene} width={width} />
          <InlineDiagram key={reply?.id} scene={scene} width={width} />
        </>
      )}
    </div>
  );
}
