// The leaves as a table that can be sorted. Each has a line for its rule, and under it one for each set of rows.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Scene } from "../../../src/drawing/scene";
import {
  conditionsAt,
  type FigureColumn,
  type Figures,
  figureColumns,
  formatInterval,
  type RowSet,
  rowSetNames,
  rowSetsOf,
  type Segment,
  type SegmentTable,
} from "../../../src/model/decisions/segments";
import type { SavedModel } from "../../../src/model/format/schema";
import { MAX_LEVELS } from "../../../src/model/short-conditions";
import { formatPercent } from "../../../src/model/words";
import { Icon, LinkButton } from "../../controls";
import { CopyAs } from "../../detail/copy-as";
import { ClassName } from "../../parts";
import { persisted } from "../../persist";
import { select, selected, tab } from "../../state";
import { inspect } from "../../tree/tree-state";
import { usePaged } from "../paging";

const PAGE = 40;

const order = persisted<{ key: FigureColumn["key"]; isRising: boolean }>("segmentOrder", {
  key: "rate",
  isRising: false,
});

function Heading({ column: { key, heading, about }, span }: { column: FigureColumn; span: number }): VNode {
  const isSorted = order.value.key === key;
  const { isRising } = order.value;
  const sort = (): void => {
    order.value = { key, isRising: isSorted && !isRising };
  };
  return (
    <th
      scope="col"
      colSpan={span}
      class={span > 1 ? "with-interval" : "number"}
      aria-sort={isSorted ? (isRising ? "ascending" : "descending") : undefined}
    >
      <button type="button" title={about} onClick={sort}>
        {heading}
        {isSorted && <Icon name={isRising ? "arrow-small-up" : "arrow-small-down"} />}
      </button>
    </th>
  );
}

interface Layout {
  table: SegmentTable;
  columns: FigureColumn[];
  sets: RowSet[];
}

function Lines({ of, layout }: { of: Partial<Record<RowSet, Figures>>; layout: Layout }): VNode {
  const { table, columns, sets } = layout;
  const line = (set: RowSet, figures: Figures): VNode => (
    <tr key={set} class={sets.length > 1 && set === "training" ? "figures-line muted" : "figures-line"}>
      <th scope="row" class="set">
        <span class={sets.length > 1 ? undefined : "visually-hidden"}>{rowSetNames[set]}</span>
      </th>
      {columns.map(({ key, format }) => (
        <>
          <td class={key === "rate" ? "number rate" : "number"}>
            {typeof figures[key] === "number" ? format(figures[key]) : "–"}
          </td>
          {key === "rate" && (
            <td class="interval">
              {figures.interval && formatInterval(figures.interval, table.positive !== undefined)}
            </td>
          )}
        </>
      ))}
    </tr>
  );
  return <>{sets.map((set) => line(set, of[set] as Figures))}</>;
}

interface TableProps {
  table: SegmentTable;
  model: SavedModel;
  scene: Scene;
}

function showInTree(node: number): void {
  tab.value = "tree";
  inspect(node);
}

function SegmentRows({
  segment,
  layout,
  model,
  scene,
}: Omit<TableProps, "table"> & { segment: Segment; layout: Layout }): VNode {
  const { leaf, prediction, expected } = segment;
  const stops = model.nodes[leaf].split !== undefined;
  const isSelected = selected.value === leaf;
  const conditions = conditionsAt(model, leaf, scene.parents, stops, isSelected ? Infinity : MAX_LEVELS);
  const span = layout.columns.length + 2;
  const acts = prediction === layout.table.positive;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the button's click, by mouse or by key, bubbles up to here.
    <tbody class={acts ? "segment acts" : "segment"} aria-current={isSelected} onClick={() => select(leaf)}>
      <tr>
        <th scope="rowgroup" colSpan={span}>
          <button type="button" class="segment-rule" aria-expanded={isSelected}>
            <span>
              {conditions.length === 0 && "All rows"}
              {conditions.map((condition, at) => (
                <>
                  {at > 0 && " "}
                  <span class="segment-condition">
                    {at > 0 && <span class="muted">and </span>}
                    {condition}
                  </span>
                </>
              ))}
            </span>
            {typeof prediction === "string" && (
              <span class="segment-class">
                <span class="visually-hidden"> predicts </span>
                <ClassName index={scene.classes.indexOf(prediction)} name={prediction} />
                {expected !== undefined && (
                  <span
                    class="segment-expected"
                    title="A small leaf's rate is drawn towards that of the nodes above it."
                  >
                    {" "}
                    {formatPercent(expected)} expected
                  </span>
                )}
              </span>
            )}
          </button>
        </th>
      </tr>
      <Lines of={segment} layout={layout} />
      {isSelected && (
        <tr>
          <td colSpan={span}>
            <div class="row segment-actions">
              <LinkButton onClick={() => showInTree(leaf)}>Show in the tree</LinkButton>
              <CopyAs node={leaf} stops={stops} />
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function Segments({ table, model, scene }: TableProps): VNode {
  const layout = { table, columns: figureColumns(table), sets: rowSetsOf(table) };
  const { key, isRising } = order.value;
  // By a given table's rows, or else the training rows: picking the best by the held-out ones would make those flatter it too.
  const sorted = useMemo(() => {
    const rank = ({ training, table: given = training }: Segment): number => given[key] ?? -Number.MAX_VALUE;
    return table.segments.toSorted((a, b) => (isRising ? rank(a) - rank(b) : rank(b) - rank(a)));
  }, [table, key, isRising]);
  const [page, pager] = usePaged(sorted, PAGE, "segments", order.value);
  return (
    <>
      <div class="scroller">
        <table class="segments" aria-label="Segments">
          <thead>
            <tr>
              <td />
              {layout.columns.map((column) => (
                <Heading key={column.key} column={column} span={column.key === "rate" ? 2 : 1} />
              ))}
            </tr>
          </thead>
          {page.map((segment) => (
            <SegmentRows key={segment.leaf} segment={segment} layout={layout} model={model} scene={scene} />
          ))}
          <tbody class="all-segments">
            <tr>
              <th scope="rowgroup" colSpan={layout.columns.length + 2}>
                All segments
              </th>
            </tr>
            <Lines of={table.overall} layout={layout} />
          </tbody>
        </table>
      </div>
      {pager}
    </>
  );
}
