// What a model's contributions add up to, and what to call it.

import { InputError } from "../base/errors";
import { range } from "../base/numbers";
import { listSome } from "../base/text";
import type { ExplainedOutput } from "../model/explanations/views";
import type { Ensemble, Model } from "../model/model";

function boosterOf({ predictor }: Model): Ensemble | undefined {
  return "trees" in predictor && predictor.aggregation === "sum" ? predictor : undefined;
}

/** What the model itself gives: a probability for each class, or its number. */
export function predictedOutputs({ classes, target, exposure, predictor }: Model): ExplainedOutput[] {
  if (classes.length === 0) return [{ name: exposure ? `${target} per ${exposure}` : target, isShare: false }];
  const what = "trees" in predictor && predictor.aggregation === "vote" ? "share of votes for" : "probability of";
  return classes.map((name, label) => ({ name: `${what} ${name}`, label, isShare: true }));
}

/** A booster's raw scores, since only they are sums; any other model's own outputs. */
export function explainedOutputs(model: Model): ExplainedOutput[] {
  const booster = boosterOf(model);
  const predicted = predictedOutputs(model);
  if (!booster) return predicted;
  const { link, linkScale = 1, initial = [0] } = booster;
  if (link === "identity" && linkScale === 1) return predicted;
  const names: Partial<Record<string, string>> = { logistic: "log-odds of", logit: "log-odds of", log: "log of" };
  const what = (linkScale === 1 && names[link]) || "raw score for";
  if (model.classes.length === 0) return [{ name: `${what} ${predicted[0].name}`, isShare: false }];
  const labels = initial.length === 1 ? [1] : range(initial.length);
  return labels.map((label) => ({ name: `${what} ${model.classes[label]}`, label, isShare: false }));
}

/** The class to explain: the one `named`, or else `usual`. */
export function labelToExplain(model: Model, named: string | undefined, usual: number): number {
  const { classes, target } = model;
  if (named === undefined) return usual;
  if (classes.includes(named)) return classes.indexOf(named);
  throw new InputError(
    classes.length === 0
      ? `The model predicts "${target}" as a number, so it has no class "${named}". Name none.`
      : `The model has no class "${named}". Choose one of: ${listSome(classes, 12)}.`,
  );
}

/** The output about a class, with its position. The first of two classes has the second's one score, negated. */
export function outputFor(model: Model, label: number): { output: ExplainedOutput; index: number; sign: number } {
  const outputs = explainedOutputs(model);
  if (outputs.length > 1) return { output: outputs[label], index: label, sign: 1 };
  const [output] = outputs;
  if (output.label === undefined || output.label === label) return { output, index: 0, sign: 1 };
  const name = output.name.slice(0, -model.classes[output.label].length) + model.classes[label];
  return { output: { ...output, name, label }, index: 0, sign: -1 };
}
