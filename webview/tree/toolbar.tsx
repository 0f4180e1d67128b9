// The row above the drawing: the legend or the search box, and the tools.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { formatCount } from "../../src/base/text";
import type { Scene } from "../../src/drawing/scene";
import { IconButton, TextField } from "../controls";
import { TreeLegend } from "./legend";
import { focusTree } from "./marks";
import { matches, openSearch, searchRequests, searchText } from "./search-state";
import { canGrow, canResize, inspect, look, simplify, toggleLook, toggleTool, tool, visited } from "./tree-state";

function closeSearch(): void {
  searchText.value = null;
  focusTree();
}

function Search({ text }: { text: string }): VNode {
  const element = useRef<HTMLDivElement | null>(null);
  useEffect(() => {
    if (!searchRequests.value) return;
    element.current?.querySelector<HTMLElement>("vscode-text-field")?.focus();
    searchRequests.value = 0;
  }, [searchRequests.value]);
  const found = matches.value ?? [];
  const at = found.indexOf(visited.value ?? -1);
  const step = (by: 1 | -1): void => {
    const next = found.at((at < 0 && by < 0 ? -1 : at + by) % found.length);
    if (next !== undefined) inspect(next);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && !event.isComposing) step(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") closeSearch();
  };
  const type = (typed: string): void => {
    if (searchText.value !== null) searchText.value = typed;
  };
  const count = found.length
    ? `${at < 0 ? "" : `${formatCount(at + 1)} of `}${formatCount(found.length)}${at < 0 ? " found" : ""}`
    : "None found";
  return (
    <div class="search" ref={element}>
      <TextField
        label="Column or class"
        placeholder="Column or class"
        value={text}
        onInput={type}
        onChange={type}
        onKeyDown={onKeyDown}
      />
      <span class="note" role="status">
        {matches.value && count}
      </span>
      <IconButton icon="arrow-up" label="Previous match" disabled={!found.length} onClick={() => step(-1)} />
      <IconButton icon="arrow-down" label="Next match" disabled={!found.length} onClick={() => step(1)} />
    </div>
  );
}

export function Toolbar({ scene }: { scene: Scene }): VNode {
  const text = searchText.value;
  return (
    <div class="tree-toolbar">
      {text === null ? <TreeLegend scene={scene} /> : <Search text={text} />}
      <div class="actions">
        <IconButton
          icon="search"
          label="Find a column or class"
          pressed={text !== null}
          onClick={text === null ? openSearch : closeSearch}
        />
        <IconButton
          icon={look.value === "outline" ? "type-hierarchy-sub" : "list-tree"}
          label={look.value === "outline" ? "Show as a diagram" : "Show as an outline"}
          onClick={toggleLook}
        />
        {canResize.value && (look.value === "outline" || tool.value === "size") && (
          <IconButton icon="screen-cut" label="Simplest tree within one standard error" onClick={simplify} />
        )}
        {canResize.value && (
          <IconButton
            icon="graph-line"
            text="Size"
            label="Size: how big should the tree be?"
            pressed={tool.value === "size"}
            onClick={() => toggleTool("size")}
          />
        )}
        {canGrow.value && (
          <IconButton
            icon="history"
            text="Growth"
            label="Growth: how did the tree learn?"
            pressed={tool.value === "growth"}
            onClick={() => toggleTool("growth")}
          />
        )}
      </div>
    </div>
  );
}
