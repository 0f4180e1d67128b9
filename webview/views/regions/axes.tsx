// The two columns that span the plane. Regions and Ensemble share the choice.
import type { VNode } from "preact";
import type { TreeView } from "../../../src/model/views";
import { Dropdown, Field, IconButton } from "../../controls";
import { rowTableOf } from "../../given/rows";
import { persisted } from "../../persist";
import { importancesOf } from "../importances";

export interface Plane {
  x: string;
  y: string;
}

const wanted = persisted<Partial<Plane>>("plane", {});

function axisColumns(view: TreeView): string[] {
  const { model, given } = view;
  const categories = new Set(model.columns.filter(({ type }) => type === "category").map(({ name }) => name));
  return (rowTableOf(view)?.columns ?? [])
    .filter(
      ({ name, type, distinct }) =>
        type !== "category" && distinct > 0 && name !== (given?.target ?? model.target) && !categories.has(name),
    )
    .map(({ name }) => name);
}

/** The user's choice where it still holds, else the most important columns. Undefined without two numeric columns. */
export function planeOf(view: TreeView): Plane | undefined {
  const usable = new Set(axisColumns(view));
  const ranked = importancesOf(view.model).map(({ name }) => name);
  const pick = (choice: string | undefined, other: string | undefined): string | undefined =>
    [choice, ...ranked, ...usable].find((name) => name !== undefined && name !== other && usable.has(name));
  const x = pick(wanted.value.x, wanted.value.y);
  const y = pick(wanted.value.y, x);
  return x === undefined || y === undefined ? undefined : { x, y };
}

export function AxisPickers({ view, plane: { x, y } }: { view: TreeView; plane: Plane }): VNode {
  const choices = axisColumns(view).map((name) => ({ value: name, label: name }));
  const choose = (next: Plane): void => {
    wanted.value = next.x === next.y ? { x: y, y: x } : next;
  };
  return (
    <div class="axis-pickers">
      <Field label="Across">
        <Dropdown label="Across" value={x} choices={choices} onChange={(name) => choose({ x: name, y })} />
      </Field>
      <IconButton icon="arrow-swap" label="Swap the axes" onClick={() => choose({ x: y, y: x })} />
      <Field label="Up">
        <Dropdown label="Up" value={y} choices={choices} onChange={(name) => choose({ x, y: name })} />
      </Field>
    </div>
  );
}
