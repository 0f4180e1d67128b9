// The ensemble's regions beside those of a single tree on the same table.
import type { VNode } from "preact";
import type { Regions, TreeView } from "../../../src/model/views";
import { modelNames } from "../../../src/model/words";
import { Answer, Sized } from "../../parts";
import { baseRecipe, shown } from "../../state";
import { type Query, useQuery } from "../../use-query";
import { AxisPickers, type Plane } from "../regions/axes";
import { RegionsChart, RegionsLegend, regionsFrame, SliceNote } from "../regions/regions-chart";

function Half({ name, query, classes }: { name: string; query: Query<Regions>; classes?: string[] }): VNode {
  return (
    <figure>
      <figcaption>{name}</figcaption>
      <Answer query={query} label="Drawing the regions" keep>
        {(regions) => (
          <Sized>
            {(width) => (
              <RegionsChart
                name={name}
                regions={regions}
                classes={classes}
                frame={regionsFrame(regions, width, Math.min(340, width + 10))}
              />
            )}
          </Sized>
        )}
      </Answer>
    </figure>
  );
}

export function PairedRegions({
  view,
  plane,
  method,
}: {
  view: TreeView;
  plane: Plane;
  method: keyof typeof modelNames;
}): VNode {
  const { classes, target } = view.model;
  const recipe = shown.value?.recipe ?? baseRecipe.value;
  const options = { ...recipe.options, ensemble: "none" as const, trees: undefined, learningRate: undefined };
  const whole = useQuery("regions", { ...plane, member: 0, whole: true });
  const single = useQuery("regions", { ...plane, member: 0 }, { recipe: { ...recipe, options } });
  return (
    <>
      <AxisPickers view={view} plane={plane} />
      <div class="pair">
        <Half name={modelNames[method]} query={whole} classes={classes} />
        <Half name="Single tree" query={single} classes={classes} />
      </div>
      {whole.latest && <RegionsLegend regions={whole.latest} classes={classes} target={target} />}
      {whole.latest && <SliceNote regions={whole.latest} name="ensemble" />}
    </>
  );
}
