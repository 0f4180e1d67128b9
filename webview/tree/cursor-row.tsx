// The row under the cursor in the table's editor: what it is predicted to be, and why, as its path or as a waterfall.
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { formatCount } from "../../src/base/text";
import { formatPercent } from "../../src/model/words";
import { Icon, LinkButton } from "../controls";
import { deferred } from "../deferred";
import { placeName } from "../line-link";
import { persisted } from "../persist";
import { cursorRow, scene, view } from "../state";
import { inspect } from "./tree-state";

const CursorWaterfall = deferred("CursorWaterfall");

/** Empty while the explanation is still that of the tree before. */
export const cursorPath = computed(() => {
  const path = cursorRow.value?.path ?? [];
  return path.every((id, at) => scene.value?.parents[id] === (path[at - 1] ?? -1)) ? path : [];
});

const showsWaterfall = persisted("waterfall", false);

export function CursorRow(): VNode | null {
  if (!cursorRow.value) return null;
  const { line, prediction, probability, actual, reasons } = cursorRow.value;
  const isClass = view.value?.model.task === "classification";
  const { classWeight, weights } = view.value?.model.options ?? {};
  const isWeighted = classWeight === "balanced" || weights !== undefined;
  const leaf = cursorPath.value.at(-1);
  const because = reasons.length ? `because ${reasons.join(" · ")}` : "The tree has no splits.";
  const hasWaterfall = showsWaterfall.value;
  const toggle = (): void => {
    showsWaterfall.value = !hasWaterfall;
  };
  return (
    <section class={hasWaterfall ? "cursor-row with-waterfall" : "cursor-row"} aria-label="Row at the cursor">
      <p>
        <span class="ellipsis">
          {placeName.value} {formatCount(line)}: predicts <b>{prediction}</b>
          {probability !== undefined && ` (${formatPercent(probability)}${isWeighted ? " weighted" : ""})`}
          {actual !== undefined && (isClass && actual === prediction ? ", rightly" : `, actually ${actual}`)}
        </span>
        {isClass && actual !== undefined && <Icon name={actual === prediction ? "pass" : "error"} />}
        <span class="spacer" />
        <LinkButton onClick={toggle}>{hasWaterfall ? "Path" : "Waterfall"}</LinkButton>
        {leaf !== undefined && <LinkButton onClick={() => inspect(leaf)}>Show leaf</LinkButton>}
      </p>
      {hasWaterfall ? (
        <CursorWaterfall line={line} />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <p class="reasons muted" tabIndex={0}>
          {because}
        </p>
      )}
    </section>
  );
}
