// The way from the panel to a line of its table, where an editor can show one.
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { isBinaryTable, placeNameIn } from "../src/base/table-formats";
import { LinkButton } from "./controls";
import { act } from "./host";
import { fileName, givenTable, view } from "./state";

/** The table's name, which is known even while it cannot be read. */
export const tableName = computed(
  () => view.value?.table?.name ?? givenTable.value ?? view.value?.model.source?.path ?? fileName.value ?? "",
);

export const hasLines = computed(() => !isBinaryTable(tableName.value));
export const placeName = computed(() => placeNameIn(tableName.value));

export function lineLink(line: number | undefined): VNode | undefined {
  if (line === undefined || !hasLines.value) return undefined;
  return <LinkButton onClick={() => act({ name: "revealLine", line })}>Go to line {line}</LinkButton>;
}
