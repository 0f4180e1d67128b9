// The control for one training option, made from its entry in the list of options.
import type { VNode } from "preact";
import { UsageError } from "../../src/base/errors";
import { capitalized } from "../../src/base/text";
import { algorithms } from "../../src/model/algorithms";
import { classOfInterest } from "../../src/model/decisions/interest";
import { traitsOf } from "../../src/model/ensembles";
import { metrics } from "../../src/model/metrics";
import {
  isEnsemble,
  isForNumbers,
  type Metric,
  type OptionName,
  type OptionSpec,
  type Options,
  optionSpecs,
  parseOptions,
  reservedAs,
} from "../../src/model/options";
import type { ColumnSummary, TableSummary } from "../../src/model/views";
import { modelNames } from "../../src/model/words";
import { withOption } from "../../src/protocol/change-option";
import type { Recipe } from "../../src/protocol/messages";
import { Checkbox, type Choice, Dropdown, Field, IconButton, NumberField } from "../controls";
import { baseRecipe, setRecipe, view } from "../state";
import { trainAhead } from "./train-ahead";

const CHOICE_NAMES: Record<string, string> = {
  ...modelNames,
  classification: "Classification",
  regression: "Regression",
  gini: "Gini",
  entropy: "Entropy",
  error: "Error",
  mse: "Squared error",
  mae: "Absolute error",
  poisson: "Poisson",
  auto: "Automatic",
  cv: "One standard error",
  pessimistic: "Pessimistic",
  none: "None",
  surrogate: "Surrogates",
  learned: "Learned side",
  fractional: "Fractional rows",
  balanced: "Balanced",
};

interface FieldProps {
  name: OptionName;
  table: TableSummary;
  /** What an empty number field stands for. */
  placeholder?: string;
}

/** What the user asked for, or else what the tree on show was trained with. */
export function inEffect(): Options {
  const { options, model } = view.value ?? {};
  return { minLeaf: model?.pruning?.minLeaf, metric: model?.metric, ...options, ...baseRecipe.value.options };
}

/** Whether the engine would take a choice, given the other options. */
function fits(name: OptionName, choice: string, table: TableSummary): boolean {
  const { task, algorithm = "cart", ensemble = "none", target } = inEffect();
  if (name === "criterion" && algorithms[algorithm].criterion) return choice === algorithms[algorithm].criterion;

  if (name === "criterion") return !task || isForNumbers(choice) === (task === "regression");
  if (name === "metric") return !task || metrics[choice as Metric].task === task;
  if (choice === "auto") return algorithm === "cart";
  if (choice === "pessimistic") return task !== "regression";
  if (choice === "fractional") return ensemble === "none";
  if (choice === "surrogate") return !traitsOf(ensemble).isBinned;
  if (choice === "regression")
    return table.columns.some((column) => column.name === target && column.type === "number");
  return true;
}

/** Whether a column could be the group or the time, or else the weights or the exposure. */
function suits(name: OptionName, { type, distinct }: ColumnSummary): boolean {
  return name === "group" ? distinct > 1 : name === "time" ? type !== "category" && distinct > 1 : type === "number";
}

function columnChoices(columns: ColumnSummary[]): Choice<string | undefined>[] {
  return columns.map(({ name }) => ({ value: name, label: name }));
}

