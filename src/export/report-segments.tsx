// The parts of the HTML report that lead to a decision: the segments, and the curves.
import type { VNode } from "preact";
import { formatCount } from "../base/text";
import { svgText } from "../drawing/chart";
import {
  CalibrationChart,
  CutoffChart,
  cutoffPlots,
  FitChart,
  plotFrame,
  ResidualChart,
} from "../drawing/decision-charts";
import { inks } from "../drawing/ink";
import { costsOf } from "../model/decisions/costs";
import { outcomeNow, outcomeWords, plainText, ruleWords } from "../model/decisions/decision-words";
import {
  conditionsAt,
  type Figures,
  figureColumns,
  formatAmount,
  formatInterval,
  predictionText,
  rowSetNames,
  rowSetsOf,
  type SegmentTable,
} from "../model/decisions/segments";
import type { ClassCurves, SavedModel } from "../model/format/schema";
import { evaluationName } from "../model/words";

const SEGMENTS_SHOWN = 100;
const CHART_WIDTH = 320;

export function Segments({ model, table }: { model: SavedModel; table: SegmentTable }): VNode {
  const { positive, segments } = table;
  const [columns, sets] = [figureColumns(table), rowSetsOf(table)];
  const cells = (figures: Figures): VNode[] =>
    columns.map(({ key, format }) => (
      <td key={key}>
        {typeof figures[key] === "number" ? format(figures[key]) : "–"}
        {key === "rate" && figures.interval && (
          <span class="note"> ({formatInterval(figures.interval, positive !== undefined)})</span>
        )}
      </td>
    ));
  const lines = (rule: string, prediction: string, bySet: SegmentTable["overall"]): VNode => (
    <tbody>
      {sets.map((set, at) => (
        <tr key={set}>
          {at === 0 && (
            <th scope="rowgroup" rowSpan={sets.length}>
              {rule}
            </th>
          )}
          {at === 0 && positive !== undefined && <td rowSpan={sets.length}>{prediction}</td>}
          {sets.length > 1 && <td class="note">{rowSetNames[set]}</td>}
          {cells(bySet[set] as Figures)}
        </tr>
      ))}
    </tbody>
  );
  const headings = [
    positive !== undefined && "Predicts",
    sets.length > 1 && "Of",
    ...columns.map(({ heading }) => heading),
  ];
  return (
    <>
      <h2>Segments</h2>
      <p class="note">
        Each leaf, by its {positive === undefined ? model.target : `rate of ${model.target} = ${positive}`}, with a 95%
        interval.{" "}
        {sets.length > 1
          ? "The tree never saw the held-out rows."
          : "These are the rows that the tree learned from, so its best and worst segments look more extreme than they are."}
        {segments.length > SEGMENTS_SHOWN &&
          ` The first ${SEGMENTS_SHOWN} of ${formatCount(segments.length)} are listed.`}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard. */}
      <section class="scrolls" tabIndex={0} aria-label="Segments">
        <table class="numbers segments">
          <thead>
            <tr>
              {["Rule", ...headings.filter(Boolean)].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          {segments.slice(0, SEGMENTS_SHOWN).map((segment) => {
            const rule = conditionsAt(model, segment.leaf, undefined, true).join(" and ");
            return lines(rule || "All rows", predictionText(segment), segment);
          })}
          {segments.length > 1 && lines("All segments", "", table.overall)}
        </table>
      </section>
    </>
  );
}

function Figure({ title, summary, chart }: { title: string; summary?: string; chart: VNode }): VNode {
  return (
    <figure>
      <figcaption>
        <b>{title}</b> <span class="note">{summary}</span>
      </figcaption>
      <div dangerouslySetInnerHTML={{ __html: svgText(chart, inks.light) }} />
    </figure>
  );
}

function WhereToAct({ model, curves }: { model: SavedModel; curves: ClassCurves }): VNode {
  const costs = costsOf(model.options);
  const now = outcomeNow(model);
  const told = [
    costs &&
      `Acting on a row costs ${formatAmount(costs.actionCost)}, a false alarm ${formatAmount(costs.falseAlarmCost)} more, and a miss ${formatAmount(costs.missCost)}.`,
    ...[ruleWords(model), outcomeWords(model)].map(plainText),
  ];
  return (
    <>
      <p>{told.filter(Boolean).join(" ")}</p>
      <div class="figures">
        {cutoffPlots(curves, costs).map((plot) => (
          <Figure
            key={plot.title}
            title={plot.title}
            summary={plot.summary}
            chart={<CutoffChart frame={plotFrame(plot, CHART_WIDTH)} plot={plot} curves={curves} now={now} />}
          />
        ))}
        <Figure title="Calibration" chart={<CalibrationChart width={CHART_WIDTH} curves={curves} />} />
      </div>
    </>
  );
}

export function Curves({ model }: { model: SavedModel }): VNode | null {
  const { curves, errors, evaluation } = model;
  if (!evaluation || !(curves ?? errors)) return null;
  return (
    <>
      <h2>{curves ? "Where to act" : "Errors"}</h2>
      {curves && <WhereToAct model={model} curves={curves} />}
      {errors && (
        <div class="figures">
          <Figure title="Predicted against actual" chart={<FitChart width={CHART_WIDTH} errors={errors} />} />
          <Figure title="Residuals" chart={<ResidualChart width={CHART_WIDTH} errors={errors} />} />
        </div>
      )}
      <p class="note">
        From {evaluationName(evaluation)}
        {evaluation.excludesEdits && ", before the tree was edited by hand"}.{" "}
        {curves
          ? "The dot is the cutoff. A dashed line is chance, or in calibration a probability that comes true."
          : "Rows with like predictions are grouped: a dot is their mean, and its bar spans the middle 80% of them."}
      </p>
    </>
  );
}
