// Which segments matter: the leaves as a table, under the choices that say which of them to act on.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { countOf, formatCount } from "../../../src/base/text";
import type { SegmentTable } from "../../../src/model/decisions/segments";
import type { TreeView } from "../../../src/model/views";
import { classLabel } from "../../../src/model/words";
import { IconButton } from "../../controls";
import { CopyActed } from "../../detail/copy-as";
import { rowTableOf } from "../../given/rows";
import { act } from "../../host";
import { Answer } from "../../parts";
import { scene, tab, view } from "../../state";
import { useQuery } from "../../use-query";
import { RegionsTab } from "../regions/regions-tab";
import { DecisionControls } from "./decision-controls";
import { HoldBack, UseAllRows } from "./hold-back";
import { Segments } from "./segment-table";

function headline({ segments, positive }: SegmentTable, { ensemble }: TreeView): string {
  const all = countOf(segments.length, "segment");
  // One tree of many decides nothing.
  if (ensemble && positive !== undefined) return `${all}, with their rates of ${classLabel(positive)}`;
  const acted = segments.filter(({ prediction }) => prediction === positive).length;
  return positive === undefined
    ? all
    : `${formatCount(acted)} of ${all} ${acted === 1 ? "predicts" : "predict"} ${classLabel(positive)}`;
}

function Source({
  table,
  view: { model, table: source, given, ensemble },
}: {
  table: SegmentTable;
  view: TreeView;
}): VNode {
  if (given) {
    return (
      <p class="note">
        {ensemble && `These are the leaves of one tree: ${ensemble.members[ensemble.member].label}. `}
        They are counted on {given.table.name}. If the model learned from those rows, the extremes flatter it.
      </p>
    );
  }
  const { heldOut } = table.overall;
  const isWeighted = model.options?.weights !== undefined;
  return (
    <p class="note">
      {heldOut
        ? `The tree never learned from the ${countOf(heldOut.rows, "held-out row")}.`
        : "These are the rows that the tree learned from, so the extremes flatter it."}{" "}
      {heldOut && model.edits && "They do flatter an edit that was chosen by looking at them. "}
      {isWeighted && "All but the rows and their shares are weighted. "}
      {source && (heldOut ? <UseAllRows /> : <HoldBack />)}
    </p>
  );
}

function Leaves(): VNode | null {
  const query = useQuery("segments", {});
  const [shown, tree] = [view.value, scene.value];
  // The last table stays on show while a cost changes, but not for another tree, whose nodes it would misname.
  const shape = useMemo(() => JSON.stringify([shown?.model.classes, shown?.model.nodes]), [shown]);
  const answered = useRef(shape);
  if (query.data) answered.current = shape;
  if (!shown || !tree) return null;
  return (
    <div class="page">
      <div class="stack padded">
        {!shown.ensemble && <DecisionControls />}
        <Answer query={query} label="Counting the segments" keep={answered.current === shape}>
          {(table) => (
            <>
              <div class="row segment-actions">
                <b>{headline(table, shown)}</b>
                {!shown.ensemble && table.segments.some(({ prediction }) => prediction === table.positive) && (
                  <CopyActed />
                )}
              </div>
              <Source table={table} view={shown} />
              <Segments table={table} model={shown.model} scene={tree} />
            </>
          )}
        </Answer>
      </div>
    </div>
  );
}

export function SegmentsTab(): VNode {
  const hasTable = rowTableOf(view.value) !== undefined;
  const showsRegions = hasTable && tab.value === "regions";
  const choice = (id: string, icon: string, label: string): VNode => {
    const open = (): void => {
      tab.value = id;
    };
    return (
      <IconButton icon={icon} label={label} text={label} pressed={showsRegions === (id === "regions")} onClick={open} />
    );
  };
  return (
    <>
      <div class="row segments-bar">
        {hasTable && choice("segments", "table", "Table")}
        {hasTable && choice("regions", "graph-scatter", "Regions")}
        <span class="spacer" />
        <IconButton
          icon="desktop-download"
          label="Save as CSV"
          text="Save as CSV"
          onClick={() => act({ name: "saveSegments" })}
        />
      </div>
      {showsRegions ? <RegionsTab /> : <Leaves />}
    </>
  );
}
