// Why the model answers as it does on its table: contributions over all rows and for one, and partial dependence.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { countOf, formatCount } from "../../../src/base/text";
import { DependenceChart } from "../../../src/drawing/explanation-charts";
import type { ContributionSummary, PartialDependence, Waterfall } from "../../../src/model/explanations/views";
import { sampleNote } from "../../../src/model/explanations/words";
import type { SavedModel } from "../../../src/model/format/schema";
import { formatPercent } from "../../../src/model/words";
import { Dropdown, Field, LinkButton, NumberField } from "../../controls";
import { rowTableOf } from "../../given/rows";
import { act } from "../../host";
import { placeName } from "../../line-link";
import { Answer, Section, Sized } from "../../parts";
import { cursorRow, view } from "../../state";
import { useQuery } from "../../use-query";
import { importancesOf } from "../importances";
import { RowWaterfall, refusalOf } from "./row-waterfall";
import { Swarms } from "./swarms";

const WATERFALL_BARS = 12;

/** A choice that the sections share, and how to change it. */
type Chosen<Value> = [Value | undefined, (value: Value | undefined) => void];

interface Choices {
  model: SavedModel;
  label: Chosen<string>;
  line: Chosen<number>;
  column: Chosen<string>;
}

/** `name` tells the sections' controls apart for a screen reader. `shown` is the class that the engine took, if none was chosen. */
function ClassChoice({
  model: { classes },
  label: [label, choose],
  name,
  shown,
}: Choices & { name: string; shown?: number }): VNode | null {
  if (!classes || (label === undefined && shown === undefined)) return null;
  const choices = classes.map((value) => ({ value, label: value }));
  return (
    <Field label="Class">
      <Dropdown label={name} value={label ?? classes[shown ?? 0]} choices={choices} onChange={choose} />
    </Field>
  );
}

function SwarmNote({ summary }: { summary: ContributionSummary }): VNode {
  const { columns, lines, rows } = summary;
  const smaller = columns.filter(({ swarm, meanSize }) => !swarm && meanSize > 0).length;
  return (
    <p class="note">
      SHAP values of {sampleNote(summary)}
      {lines.length < rows && `, of which ${formatCount(lines.length)} are drawn`}. A dot is a row: click it for its
      waterfall. Levels and gaps are grey, and the levels at each end are named.
      {smaller > 0 && ` ${countOf(smaller, "column contributes", "columns contribute")} less.`}
    </p>
  );
}

function OneRow({ label: [label], line: [line, setLine] }: Choices): VNode {
  const query = useQuery("waterfall", { line, label });
  const check = (value: number): string | undefined =>
    Number.isInteger(value) && value > 0 ? undefined : `Type a ${placeName.value.toLowerCase()}'s number.`;
  const answer = ({ prediction, probability }: Waterfall): VNode => (
    <span class="ellipsis">
      predicts <b>{prediction}</b>
      {probability !== undefined && ` (${formatPercent(probability)})`}
    </span>
  );
  return (
    <>
      <div class="row picked-row">
        <span aria-hidden="true">{placeName.value}</span>
        <NumberField
          label={`${placeName.value} to explain`}
          value={line ?? query.latest?.line}
          onChange={setLine}
          check={check}
        />
        {query.latest && answer(query.latest)}
      </div>
      <RowWaterfall query={query} limit={WATERFALL_BARS} />
    </>
  );
}

function Contributions(choices: Choices): VNode {
  const { label, line, column } = choices;
  const query = useQuery("contributionSummary", { label: label[0] });
  const oneRow = useRef<HTMLDivElement | null>(null);
  const pick = (picked: number, name: string): void => {
    line[1](picked);
    column[1](name);
    oneRow.current?.scrollIntoView({ block: "nearest" });
  };
  const refusal = refusalOf(query);
  if (refusal) return refusal;
  return (
    <>
      {choices.model.classes && (
        <div class="row">
          <ClassChoice {...choices} name="Class to explain" shown={query.latest?.output.label} />
        </div>
      )}
      <Answer query={query} label="Explaining the rows" keep>
        {(summary) =>
          summary.columns[0]?.swarm ? (
            <>
              <Sized>{(width) => <Swarms summary={summary} width={width} line={line[0]} onPick={pick} />}</Sized>
              <SwarmNote summary={summary} />
            </>
          ) : (
            <p class="note">No column moves the {summary.output.name} in any of the rows.</p>
          )
        }
      </Answer>
      <div class="one-row" ref={oneRow}>
        <OneRow {...choices} />
      </div>
    </>
  );
}

function DependenceNote({ dependence }: { dependence: PartialDependence }): VNode {
  const { column, deciles, levelsLeftOut } = dependence;
  return (
    <p class="note">
      The mean answer for {sampleNote(dependence)} if all had the same {column}. It can mislead where that makes
      unlikely rows.
      {deciles.length > 0 && " The marks on the axis part the rows into tenths."}
      {levelsLeftOut > 0 && ` ${countOf(levelsLeftOut, "rarer level is", "rarer levels are")} left out.`}
    </p>
  );
}

function Dependence(choices: Choices): VNode {
  const { model, label } = choices;
  const own = model.columns.map(({ name }) => name);
  const ranked = importancesOf(model).map(({ name }) => name);
  const names = [...new Set([...ranked.filter((name) => own.includes(name)), ...own])];
  const [column = names[0], setColumn] = choices.column;
  const query = useQuery("partialDependence", { column, label: label[0] });
  const columns = names.map((name) => ({ value: name, label: name }));
  return (
    <>
      <div class="row">
        <Field label="Column">
          <Dropdown label="Column to vary" value={column} choices={columns} onChange={setColumn} />
        </Field>
        <ClassChoice {...choices} name="Class to plot" shown={query.latest?.output.label} />
      </div>
      <Answer query={query} label="Trying the column's values" keep>
        {(dependence) => (
          <>
            <Sized>{(width) => <DependenceChart dependence={dependence} width={width} />}</Sized>
            <DependenceNote dependence={dependence} />
          </>
        )}
      </Answer>
    </>
  );
}

function Sections({ model, closed }: { model: SavedModel; closed?: boolean }): VNode {
  const choices: Choices = { model, label: useState(), line: useState(), column: useState() };
  const cursorLine = cursorRow.value?.line;
  useEffect(() => {
    if (cursorLine !== undefined) choices.line[1](cursorLine);
  }, [cursorLine]);
  return (
    <>
      <Section title="Contributions" closed={closed}>
        <Contributions {...choices} />
      </Section>
      <Section title="Partial dependence" closed={closed}>
        <Dependence {...choices} />
      </Section>
    </>
  );
}

/** Nothing without a table. The choices start afresh for a model of other columns or classes. */
export function Explanations({ closed }: { closed?: boolean }): VNode | null {
  if (!view.value || !rowTableOf(view.value)) return null;
  const { model } = view.value;
  return <Sections key={JSON.stringify([model.classes, model.columns])} model={model} closed={closed} />;
}

export function SummariseLink(): VNode {
  return <LinkButton onClick={() => act({ name: "summarise" })}>Summarise as One Tree…</LinkButton>;
}
