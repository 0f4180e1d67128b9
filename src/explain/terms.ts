// A model as a sum of trees, which is what TreeSHAP can explain.

import { InputError } from "../base/errors";
import { sum } from "../base/numbers";
import { decideClass } from "../model/decisions/decision";
import type { Ensemble, Model } from "../model/model";
import { answersOf, type Tree } from "../model/tree";
import { modelNames } from "../model/words";
import { coverShares } from "./tree-shap";

export interface Term {
  tree: Tree;
  scale: number;
  /** What a leaf gives: its number, its class shares, or one vote for its class. */
  gives: "value" | "shares" | "vote";
  /** The output that a value is added to. Shares and votes go to every class. */
  output: number;
}

export interface Sum {
  terms: Term[];
  /** What each output starts from. */
  initial: number[];
}

const OTHER_WAYS = "Partial dependence and a summary as one tree work for any model.";

function termsOf({ aggregation, trees, initial = [0], learningRate = 1 }: Ensemble, hasClasses: boolean): Term[] {
  const votes = sum(trees.map(({ vote = 1 }) => vote));
  return trees.map(({ tree, vote = 1 }, index): Term => {
    if (aggregation === "sum") return { tree, scale: learningRate, gives: "value", output: index % initial.length };
    if (aggregation === "vote") return { tree, scale: vote / votes, gives: "vote", output: 0 };
    return { tree, scale: 1 / votes, gives: hasClasses ? "shares" : "value", output: 0 };
  });
}

/** Why a model's outputs are no sum over its trees, if they are not. A booster's raw score is one. */
export function whyNotAdditive({ predictor }: Model): string | undefined {
  if (predictor.method === "tree") return undefined;
  const refusal = (why: string): string => `${why}, so exact contributions cannot be worked out. ${OTHER_WAYS}`;
  if ("trees" in predictor) {
    const why = "AdaBoost predicts a number by the median of its trees, and not by their sum";
    return predictor.aggregation === "median" ? refusal(why) : undefined;
  }
  if (predictor.top) return refusal("A stack passes its parts' answers through another tree, and does not add them up");
  const part = predictor.parts.find(
    ({ aggregation, link }, at) => predictor.weights?.[at] !== 0 && (aggregation === "median" || link !== "identity"),
  );
  if (!part) return undefined;
  const what = part.aggregation === "median" ? "median" : "answer after its link function";
  const blend = modelNames[predictor.method].toLowerCase();
  return refusal(`This ${blend} takes in ${modelNames[part.method]}'s ${what}, which is no sum of trees`);
}

export function sumOf(model: Model): Sum {
  const refusal = whyNotAdditive(model);
  if (refusal) throw new InputError(refusal);
  const { predictor, classes } = model;
  const hasClasses = classes.length > 0;
  const zeros = hasClasses ? classes.map(() => 0) : [0];
  if (predictor.method === "tree") {
    const gives = hasClasses ? "shares" : "value";
    return { terms: [{ tree: predictor.tree, scale: 1, gives, output: 0 }], initial: zeros };
  }
  if ("trees" in predictor) return { terms: termsOf(predictor, hasClasses), initial: predictor.initial ?? zeros };
  const parts = predictor.parts
    .map((part, at) => ({ part, weight: predictor.weights?.[at] ?? 0 }))
    .filter(({ weight }) => weight !== 0);
  // A booster that gets here predicts a number, and may scale its score first.
  const scaled = parts.map(({ part, weight }) => ({ part, weight: weight * (part.linkScale ?? 1) }));
  return {
    terms: scaled.flatMap(({ part, weight }) =>
      termsOf(part, hasClasses).map((term) => ({ ...term, scale: weight * term.scale })),
    ),
    initial: zeros.map((_, at) => sum(scaled.map(({ part, weight }) => weight * (part.initial?.[at] ?? 0)))),
  };
}

/** The positions among `outputs` that a term adds to. They are consecutive. */
export function placesOf({ gives, output }: Term, outputs: readonly number[]): number[] {
  return [...outputs.keys()].filter((at) => gives !== "value" || outputs[at] === output);
}

/** For each node, what a row that ends there adds to each of `outputs`. */
export function nodeValues({ tree, scale, gives }: Term, outputs: readonly number[]): Float64Array {
  const { size, width } = tree;
  const answers = answersOf(tree);
  if (gives === "value") return answers.map((value) => scale * value);
  const values = new Float64Array(size * outputs.length);
  for (let id = 0; id < size; id++) {
    const winner = decideClass(answers, id * width, width);
    let total = 0;
    for (let label = 0; label < width; label++) total += answers[id * width + label];
    for (let at = 0; at < outputs.length && total > 0; at++) {
      const share = gives === "vote" ? +(outputs[at] === winner) : answers[id * width + outputs[at]] / total;
      values[id * outputs.length + at] = scale * share;
    }
  }
  return values;
}

/** Each output when no column is known: the leaves' mean by their training weight. */
export function baseOf({ terms, initial }: Sum, outputs: readonly number[]): number[] {
  const base = outputs.map((output) => initial[output]);
  for (const term of terms) {
    const places = placesOf(term, outputs);
    if (places.length === 0) continue;
    const { size, column, childStart, children } = term.tree;
    const [values, covers] = [nodeValues(term, outputs), coverShares(term.tree)];
    // A child comes after its parent, whose cover is by then its share of the whole.
    for (let id = 0; id < size; id++) {
      for (let slot = childStart[id]; slot < childStart[id + 1]; slot++) covers[children[slot]] *= covers[id];
      if (column[id] >= 0) continue;
      for (let at = 0; at < places.length; at++) base[places[at]] += covers[id] * values[id * places.length + at];
    }
  }
  return base;
}
