// Where the rows are: a scatter of two columns over the tree's regions, and the selected leaf's rule and rows.
import type { VNode } from "preact";
import { countOf, formatCount } from "../../../src/base/text";
import { mixOf, type Scene } from "../../../src/drawing/node-text";
import { traitsOf } from "../../../src/model/ensembles";
import { answerOf, predictedClass, sizeText } from "../../../src/model/headline";
import type { Regions, TreeView } from "../../../src/model/views";
import { withOption } from "../../../src/protocol/change-option";
import { LinkButton } from "../../controls";
import { Rule } from "../../detail/node-facts";
import { Answer, ClassName, Message, Sized } from "../../parts";
import { baseRecipe, scene, selected, setRecipe, tab, view } from "../../state";
import { inspect } from "../../tree/tree-state";
import { useQuery } from "../../use-query";
import { NodeRows } from "../rows/node-rows";
import { AxisPickers, type Plane, planeOf } from "./axes";
import { RegionPicker } from "./region-picker";
import { RegionsChart, RegionsLegend, regionsFrame, SliceNote } from "./regions-chart";

function Selection({ id, scene }: { id: number; scene: Scene }): VNode {
  const node = scene.nodes[id];
  const prediction = answerOf(scene, node);
  const show = (): void => {
    tab.value = "tree";
    inspect(id);
  };
  return (
    <div class="selection" aria-live="polite">
      <p class="row">
        <b class="phrase">
          {node.children ? "Branch" : "Leaf"} predicting{" "}
          {node.counts ? <ClassName index={predictedClass(scene, node)} name={prediction} /> : prediction}
        </b>{" "}
        <span class="muted">
          {sizeText(node)}
          {node.counts && ` · ${mixOf(node, scene)}`}
        </span>
        <span class="spacer" /> <LinkButton onClick={show}>Show in the tree</LinkButton>
      </p>
      <Rule scene={scene} id={id} />
    </div>
  );
}

/** An ensemble's regions are the cells of a grid. */
function hasLeaves({ boxes }: Regions): boolean {
  return boxes[0]?.node !== undefined;
}

interface PlotProps {
  regions: Regions;
  view: TreeView;
  scene: Scene;
  /** False while these are still the regions of the question before, whose leaves may be another tree's. */
  isCurrent: boolean;
}

function Plot({ regions, view: { model, ensemble, table, given }, scene, isCurrent }: PlotProps): VNode {
  const rows = table?.rows ?? given?.tree.nodes[0].rows ?? 0;
  const name = !hasLeaves(regions) ? "ensemble" : ensemble ? "tree on show" : "tree";
  return (
    <>
      <Sized max={760}>
        {(width) => {
          const frame = regionsFrame(regions, width, Math.round(Math.min(440, width * 0.72)));
          return (
            <RegionsChart name={`the ${name}`} regions={regions} frame={frame} classes={model.classes}>
              {isCurrent && hasLeaves(regions) && <RegionPicker regions={regions} frame={frame} scene={scene} />}
            </RegionsChart>
          );
        }}
      </Sized>
      <div class="row">
        <RegionsLegend regions={regions} classes={model.classes} target={model.target} />
        <span class="spacer" />
        {regions.points.length < rows && (
          <span class="note">
            {formatCount(regions.points.length)} of {countOf(rows, "row")}
          </span>
        )}
      </div>
      <SliceNote regions={regions} name={name}>
        {table && regions.slice.length > 0 && (
          <LinkButton
            onClick={() =>
              setRecipe(withOption(baseRecipe.value, table, "features", [regions.x.column, regions.y.column]))
            }
          >
            Train on only these two
          </LinkButton>
        )}
      </SliceNote>
    </>
  );
}

function RegionsOn({ plane, view, scene }: { plane: Plane; view: TreeView; scene: Scene }): VNode {
  // A boosted tree's corrections mean little beside the rows' own values.
  const query = useQuery("regions", { ...plane, whole: traitsOf(view.ensemble?.method).learnsFrom === "residuals" });
  const canChoose = query.latest !== undefined && hasLeaves(query.latest);
  const id = canChoose ? selected.value : undefined;
  return (
    <div class="page">
      <div class="stack padded">
        <AxisPickers view={view} plane={plane} />
        <Answer query={query} label="Drawing the regions" keep>
          {(regions) => <Plot regions={regions} view={view} scene={scene} isCurrent={regions === query.data} />}
        </Answer>
        {id === undefined ? (
          canChoose && <p class="note">Choose a region to see its leaf and rows.</p>
        ) : (
          <Selection id={id} scene={scene} />
        )}
      </div>
      {id !== undefined && <NodeRows node={id} />}
    </div>
  );
}

export function RegionsTab(): VNode | null {
  if (!view.value || !scene.value) return null;
  const plane = planeOf(view.value);
  // Points are coloured by the target, so those of another target must not linger.
  const key = JSON.stringify([view.value.model.target, view.value.model.classes]);
  if (plane) return <RegionsOn key={key} plane={plane} view={view.value} scene={scene.value} />;
  return (
    <div class="padded">
      <Message level="info">Regions need two columns of numbers or dates besides the target.</Message>
    </div>
  );
}
