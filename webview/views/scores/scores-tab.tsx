// How good the model is: on rows it did not learn from, beside its training score and the baseline.
import type { VNode } from "preact";
import { countOf } from "../../../src/base/text";
import { traitsOf } from "../../../src/model/ensembles";
import type { Evaluation, SavedModel } from "../../../src/model/format/schema";
import { metricOf } from "../../../src/model/metrics";
import { LinkButton } from "../../controls";
import { act } from "../../host";
import { Answer, Message, Section, Sized } from "../../parts";
import { baseRecipe, changeRecipe, view } from "../../state";
import { useQuery } from "../../use-query";
import { Explanations } from "../explain/explanations";
import { Importances } from "../importances";
import { Curves } from "../segments/curves";
import { HoldBack } from "../segments/hold-back";
import { Confusion } from "./confusion";
import { ClassScores, OverallScores, type ScoreSet, scoreSetsOf, scoreSetsOnTable } from "./score-tables";

const USUAL_FOLDS = 5;

function scoreWith(folds: number | undefined): void {
  changeRecipe({ options: { ...baseRecipe.value.options, folds } });
}

function howScored({ method, folds, rows, group, time }: Evaluation): string {
  const count = countOf(rows, "row");
  const apart = group === undefined ? "" : ` Rows with the same ${group} were held out together.`;
  if (time !== undefined)
    return `${count} were predicted by a model that learned only from rows earlier by ${time}.${apart}`;
  const how = {
    "cross-validation": `Each of the ${count} was predicted by a model trained the same way on the other ${folds === 2 ? "fold" : "folds"}.`,
    "validation-split": `${count} were set aside, and predicted by a model trained the same way on the rest.`,
    holdout: `${count} were held out, and this model never saw them.`,
    "out-of-bag": `Each of ${count} was predicted only by the trees that did not draw it.`,
  }[method];
  return how + apart;
}

function NotScored({ canRetrain }: { canRetrain: boolean }): VNode {
  const { options } = baseRecipe.value;
  return (
    <Message
      level="warning"
      actions={
        canRetrain && options.folds === 0 && <LinkButton onClick={() => scoreWith(undefined)}>Score it</LinkButton>
      }
    >
      This model was not scored on unseen rows, and training scores flatter it.
    </Message>
  );
}

/** Only bagged trees can be scored out of bag, which they are unless folds are asked for. */
function OtherScoring({ method }: Evaluation): VNode | null {
  const { table, ensemble } = view.value ?? {};
  if (!table || method === "holdout" || traitsOf(ensemble?.method).learnsFrom !== "bootstrap") return null;
  const folds = method === "out-of-bag" ? USUAL_FOLDS : undefined;
  return (
    <LinkButton onClick={() => scoreWith(folds)}>
      {folds ? "Cross-validate instead" : "Score out of bag instead"}
    </LinkButton>
  );
}

function Explanation({ model: { evaluation, classes } }: { model: SavedModel }): VNode | null {
  if (!evaluation) return null;
  return (
    <p class="note">
      {howScored(evaluation)} ± is one standard error. Training scores flatter the model. The baseline always predicts
      the {classes ? "commonest class" : "mean"}. <OtherScoring {...evaluation} />
    </p>
  );
}

function ByClass({ classes, sets }: { classes?: string[]; sets: ScoreSet[] }): VNode | null {
  if (!classes || !sets[0]?.scores.confusion) return null;
  return (
    <>
      <Section title="Confusion matrix">
        <Confusion key={JSON.stringify(classes)} classes={classes} sets={sets} />
      </Section>
      <Section title="By class">
        <Sized>{(width) => <ClassScores classes={classes} sets={sets} width={width} />}</Sized>
      </Section>
    </>
  );
}

function OnGivenTable({ model }: { model: SavedModel }): VNode {
  const query = useQuery("scoreOnTable", {});
  const sets = query.data ? scoreSetsOnTable(model, query.data) : [];
  return (
    <div class="page">
      <Section title="Overall">
        <Answer query={query} label="Scoring the table">
          {(scored) =>
            scored ? (
              <>
                <OverallScores sets={sets} metric={scored.metric} headline="table" />
                <p class="note">
                  The model may have learned from these rows, and then their scores flatter it. The baseline always
                  predicts this table's {model.classes ? "commonest class" : "mean"}.
                </p>
              </>
            ) : (
              <p class="note">No row has a known target, so there are no scores.</p>
            )
          }
        </Answer>
        <OtherChecks />
      </Section>
      <ByClass classes={model.classes} sets={sets} />
      <Importances model={model} />
      <Explanations closed />
    </div>
  );
}

function OtherChecks(): VNode {
  return (
    <p class="other-checks">
      <LinkButton onClick={() => act({ name: "check" })}>Check on Another Table…</LinkButton>
      <LinkButton onClick={() => act({ name: "diff" })}>Show Changes…</LinkButton>
    </p>
  );
}

export function ScoresTab(): VNode | null {
  if (!view.value) return null;
  const { model, table, given } = view.value;
  if (given?.target !== undefined) return <OnGivenTable model={model} />;
  const { classes, evaluation } = model;
  const sets = scoreSetsOf(model);
  return (
    <div class="page">
      {sets.length > 0 && (
        <Section title="Overall">
          {!evaluation && <NotScored canRetrain={table !== undefined} />}
          {evaluation?.excludesEdits && (
            <Message level="warning" actions={<HoldBack />}>
              Your edits by hand are not covered: only the training scores are those of the edited tree.
            </Message>
          )}
          <OverallScores sets={sets} metric={metricOf(model)} />
          <Explanation model={model} />
          <OtherChecks />
        </Section>
      )}
      <Curves />
      <ByClass classes={classes} sets={sets} />
      <Importances model={model} />
      <Explanations closed />
    </div>
  );
}
