// Trying another split: the column and threshold, the charts of the cut, and what it would gain.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ColumnType } from "../../src/base/reading";
import { countOf, formatValue } from "../../src/base/text";
import { mixOf } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import type { Rule } from "../../src/model/format/schema";
import type { Candidate } from "../../src/model/views";
import { branchLabel, formatMeasure, gainName, splitTitle } from "../../src/model/words";
import { Button, Dropdown, Field, TextField } from "../controls";
import { Answer, MixBar } from "../parts";
import { isCurrent } from "../state";
import { useQuery } from "../use-query";
import { CutCharts } from "./cut-charts";
import { splitNode } from "./edits";
import type { Trial } from "./trial";

const MAX_BRANCHES = 3;

interface TrialProps {
  scene: Scene;
  id: number;
  trial: Trial;
  rule: Rule & { multiway?: boolean };
}

/** The reverse of `formatValue`; NaN for anything else. */
function parseValue(text: string, type: ColumnType): number {
  if (type !== "date") return text ? Number(text) : NaN;
  const [, day, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[ T]([\d:.]+))?$/.exec(text) ?? [];
  const value = day ? Date.parse(`${day}T${time}Z`) : NaN;
  // `Date.parse` runs February 30 on into March.
  return !Number.isNaN(value) && formatValue(value, "date").startsWith(day) ? value : NaN;
}

function ThresholdField({
  rule: { column, threshold },
  type,
  onChange,
}: {
  rule: Rule;
  type: ColumnType;
  onChange(rule: Rule): void;
}): VNode {
  const [isWrong, setWrong] = useState(false);
  useEffect(() => setWrong(false), [column, threshold]);
  const commit = (text: string): void => {
    const value = parseValue(text.trim(), type);
    setWrong(!Number.isFinite(value));
    if (Number.isFinite(value)) onChange({ column, threshold: value });
  };
  return (
    <Field label="Threshold">
      <span class="checked-field">
        <TextField
          label="Threshold"
          value={typeof threshold === "number" ? formatValue(threshold, type) : ""}
          onChange={commit}
        />
        {isWrong && (
          <span class="field-problem" role="alert">
            {type === "date" ? "Type a date, such as 2024-01-31." : "Type a number, such as 2.5."}
          </span>
        )}
      </span>
    </Field>
  );
}

export function WhatIf({ scene, id, trial, rule }: TrialProps): VNode {
  const { column } = rule;
  const query = useQuery("describeColumn", { node: id, column });
  const type = scene.types.get(column) ?? "number";
  const columns = new Set([...(trial.ranking.data?.splits ?? []).map((split) => split.column), column]);
  // The search's branches lack the rows with no value, which the node's own children have taken in.
  const { children } = scene.nodes[id];
  const branches = children && !trial.isTried ? children.map((child) => scene.nodes[child]) : trial.candidate?.branches;
  const sides = branches?.flatMap(({ value }) => value ?? []);
  return (
    <>
      <div class="cut-controls">
        <Field label="Column">
          <Dropdown
            label="Column"
            value={column}
            choices={Array.from(columns, (name) => ({ value: name, label: name }))}
            onChange={trial.tryColumn}
          />
        </Field>
        {type !== "category" && <ThresholdField rule={rule} type={type} onChange={trial.tryRule} />}
      </div>
      <Answer query={query} label="Drawing the column" keep>
        {(detail) =>
          detail.role === "feature" && (
            <CutCharts
              detail={detail}
              rule={detail.column === column ? rule : undefined}
              sides={sides}
              onChange={trial.tryRule}
            />
          )
        }
      </Answer>
    </>
  );
}

function Comparison({ candidate, own }: { candidate: Candidate; own?: Candidate }): VNode {
  const { gain, gainRatio } = candidate;
  const name = own ? gainName(candidate, own) : gainName(candidate);
  const now = gainRatio === undefined ? own?.gain : own?.gainRatio;
  return (
    <span class="number">
      {gainRatio !== undefined && `${name} ${formatMeasure(gain)} · `}
      {gainRatio === undefined ? name : "gain ratio"} <b>{formatMeasure(gainRatio ?? gain)}</b>
      {now !== undefined && <span class="muted"> (now {formatMeasure(now)})</span>}
    </span>
  );
}

/** The bar is about to go, and would drop the focus. The drawer's body stays, whatever becomes of the node. */
function focusDrawer(): void {
  document.getElementById("drawer")?.focus({ preventScroll: true });
}

/** What the tried split would give, and the button that makes it so. */
export function TrialBar({ scene, id, trial, rule, canApply }: TrialProps & { canApply: boolean }): VNode {
  const { candidate, failure } = trial;
  const type = scene.types.get(rule.column);
  const title = splitTitle(rule, type, 3);
  const apply = (): void => splitNode(scene, id, rule);
  const leaving = (action: () => void) => (): void => {
    focusDrawer();
    action();
  };
  const more = (candidate?.branches.length ?? 0) - MAX_BRANCHES;
  return (
    <section class="trial" aria-label="Tried split" aria-busy={trial.isPending}>
      <p class="trial-gain" role="status">
        <b>{title}</b> {candidate && <Comparison candidate={candidate} own={trial.own} />}
      </p>
      <ul class="trial-branches">
        {(failure || candidate === null) && <li>{failure ?? "This leaves no rows on one side."}</li>}
        {candidate?.branches.slice(0, MAX_BRANCHES).map((branch, at) => (
          <li key={at}>
            {branch.counts && <MixBar counts={branch.counts} width={36} />}
            <span>
              {branchLabel(candidate, at, type, 2)}: {countOf(branch.rows, "row")} · {mixOf(branch, scene)}
            </span>
          </li>
        ))}
        {more > 0 && <li>and {countOf(more, "more branch", "more branches")}</li>}
        {candidate && candidate.presentShare < 1 && (
          <li class="muted">without the {countOf(candidate.missingRows, "row")} with no value</li>
        )}
      </ul>
      <div class="row">
        {canApply && (
          <Button primary disabled={candidate === null || !isCurrent.value} onClick={leaving(apply)}>
            Apply
          </Button>
        )}
        <Button onClick={leaving(() => trial.tryRule(undefined))}>Discard</Button>
      </div>
    </section>
  );
}