function problemWith(name: OptionName, value: number): string | undefined {
  if (Number.isNaN(value)) return "Type a number, or nothing for the default.";
  try {
    parseOptions({ [name]: value });
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

function ColumnList({ name, table, onChange }: FieldProps & { onChange(names: string[]): void }): VNode {
  const { label } = optionSpecs[name];
  const chosen = (baseRecipe.value.options[name] as string[] | undefined) ?? [];
  const options = inEffect();
  const offered = table.columns.filter(
    (column) =>
      ![options.target, ...chosen].includes(column.name) &&
      !reservedAs(options, column.name) &&
      (name !== "include" ||
        column.sharesSource ||
        column.leftOut === "identifier" ||
        column.leftOut === "free-text") &&
      (name !== "categorical" || column.type !== "category"),
  );
  const prompt = chosen.length ? "Add…" : name === "features" ? "All" : "None";
  return (
    <>
      <Dropdown
        label={label}
        value={undefined}
        disabled={!offered.length}
        choices={[{ value: undefined, label: prompt }, ...columnChoices(offered)]}
        onChange={(column) => column !== undefined && onChange([...chosen, column])}
      />
      {chosen.length > 0 && (
        <ul class="column-list" aria-label={`${label}: chosen`}>
          {chosen.map((column) => (
            <li key={column}>
              <span class="ellipsis" title={column}>
                {column}
              </span>
              <IconButton
                icon="close"
                label={`Remove ${column} from ${label}`}
                onClick={() => onChange(chosen.filter((other) => other !== column))}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Control({ name, table, placeholder }: FieldProps): VNode {
  const spec: OptionSpec = optionSpecs[name];
  const { label } = spec;
  const value = inEffect()[name];
  const recipeWith = (next: unknown): Recipe => withOption(baseRecipe.value, table, name, next as never);
  const onChange = (next: unknown): void => setRecipe(recipeWith(next));
  const onLook = (next: unknown): void => trainAhead(recipeWith(next));
  switch (spec.kind) {
    case "choice": {
      // Whatever the task, its trees fit residuals.
      if (name === "criterion" && traitsOf(inEffect().ensemble).learnsFrom === "residuals") {
        return (
          <Dropdown
            label={label}
            value="mse"
            choices={[{ value: "mse", label: CHOICE_NAMES.mse }]}
            disabled
            onChange={onChange}
          />
        );
      }
      const offered = spec.choices.filter((choice) => choice === value || fits(name, choice, table));
      const choices = offered.map((choice) => ({
        value: choice,
        label: name === "metric" ? capitalized(metrics[choice as Metric].name) : CHOICE_NAMES[choice],
      }));
      return (
        <Dropdown<unknown>
          label={label}
          value={value ?? choices[0].value}
          choices={choices}
          disabled={choices.length < 2}
          onChange={onChange}
          onLook={onLook}
        />
      );
    }
    case "column": {
      const { target } = inEffect();
      const choices =
        name === "target"
          ? columnChoices(table.columns.filter((column) => column.task))
          : columnChoices(
              table.columns.filter(
                (column) => column.name !== target && (column.name === value || suits(name, column)),
              ),
            );
      const isListed = choices.some((choice) => choice.value === value);
      if (name !== "target" || !isListed)
        choices.unshift({ value: undefined, label: name === "target" ? "Choose…" : "None" });
      return (
        <Dropdown<unknown> label={label} value={isListed ? value : undefined} choices={choices} onChange={onChange} />
      );
    }
    case "class": {
      const model = view.value?.model;
      const classes = model?.classes ?? [];
      const choices = classes.map((name) => ({ value: name, label: name }));
      const chosen = value ?? (model && classes[classOfInterest(model)]);
      return <Dropdown<unknown> label={label} value={chosen} choices={choices} onChange={onChange} />;
    }
    case "columns":
      return <ColumnList name={name} table={table} onChange={onChange} />;
    case "switch":
      return <Checkbox label={label} value={value === true} onChange={(isOn) => onChange(isOn || undefined)} />;
    default: {
      const asked = baseRecipe.value.options[name] as number | undefined;
      const unset =
        name === "maxDepth" || (name === "maxLeaves" && inEffect().prune !== "auto") ? "no limit" : "default";
      const inUse = asked === undefined && value !== undefined ? String(value) : unset;
      return (
        <NumberField
          label={label}
          value={asked}
          placeholder={placeholder ?? inUse}
          check={(number) => problemWith(name, number)}
          onChange={onChange}
          onLook={onLook}
        />
      );
    }
  }
}

export function OptionField(props: FieldProps): VNode {
  const { kind, label, description } = optionSpecs[props.name];
  const control = <Control {...props} />;
  return kind === "switch" ? (
    <div title={description}>{control}</div>
  ) : (
    <Field label={label} hint={description} isWide={props.name === "ensemble" && isEnsemble(inEffect())}>
      {control}
    </Field>
  );
}
