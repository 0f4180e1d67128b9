// In place of the options, for a saved model without its own table: the table that it was given, or the way to give one.
import type { VNode } from "preact";
import type { Failure } from "../../src/base/errors";
import { countOf } from "../../src/base/text";
import type { GivenView, TreeView } from "../../src/model/views";
import { Button, Dropdown, Field, IconButton, LinkButton } from "../controls";
import { act } from "../host";
import { hasLines, lineLink } from "../line-link";
import { Message } from "../parts";
import { changeRecipe, givenTable, recipe, view } from "../state";

const giveTable = (): void => act({ name: "giveTable" });
const takeAway = (): void => act({ name: "takeTableAway" });

function Bar({
  given: { table, target, possibleTargets },
  model,
}: {
  given: GivenView;
  model: TreeView["model"];
}): VNode {
  const { reading } = table;
  const choices = [...possibleTargets.map((name) => ({ value: name, label: name })), { value: null, label: "None" }];
  return (
    <section class="given-bar" aria-label="Given table">
      <div class="field">
        <span class="caption">Table</span>
        <span class="given-table">
          {hasLines.value ? (
            <LinkButton label={`Open ${table.name}`} onClick={() => act({ name: "openSource" })}>
              {table.name}
            </LinkButton>
          ) : (
            table.name
          )}
          {reading.sheet !== undefined && ` (${reading.sheet})`} <span class="muted">{countOf(table.rows, "row")}</span>
        </span>
      </div>
      <Field label="Target">
        <Dropdown<string | null>
          label="Target"
          value={target ?? null}
          choices={choices}
          onChange={(chosen) => act({ name: "setGivenTarget", target: chosen })}
        />
      </Field>
      <div class="bar-buttons">
        {model.source && (
          <IconButton icon="refresh" label="Retrain on this table" onClick={() => changeRecipe({ reading })} />
        )}
        <IconButton icon="folder-opened" label="Give it another table" onClick={giveTable} />
        <IconButton icon="close" label="Take the table away" onClick={takeAway} />
      </div>
    </section>
  );
}

function Fault({ message, remedy, line }: Pick<Failure, "message" | "remedy" | "line">): VNode {
  const actions = (
    <>
      {remedy === "reopen-with-encoding" && (
        <LinkButton onClick={() => act({ name: "reopenWithEncoding" })}>Reopen with Encoding</LinkButton>
      )}
      {remedy === "sample" && <LinkButton onClick={() => act({ name: "sampleGivenTable" })}>Use a sample</LinkButton>}
      {remedy === "choose-target" && (
        <LinkButton onClick={() => act({ name: "setGivenTarget" })}>Choose a target</LinkButton>
      )}
      {lineLink(line)}
      <LinkButton onClick={giveTable}>Give it another table…</LinkButton>
      <LinkButton onClick={takeAway}>Do without</LinkButton>
    </>
  );
  return (
    <section class="messages" aria-label="Given table">
      <Message level="error" actions={actions}>
        {message}
      </Message>
    </section>
  );
}

export function GivenBar(): VNode | null {
  if (!view.value || view.value.table || recipe.value) return null;
  const { model, given, givenFault, sourceState } = view.value;
  if (given) return <Bar given={given} model={model} />;
  if (givenFault) return <Fault {...givenFault} />;
  // The message about the changed table has the offer.
  if (sourceState === "changed") return null;
  const lost = givenTable.value ?? model.source?.path;
  return (
    <section class="offer-table" aria-label="Given table">
      <Button primary onClick={giveTable}>
        Give It a Table…
      </Button>
      <p class="muted">
        {lost ? `Its table, ${lost}, was not found.` : "For rows, scores and each split's real gain."}
      </p>
    </section>
  );
}
