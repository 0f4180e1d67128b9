// The curves of the held-out answers. On those with a point for each cutoff, the cutoff can be dragged.
import { least } from "d3-array";
import type { ComponentChildren, VNode } from "preact";
import {
  CalibrationChart,
  CutoffChart,
  type CutoffPlot,
  cutoffPlots,
  FitChart,
  outcomesOf,
  plotFrame,
  ResidualChart,
} from "../../../src/drawing/decision-charts";
import { costsOf, cutoffFor } from "../../../src/model/decisions/costs";
import { outcomeNow } from "../../../src/model/decisions/decision-words";
import type { ClassCurves, ErrorCurves, SavedModel } from "../../../src/model/format/schema";
import type { TableSummary } from "../../../src/model/views";
import { evaluationName, formatPercent } from "../../../src/model/words";
import { Slider } from "../../controls";
import { dragging } from "../../dragging";
import { Section, Sized } from "../../parts";
import { baseRecipe, isCurrent, view } from "../../state";
import { useQuery } from "../../use-query";
import { DecisionControls, setCutoff } from "./decision-controls";

function Figure(props: { title: string; summary?: string; children(width: number): ComponentChildren }): VNode {
  return (
    <figure>
      <figcaption>
        <b>{props.title}</b> <span class="muted">{props.summary}</span>
      </figcaption>
      <Sized>{props.children}</Sized>
    </figure>
  );
}

function Source({ model: { evaluation }, children }: { model: SavedModel; children: ComponentChildren }): VNode {
  const name = evaluation ? evaluationName(evaluation) : "held-out rows";
  return (
    <p class="note">
      From {name}
      {evaluation?.excludesEdits && ", without your edits"}. {children}
    </p>
  );
}

function Cutoffs({ model, curves, table }: { model: SavedModel; curves: ClassCurves; table?: TableSummary }): VNode {
  const { cutoffs } = curves;
  const outcomes = outcomesOf(curves);
  const asked = baseRecipe.value.options.cutoff;
  const cutoff = asked ?? model.decision?.cutoff ?? 0.5;
  const at = cutoffs.findLastIndex((least) => least >= cutoff);
  // The dot follows the hand at once, and then settles where the confusion matrix has it.
  const now = isCurrent.value || asked === undefined ? outcomeNow(model) : outcomes[at];
  const moveTo = (point: number): void => table && setCutoff(table, cutoffFor(cutoffs, point), "cutoff");
  const chart = (plot: CutoffPlot, width: number): VNode => {
    const frame = plotFrame(plot, width);
    const distance = (point: number, x: number, y: number): number => {
      const place = plot.place(outcomes[point]);
      // Along the axis, unless the curve is upright there.
      return Math.hypot(frame.x(place[0]) - x, (frame.y(place[1]) - y) / 4);
    };
    const handlers = dragging((x, y) => moveTo(least(cutoffs.keys(), (point) => distance(point, x, y)) ?? 0));
    return (
      <div {...(table && { class: "draggable", ...handlers })}>
        <CutoffChart frame={frame} plot={plot} curves={curves} now={now} />
      </div>
    );
  };
  return (
    <>
      {table && (
        <div class="cutoff-slider note">
          <span>Act on fewer</span>
          <Slider
            label="Rows acted on"
            min={-1}
            max={cutoffs.length - 1}
            value={at}
            valueText={`from a probability of ${formatPercent(cutoff)}`}
            onChange={moveTo}
          />
          <span>more</span>
        </div>
      )}
      <div class="figures">
        {cutoffPlots(curves, costsOf(model.options)).map((plot) => (
          <Figure key={plot.title} title={plot.title} summary={plot.summary}>
            {(width) => chart(plot, width)}
          </Figure>
        ))}
        <Figure title="Calibration">{(width) => <CalibrationChart width={width} curves={curves} />}</Figure>
      </div>
      <Source model={model}>
        {table ? "Drag the dot to move the cutoff." : "The dot is the cutoff."} A dashed line is chance, or in
        calibration a probability that comes true.
      </Source>
    </>
  );
}

function Errors({ model, errors, hasTable }: { model: SavedModel; errors: ErrorCurves; hasTable: boolean }): VNode {
  const points = useQuery("heldOutPoints", hasTable ? {} : null).data;
  return (
    <>
      <div class="figures">
        <Figure title="Predicted against actual">
          {(width) => <FitChart width={width} errors={errors} points={points} />}
        </Figure>
        <Figure title="Residuals by prediction">
          {(width) => <FitChart width={width} errors={errors} points={points} asResiduals />}
        </Figure>
        <Figure title="Residuals">{(width) => <ResidualChart width={width} errors={errors} />}</Figure>
      </div>
      <Source model={model}>
        Rows with like predictions are grouped: a dot is their mean, and its bar spans the middle 80% of them.
      </Source>
    </>
  );
}

export function Curves(): VNode | null {
  const { model, table } = view.value ?? {};
  if (model?.errors) {
    return (
      <Section title="Errors">
        <Errors model={model} errors={model.errors} hasTable={table !== undefined} />
      </Section>
    );
  }
  if (!model?.training || (model.classes?.length ?? 0) < 2) return null;
  return (
    <Section title="Where to act">
      <DecisionControls foldsCosts />
      {model.curves && <Cutoffs model={model} curves={model.curves} table={table} />}
    </Section>
  );
}
