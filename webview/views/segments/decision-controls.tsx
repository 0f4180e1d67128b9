// The class of interest, the cutoff and the costs, and in a sentence what they come to.
import "./segments.css";
import type { VNode } from "preact";
import { formatCount } from "../../../src/base/text";
import { actedShare, precision, recall } from "../../../src/drawing/decision-charts";
import { breakEven, costsOf, type Outcome, outcomeOf, savingOf } from "../../../src/model/costs";
import type { SavedModel } from "../../../src/model/format/schema";
import { classOfInterest } from "../../../src/model/interest";
import { formatAmount } from "../../../src/model/segments";
import type { TableSummary } from "../../../src/model/views";
import { evaluationName, formatPercent } from "../../../src/model/words";
import { withOption } from "../../../src/protocol/change-option";
import { LinkButton } from "../../controls";
import { OptionField } from "../../shell/option-field";
import { baseRecipe, setRecipe, view } from "../../state";

export function setCutoff(table: TableSummary, cutoff: number | undefined, gesture?: string): void {
  setRecipe(withOption(baseRecipe.value, table, "cutoff", cutoff), gesture);
}

/** On held-out rows if there are any. */
export function outcomeNow(model: SavedModel): Outcome | undefined {
  const confusion = (model.evaluation ?? model.training)?.confusion;
  return confusion && outcomeOf(confusion, classOfInterest(model));
}

function Rule({ model, table }: { model: SavedModel; table?: TableSummary }): VNode {
  const { decision, options, classes = [] } = model;
  const costs = costsOf(options);
  const name = <b>{classes[classOfInterest(model)]}</b>;
  if (!decision) return <>Acts where {name} is the likeliest class.</>;
  if (decision.cutoff > 1) return <>Acting costs more than a miss, so it never pays.</>;
  const isByCosts = costs && options?.cutoff === undefined;
  const real = costs && options?.classWeight === "balanced" ? ` (${formatPercent(breakEven(costs))} unweighted)` : "";
  return (
    <>
      Acts where the probability of {name} is at least <b>{formatPercent(decision.cutoff)}</b>
      {isByCosts && `${real}, from which it pays`}.{" "}
      {table && !isByCosts && (
        <LinkButton onClick={() => setCutoff(table, undefined)}>{costs ? "Follow the costs" : "Reset"}</LinkButton>
      )}
    </>
  );
}

function Result({ model, outcome }: { model: SavedModel; outcome: Outcome }): VNode {
  const { evaluation, options, classes = [] } = model;
  const costs = costsOf(options);
  const value = costs && savingOf(outcome, costs);
  const all = outcome.positives + outcome.negatives;
  const acted = outcome.hits + outcome.falseAlarms;
  const name = classes[classOfInterest(model)];
  return (
    <p>
      <span class="muted">
        By {evaluation ? evaluationName(evaluation) : "training rows, which flatter it"}
        {evaluation?.excludesEdits && ", without your edits"}:
      </span>{" "}
      acts on <b>{formatCount(acted)}</b> of {formatCount(all)} ({formatPercent(actedShare(outcome))})
      {acted > 0 && (
        <>
          , is right in <b>{formatPercent(precision(outcome))}</b> of them
          {outcome.positives > 0 && (
            <>
              {" "}
              and finds <b>{formatPercent(recall(outcome))}</b> of {name}
            </>
          )}
        </>
      )}
      .{" "}
      {value !== undefined && (
        <>
          That {value < 0 ? "loses" : "saves"} <b>{formatAmount(Math.abs(value))}</b>, or{" "}
          {formatAmount(Math.abs(value) / all)} a row, against not acting.
        </>
      )}
    </p>
  );
}

export function DecisionControls(): VNode | null {
  const { model, table } = view.value ?? {};
  if (!model?.classes || model.classes.length < 2) return null;
  const outcome = outcomeNow(model);
  return (
    <>
      {table && (
        <div class="decision-fields">
          {(["positive", "cutoff", "actionCost", "falseAlarmCost", "missCost"] as const).map((name) => (
            <OptionField key={name} name={name} table={table} />
          ))}
        </div>
      )}
      <div class="decision" role="status">
        <p>
          <Rule model={model} table={table} />
        </p>
        {outcome && <Result model={model} outcome={outcome} />}
      </div>
    </>
  );
}
