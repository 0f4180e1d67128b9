// The class of interest, the cutoff and the costs, and in a sentence what they come to.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { costsOf, decisionOptionNames } from "../../../src/model/decisions/costs";
import { outcomeWords, type Phrase, ruleWords } from "../../../src/model/decisions/decision-words";
import { classOfInterest } from "../../../src/model/decisions/interest";
import type { OptionName } from "../../../src/model/options";
import type { TableSummary } from "../../../src/model/views";
import { withOption } from "../../../src/protocol/change-option";
import { LinkButton } from "../../controls";
import { rowTableOf } from "../../given/rows";
import { act } from "../../host";
import { Message } from "../../parts";
import { OptionField } from "../../shell/option-field";
import { baseRecipe, isCurrent, setRecipe, view } from "../../state";

const COSTS: readonly OptionName[] = ["actionCost", "falseAlarmCost", "missCost"];

export function setCutoff(table: TableSummary, cutoff: number | undefined, gesture?: string): void {
  setRecipe(withOption(baseRecipe.value, table, "cutoff", cutoff), gesture);
}

function Words({ phrase }: { phrase: Phrase }): VNode {
  return <>{phrase.map((piece, at) => (typeof piece === "string" ? piece : <b key={at}>{piece.strong}</b>))}</>;
}

/** With `foldsCosts`, their fields wait behind a link until one is set. */
export function DecisionControls({ foldsCosts }: { foldsCosts?: boolean }): VNode | null {
  const [wantsCosts, setWantsCosts] = useState(false);
  const { model, table, notices } = view.value ?? {};
  if (!model?.classes || model.classes.length < 2) return null;
  const lacking = notices?.find(({ kind }) => kind === "lacking-cost");
  const cutoff = model.decision ? String(Number(model.decision.cutoff.toPrecision(3))) : "likeliest class";
  const hasCost = COSTS.some((name) => baseRecipe.value.options[name] !== undefined);
  const showsCosts = !foldsCosts || wantsCosts || hasCost;
  const names = decisionOptionNames.filter((name) => showsCosts || !COSTS.includes(name));
  const openRows = (): void => {
    if (isCurrent.value) act({ name: "openRows", filter: { predictedAs: classOfInterest(model) } });
  };
  return (
    <>
      {table && (
        <div class="decision-fields">
          {names.map((name) => (
            <OptionField key={name} name={name} table={table} placeholder={name === "cutoff" ? cutoff : "0"} />
          ))}
        </div>
      )}
      {lacking && <Message level="info">{lacking.message}</Message>}
      <div class="decision">
        <div role="status">
          <p>
            <Words phrase={ruleWords(model)} />
          </p>
          <p>
            <Words phrase={outcomeWords(model)} />
          </p>
        </div>
        {rowTableOf(view.value) && (
          <p class="row segment-actions">
            <LinkButton onClick={openRows}>Open the rows to act on</LinkButton>
            {table && !showsCosts && <LinkButton onClick={() => setWantsCosts(true)}>Add costs</LinkButton>}
            {table && model.options?.cutoff !== undefined && (
              <LinkButton onClick={() => setCutoff(table, undefined)}>
                {costsOf(model.options) ? "Follow the costs" : "Remove the cutoff"}
              </LinkButton>
            )}
          </p>
        )}
      </div>
    </>
  );
}
