// The panel's frame: tabs and actions, the options, messages, the open view and the summary line.

import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { IconButton, LinkButton } from "../controls";
import { deferredComponents } from "../deferred";
import { GivenBar } from "../given/given-bar";
import { act } from "../host";
import { Message } from "../parts";
import { hasPast } from "../persist";
import { isAwaitingTarget, training } from "../session";
import { canRedo, canUndo, fileName, isCurrent, redo, tab, undo, view, visits } from "../state";
import { type Tab, tabs } from "../views";
import { Messages } from "./messages";
import { OptionsBar } from "./options-bar";
import { Summary } from "./summary";

function TabList({ offered, open }: { offered: Tab[]; open: Tab }): VNode {
  const move = (event: KeyboardEvent): void => {
    const at = offered.indexOf(open);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % offered.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    tab.value = offered.at(to)?.id ?? open.id;
    document.getElementById(`tab-${tab.value}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={move}>
      {offered.map(({ id, label }) => (
        <button
          key={id}
          type="button"
          role="tab"
          id={`tab-${id}`}
          aria-selected={id === open.id}
          aria-controls="view"
          tabIndex={id === open.id ? 0 : -1}
          onClick={() => {
            tab.value = id;
          }}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Actions(): VNode {
  const noTree = !view.value || training.value?.failure !== undefined;
  return (
    <div class="actions">
      {(canUndo.value || canRedo.value) && (
        <>
          <IconButton icon="discard" label="Undo" disabled={!canUndo.value} onClick={undo} />
          <IconButton icon="redo" label="Redo" disabled={!canRedo.value} onClick={redo} />
        </>
      )}
      <IconButton icon="save" label="Save tree" disabled={noTree} onClick={() => act({ name: "save" })} />
      <IconButton icon="run" label="Predict another table" disabled={noTree} onClick={() => act({ name: "predict" })} />
      <IconButton icon="export" label="Export" disabled={noTree} onClick={() => act({ name: "export" })} />
    </div>
  );
}

/** A fault in one view leaves the others, and the options, working. */
function Contained({ Content }: Pick<Tab, "Content">): VNode {
  const [error, reset] = useErrorBoundary((fault) => console.error(fault));
  if (!error) return <Content />;
  return (
    <Message level="error" actions={<LinkButton onClick={reset}>Try again</LinkButton>}>
      This view could not be drawn: {String(error)}
    </Message>
  );
}

export function App(): VNode | null {
  if (fileName.value === undefined) {
    return isAwaitingTarget.value ? (
      <p class="note padded">Choose the column to predict, and its tree appears here.</p>
    ) : null;
  }
  // Any tab or drawer may have been open, and the tree must not move to make room for it.
  if (hasPast.value && !deferredComponents.value) return null;
  const offered = tabs.filter(({ isOffered }) => isOffered(view.value));
  const open = offered.find(({ id, holds }) => id === tab.value || holds === tab.value) ?? offered[0];
  const isBusy = !deferredComponents.value || (training.value !== undefined && !training.value.failure);
  return (
    <main class="app" aria-busy={isBusy}>
      <h1 class="visually-hidden">Decision tree for {fileName.value}</h1>
      <div class="title-bar">
        <TabList offered={offered} open={open} />
        <Actions />
      </div>
      <OptionsBar />
      <GivenBar />
      <Messages />
      <div
        id="view"
        class={isCurrent.value ? "view" : "view outdated"}
        role="tabpanel"
        aria-labelledby={`tab-${open.id}`}
      >
        <h2 class="visually-hidden">{open.label}</h2>
        {view.value?.stage && !open.isEarly ? (
          <p class="note padded">
            This view follows once {view.value.stage === "preview" ? "all the trees are read" : "the tree is scored"}.
          </p>
        ) : (
          <Contained key={`${open.id} ${visits.value}`} Content={open.Content} />
        )}
      </div>
      <Summary />
    </main>
  );
}
