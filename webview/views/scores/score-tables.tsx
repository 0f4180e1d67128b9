// The scores as tables, with a column for each set of rows that they were measured on.

import type { VNode } from "preact";
import { capitalized, formatCount } from "../../../src/base/text";
import type { SavedModel, Scores } from "../../../src/model/format/schema";
import type { ScoresOnTable } from "../../../src/model/given";
import { metrics } from "../../../src/model/metrics";
import type { Metric } from "../../../src/model/options";
import { evaluationName } from "../../../src/model/words";
import { NumberHeading } from "../../parts";
import { formatShare, scoreFormat } from "../metrics";
import { usePaged } from "../paging";
import { FittedClass } from "./fitted-class";

export interface ScoreSet {
  id: "evaluation" | "training" | "table" | "baseline";
  name: string;
  /** For a narrow column. */
  shortName: string;
  scores: Scores & { standardError?: number; metricError?: number };
}

/** The most telling first. */
export function scoreSetsOf({ evaluation, training }: SavedModel): ScoreSet[] {
  const fit: ScoreSet[] = training
    ? [{ id: "training", name: "Training", shortName: "Training", scores: training }]
    : [];
  if (!evaluation) return fit;
  const name = capitalized(evaluationName(evaluation)) + (evaluation.excludesEdits ? ", before edits" : "");
  const shortName = evaluation.method === "out-of-bag" ? "Out of bag" : "Held out";
  return [
    { id: "evaluation", name, shortName, scores: evaluation },
    ...fit,
    { id: "baseline", name: "Baseline", shortName: "Baseline", scores: evaluation.baseline },
  ];
}

/** The given table's scores, beside the most telling that the file recorded. */
export function scoreSetsOnTable(model: SavedModel, { scores, baseline }: ScoresOnTable): ScoreSet[] {
  return [
    { id: "table", name: "On this table", shortName: "This table", scores },
    { id: "baseline", name: "Baseline", shortName: "Baseline", scores: baseline },
    ...scoreSetsOf(model)
      .slice(0, 1)
      .map((set) => ({ ...set, name: `As saved: ${set.name.toLowerCase()}`, shortName: "As saved" })),
  ];
}

const MEASURES = [
  ...Object.entries(metrics).map(([metric, { field, name, meaning }]) => ({
    key: field,
    name: capitalized(name),
    format: scoreFormat(metric as Metric).format,
    meaning,
  })),
  { key: "rows", name: "Rows scored", format: formatCount, meaning: "How many rows the scores rest on." } as const,
];

const NO_VALUE = "–";
const SCORE_WIDTH = 60;
const MIN_NAME_WIDTH = 80;
const MAX_NAME_WIDTH = 180;

interface OverallProps {
  sets: (Pick<ScoreSet, "name" | "scores"> & { id: string })[];
  metric: Metric;
  /** The set whose metric stands out. */
  headline?: string;
}

export function OverallScores({ sets, metric, headline = "evaluation" }: OverallProps): VNode {
  const measures = MEASURES.filter(({ key }) => sets.some(({ scores }) => scores[key] !== undefined));
  return (
    <table class="overall" aria-label="Overall scores">
      <thead>
        <tr>
          <th scope="col">Score</th>
          {sets.map(({ id, name }) => (
            <NumberHeading key={id} text={name} />
          ))}
        </tr>
      </thead>
      <tbody>
        {measures.map(({ key, name, format, meaning }) => (
          <tr key={key} class={key === "rows" ? "muted" : undefined}>
            <th scope="row" title={meaning}>
              {name}
            </th>
            {sets.map(({ id, scores: { [key]: value, standardError, metricError = standardError } }) => {
              const text = value === undefined ? NO_VALUE : format(value);
              const isMetric = key === metrics[metric].field;
              return (
                <td key={id} class="number">
                  {isMetric && id === headline ? <b class="headline">{text}</b> : text}
                  {isMetric && metricError !== undefined && (
                    <span class="muted"> ± {scoreFormat(metric).formatGap(metricError)}</span>
                  )}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ClassScores({ classes, sets, width }: { classes: string[]; sets: ScoreSet[]; width: number }): VNode {
  const [shown, pager] = usePaged([...classes.keys()], 16, "classes");
  const columns = (["precision", "recall"] as const).flatMap((measure) => sets.map((set) => ({ measure, ...set })));
  const spare = width - columns.length * SCORE_WIDTH;
  const nameWidth = Math.max(MIN_NAME_WIDTH, Math.min(MAX_NAME_WIDTH, spare));
  const classOf = (id: ScoreSet["id"]): string => (id === sets[0].id ? "number group-start" : "number muted");
  return (
    <div class="stack">
      <div class="scroller" tabIndex={spare < MIN_NAME_WIDTH ? 0 : undefined}>
        <table class="by-class" aria-label="Scores by class">
          <thead>
            <tr>
              <th scope="col" rowSpan={2}>
                Class
              </th>
              <th scope="colgroup" class="group" colSpan={sets.length}>
                Precision
              </th>
              <th scope="colgroup" class="group" colSpan={sets.length}>
                Recall
              </th>
            </tr>
            <tr>
              {columns.map(({ measure, id, name, shortName }) => (
                <th key={measure + id} scope="col" class={classOf(id)} title={name}>
                  {shortName}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((index) => (
              <tr key={index}>
                <th scope="row" class="class-cell">
                  <FittedClass index={index} name={classes[index]} width={nameWidth} />
                </th>
                {columns.map(({ measure, id, scores }) => {
                  const share = scores[measure]?.[index];
                  return (
                    <td key={measure + id} class={classOf(id)}>
                      {typeof share === "number" ? formatShare(share) : NO_VALUE}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pager}
      <p class="note">
        Precision: how often a prediction of the class is right. Recall: how many of its rows are found. A dash: there
        was no such prediction or row.
      </p>
    </div>
  );
}
