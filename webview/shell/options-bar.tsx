// The three options that are always in view, and all the others behind one button.
import type { VNode } from "preact";
import { decisionOptionNames } from "../../src/model/decisions/costs";
import { traitsOf } from "../../src/model/ensembles";
import { isEnsemble, type OptionName, type Options } from "../../src/model/options";
import type { TableSummary } from "../../src/model/views";
import { IconButton, LinkButton } from "../controls";
import { persisted } from "../persist";
import { FilterInForce, QueryButton, QueryFields } from "../query/query-bar";
import { training } from "../session";
import { baseRecipe, changeRecipe, lastScored, view } from "../state";
import { useQuery } from "../use-query";
import { inEffect, OptionField } from "./option-field";

/** Every option has a place, or this does not compile. */
const PLACES: Record<OptionName, string> = {
  target: "bar",
  criterion: "bar",
  maxDepth: "bar",
  where: "query",
  derive: "query",
  algorithm: "Model",
  task: "Model",
  ensemble: "Model",
  trees: "Model",
  learningRate: "Model",
  earlyStopping: "Model",
  prune: "Size",
  leaves: "Size",
  ccpAlpha: "Size",
  confidence: "Size",
  maxLeaves: "Size",
  minSplit: "Size",
  minLeaf: "Size",
  mergeLeaves: "Size",
  features: "Columns",
  ignore: "Columns",
  categorical: "Columns",
  include: "Columns",
  missing: "Rows",
  surrogates: "Rows",
  classWeight: "Rows",
  weights: "Rows",
  exposure: "Rows",
  metric: "Scoring",
  group: "Scoring",
  time: "Scoring",
  folds: "Scoring",
  holdout: "Scoring",
  seed: "Scoring",
  splitCopies: "Scoring",
  positive: "Decision",
  cutoff: "Decision",
  actionCost: "Decision",
  falseAlarmCost: "Decision",
  missCost: "Decision",
};
const GROUPS = [...new Set(Object.values(PLACES))].filter((place) => place !== "bar" && place !== "query");

/** Options that mean nothing for some models. One that is set stays in view, so it can be unset. */
const APPLIES: Partial<Record<OptionName, (options: Options) => boolean>> = {
  trees: isEnsemble,
  learningRate: ({ ensemble }) => traitsOf(ensemble).hasRounds === true,
  earlyStopping: ({ ensemble }) => traitsOf(ensemble).isBinned === true,
  algorithm: (options) => !isEnsemble(options) && options.task !== "regression",
  prune: (options) => !isEnsemble(options),
  ccpAlpha: (options) => !isEnsemble(options) && options.prune !== "pessimistic" && options.prune !== "auto",
  leaves: (options) => !isEnsemble(options) && options.prune === "auto",
  confidence: ({ prune }) => prune === "pessimistic",
  mergeLeaves: (options) => !isEnsemble(options) && options.task !== "regression",
  surrogates: ({ missing = "surrogate" }) => missing === "surrogate",
  splitCopies: () => lastScored.value?.model.evaluation?.copies !== undefined,
  classWeight: ({ task }) => task !== "regression",
  // It is set by "Use it anyway", or by a tick in the Data tab.
  include: () => false,
  // Their place is beside the segments and the curves.
  ...Object.fromEntries(decisionOptionNames.map((name) => [name, () => false])),
};

const isExpanded = persisted("allOptions", false);

function namesAt(place: string): OptionName[] {
  return (Object.keys(PLACES) as OptionName[]).filter(
    (name) =>
      PLACES[name] === place && (baseRecipe.value.options[name] !== undefined || (APPLIES[name]?.(inEffect()) ?? true)),
  );
}

function Fields({ place, table }: { place: string; table: TableSummary }): VNode {
  return (
    <>
      {namesAt(place).map((name) => (
        <OptionField key={name} name={name} table={table} />
      ))}
    </>
  );
}

function AllOptions({ table }: { table: TableSummary }): VNode {
  const { target, where, derive, ...others } = baseRecipe.value.options;
  const kept = { target, ...(where && { where }), ...(derive && { derive }) };
  return (
    <section class="all-options" aria-label="All options">
      {GROUPS.filter((group) => namesAt(group).length > 0).map((group) => (
        <fieldset key={group}>
          <legend>{group}</legend>
          <div class="option-grid">
            <Fields place={group} table={table} />
          </div>
        </fieldset>
      ))}
      <p>
        <LinkButton disabled={!Object.keys(others).length} onClick={() => changeRecipe({ options: kept })}>
          Reset to the defaults
        </LinkButton>
      </p>
    </section>
  );
}

export function OptionsBar(): VNode | null {
  // After a failure the tree's own list of columns is out of date, or there is none.
  const described = useQuery("describeTable", training.value?.failure ? {} : null);
  const table = described.data ?? view.value?.table;
  if (!table) return <FilterInForce />;
  const toggle = (): void => {
    isExpanded.value = !isExpanded.value;
  };
  return (
    <>
      <div class="options-bar">
        <Fields place="bar" table={table} />
        <div class="bar-buttons">
          <QueryButton />
          <IconButton icon="settings" label="All options" pressed={isExpanded.value} onClick={toggle} />
        </div>
      </div>
      <QueryFields table={table} />
      {isExpanded.value && <AllOptions table={table} />}
      <FilterInForce table={table} />
    </>
  );
}
