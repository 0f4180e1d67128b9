// What a class of interest, a cutoff and costs make of a model that is already trained and scored.
import { type Notice, UsageError } from "../base/errors";
import { concatenate, gather, spread, sum } from "../base/numbers";
import { listSome } from "../base/text";
import type { TrainedModel } from "../learn";
import { type BoundModel, type BoundTable, classSizes } from "../model/bound-table";
import { breakEven, costsOf, type DecisionOptions, decisionOptionNames } from "../model/decisions/costs";
import type { Decision } from "../model/decisions/decision";
import { rarestClass } from "../model/decisions/interest";
import type { SavedModel } from "../model/format/schema";
import type { Signature } from "../model/model";
import { optionSpecs } from "../model/options";
import { widthOf } from "../model/predict";
import { type Answered, classCurves, errorCurves } from "./curves";
import { chunksOf, type FoldOutputs } from "./evaluate";

const POINTS_SHOWN = 1500;

/** The index of the class that was named, if one was. */
export function namedClass({ classes, target }: Signature, asked: DecisionOptions): number | undefined {
  const given = decisionOptionNames.filter((name) => asked[name] !== undefined);
  if (given.length > 0 && classes.length < 2) {
    const why = classes.length === 0 ? "is predicted as a number" : "has only one class";
    throw new UsageError(`${optionSpecs[given[0]].label} is for choosing among classes, and "${target}" ${why}.`, {
      settings: given,
    });
  }
  if (asked.positive === undefined) return undefined;
  if (classes.includes(asked.positive)) return classes.indexOf(asked.positive);
  const known = listSome(
    classes.map((label) => `"${label}"`),
    10,
  );
  throw new UsageError(`"${target}" has no class "${asked.positive}". Its classes are ${known}.`, {
    settings: ["positive"],
  });
}

/**
 * Costs are about real probabilities, and balanced class weights move a model's odds by a known factor, so the cutoff
 * moves with them. That is exact for two classes; with more, the other classes are taken as one.
 */
function onBalancedScale(cutoff: number, totals: readonly number[], positive: number): number {
  const others = totals.filter((total, label) => total > 0 && label !== positive);
  const factor = sum(others) / totals[positive] / others.length;
  return cutoff >= 1 || !Number.isFinite(factor) ? cutoff : (cutoff * factor) / (cutoff * factor + 1 - cutoff);
}

/** No decision means the likeliest class. */
export function decisionFor(
  { model, data, rowWeights, trainingRows, options }: TrainedModel,
  asked: DecisionOptions,
): { positive: number; decision?: Decision; notices: Notice[] } {
  const positive = namedClass(model, asked) ?? rarestClass(classSizes(data, trainingRows));
  const costs = costsOf(asked);
  const notices: Notice[] = [];
  if (!costs && (asked.actionCost ?? asked.falseAlarmCost ?? asked.missCost) !== undefined) {
    const [lacking, settings] = asked.missCost
      ? ["acting or a false alarm", ["actionCost", "falseAlarmCost"]]
      : ["a miss", ["missCost"]];
    const message = `The costs decide nothing until ${lacking} has a cost too.`;
    notices.push({ kind: "lacking-cost", level: "warning", message, settings });
  }
  if (asked.cutoff !== undefined) return { positive, decision: { positive, cutoff: asked.cutoff }, notices };
  if (!costs) return { positive, notices };
  const cutoff =
    options.classWeight === "balanced"
      ? onBalancedScale(breakEven(costs), classSizes(data, trainingRows, rowWeights), positive)
      : breakEven(costs);
  return { positive, decision: { positive, cutoff: Number(cutoff.toPrecision(12)) }, notices };
}

function answeredBy({ data, rowWeights }: BoundTable, folds: readonly FoldOutputs[], positive: number): Answered {
  const width = widthOf(data.classCount);
  const rows = concatenate(
    Int32Array,
    folds.map(({ fold }) => fold.heldOut),
  );
  const ofClass = ({ fold, outputsFor }: FoldOutputs): Float64Array[] =>
    Array.from(chunksOf(fold.heldOut, data.classCount), (chunk) => {
      const outputs = outputsFor(chunk);
      return new Float64Array(chunk.length).map((_, at) => outputs[at * width + positive]);
    });
  const targets = gather(data.targets, rows);
  return {
    predicted: concatenate(Float64Array, folds.flatMap(ofClass)),
    actual: data.classCount > 0 ? targets.map((label) => +(label === positive)) : targets,
    weights: rowWeights && gather(rowWeights, rows),
  };
}

export function curvesOf(
  bound: BoundModel,
  folds: readonly FoldOutputs[],
  positive: number,
): Pick<SavedModel, "curves" | "errors"> {
  const { classes } = bound.model;
  const answered = answeredBy(bound, folds, positive);
  return classes.length > 0 ? { curves: classCurves(classes[positive], answered) } : { errors: errorCurves(answered) };
}

/** Evenly chosen held-out rows, as the number predicted and the actual one. */
export function heldOutPoints(bound: BoundTable, folds: readonly FoldOutputs[]): [number, number][] {
  const { predicted, actual } = answeredBy(bound, folds, 0);
  return spread([...predicted.keys()], POINTS_SHOWN).map((at) => [predicted[at], actual[at]]);
}
