// What the user should know before trusting the tree, each with its way out: failures, a changed table, warnings.
import type { VNode } from "preact";
import type { Failure } from "../../src/base/errors";
import { nextSampleRows } from "../../src/base/reading";
import { countOf, formatCount, listSome } from "../../src/base/text";
import type { TreeView } from "../../src/model/views";
import { withEditsBack } from "../../src/protocol/recipe";
import { LinkButton } from "../controls";
import { act } from "../host";
import { lineLink } from "../line-link";
import { Message } from "../parts";
import { editQuery } from "../query/query-bar";
import { retryTraining, training } from "../session";
import {
  baseRecipe,
  canUndo,
  changeRecipe,
  isCurrent,
  isStale,
  lastScored,
  recipe,
  setRecipe,
  tableMovedTo,
  undo,
  view,
} from "../state";
import { Notices } from "./notices";

function sample(): void {
  const { reading, options } = baseRecipe.value;
  const rows = nextSampleRows(reading);
  changeRecipe({ reading: { ...reading, sample: { rows, seed: options.seed ?? 0 } } });
}

function focusTarget(): void {
  const dropdown = document.querySelector<HTMLElement>('[aria-label="Target"]');
  dropdown?.focus();
  // After this click has run its course, which would close the list again.
  setTimeout(() => dropdown?.click());
}

function whatIsBelow({ stage }: TreeView): string {
  if (stage === "top") return "Below is only the top of a tree.";
  if (stage === "preview") return "Only the first tree has been read.";
  return stage && isCurrent.value ? "The tree below has no held-out score." : "The tree below is the previous one.";
}

function whatWasUnderWay(): string {
  if (!recipe.value) return "Opening";
  return isCurrent.value && view.value?.stage ? "Scoring" : "Training";
}

function FailureMessage({ kind, message, remedy, line, settings = [], place }: Failure): VNode {
  const { reading } = baseRecipe.value;
  const part = settings[0] === "where" ? "filter" : settings[0] === "derive" ? "derived column" : undefined;
  const actions = (
    <>
      {remedy === "reopen-with-encoding" && (
        <LinkButton onClick={() => act({ name: "reopenWithEncoding" })}>Reopen with Encoding</LinkButton>
      )}
      {remedy === "sample" && (
        <LinkButton onClick={sample}>
          {reading.sample ? "Use a smaller sample" : `Use a sample of ${formatCount(nextSampleRows(reading))} rows`}
        </LinkButton>
      )}
      {remedy === "choose-target" && <LinkButton onClick={focusTarget}>Choose a target</LinkButton>}
      {part && <LinkButton onClick={() => editQuery(place?.text)}>Change the {part}</LinkButton>}
      {lineLink(line)}
      {(kind === "cancelled" || kind === "internal") && (
        <LinkButton onClick={retryTraining}>{recipe.value ? "Train again" : "Open again"}</LinkButton>
      )}
      {canUndo.value && <LinkButton onClick={undo}>Undo the last change</LinkButton>}
    </>
  );
  return (
    <Message level={kind === "cancelled" ? "info" : "error"} actions={actions}>
      {kind === "cancelled" ? `${whatWasUnderWay()} was cancelled.` : message}
      {view.value && ` ${whatIsBelow(view.value)}`}
    </Message>
  );
}

function SourceMessage(): VNode | null {
  const { sourceState, table, given, givenFault } = view.value ?? {};
  if (isStale.value) {
    const refresh = (
      <LinkButton onClick={() => act({ name: "refresh" })}>{given ? "Read it again" : "Retrain"}</LinkButton>
    );
    return (
      <Message level="warning" actions={refresh}>
        The table has been edited, so {given ? "its figures here are" : "this tree is"} stale.
      </Message>
    );
  }
  if (recipe.value || given || givenFault) return null;
  if (sourceState === "changed") {
    const actions = (
      <>
        <LinkButton onClick={() => changeRecipe({})}>Retrain</LinkButton>
        <LinkButton onClick={() => act({ name: "giveTable", own: true })}>Show this tree on it</LinkButton>
        <LinkButton onClick={() => act({ name: "giveTable" })}>Give it another table…</LinkButton>
      </>
    );
    return (
      <Message level="warning" actions={actions}>
        The table has changed since this tree was saved.
      </Message>
    );
  }
  if (!table || tableMovedTo.value === undefined) return null;
  return (
    <Message level="info" actions={<LinkButton onClick={() => act({ name: "save" })}>Save the new place</LinkButton>}>
      Its table has moved to {tableMovedTo.value}.
    </Message>
  );
}

function LapsedEdits({ applied }: { applied: boolean[] }): VNode | null {
  const { edits } = baseRecipe.value;
  const lapsed = applied.filter((applies) => !applies).length;
  if (!lapsed || !isCurrent.value) return null;
  const forget = (): void => changeRecipe({ edits: edits.filter((_, at) => applied[at]) });
  return (
    <Message level="info" actions={<LinkButton onClick={forget}>Forget {lapsed === 1 ? "it" : "them"}</LinkButton>}>
      {countOf(lapsed, "edit")} by hand no longer {lapsed === 1 ? "applies" : "apply"} to this tree.
    </Message>
  );
}

function EditsSetAside(): VNode | null {
  const { setAside, options } = baseRecipe.value;
  if (!setAside) return null;
  const them = setAside.length === 1 ? "it" : "them";
  const targets = [...new Set(setAside.map(({ target }) => target))];
  const canApply = targets.includes(options.target) && !view.value?.ensemble;
  const actions = (
    <>
      {canApply && <LinkButton onClick={() => setRecipe(withEditsBack(baseRecipe.value))}>Apply {them}</LinkButton>}
      <LinkButton onClick={() => changeRecipe({ setAside: undefined })}>Forget {them}</LinkButton>
    </>
  );
  const others = targets.flatMap((target) => (target && target !== options.target ? `"${target}"` : []));
  return (
    <Message level="info" actions={actions}>
      {countOf(setAside.length, "edit")} by hand, made for {others.length > 0 ? listSome(others) : "another model"},{" "}
      {setAside.length === 1 ? "is" : "are"} set aside.
    </Message>
  );
}

export function Messages(): VNode {
  const failure = training.value?.failure;
  return (
    <section
      class={lastScored.value === view.value ? "messages" : "messages earlier"}
      aria-label="Messages"
      aria-live="polite"
    >
      {failure && <FailureMessage {...failure} />}
      <SourceMessage />
      {view.value && <LapsedEdits applied={view.value.editsApplied} />}
      <EditsSetAside />
      {view.value?.stage === "top" && !failure && (
        <Message level="info">This is the top of the tree, before any pruning. The rest is still growing.</Message>
      )}
      {lastScored.value && !failure && <Notices notices={lastScored.value.notices} />}
    </section>
  );
}
