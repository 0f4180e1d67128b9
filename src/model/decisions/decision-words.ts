// Where a model acts and what that comes to, in sentences that the panel, dtree and the report share.
import { capitalized, formatCount } from "../../base/text";
import type { SavedModel } from "../format/schema";
import { classLabel, evaluationName, formatPercent } from "../words";
import { actedShare, breakEven, costsOf, type Outcome, outcomeOf, precision, recall, savingOf } from "./costs";
import { classOfInterest } from "./interest";
import { formatAmount } from "./segments";

/** Text in pieces, of which some stand out. */
export type Phrase = (string | { strong: string })[];

export function plainText(phrase: Phrase): string {
  return phrase.map((piece) => (typeof piece === "string" ? piece : piece.strong)).join("");
}

/** On held-out rows if there are any. */
export function outcomeNow(model: SavedModel): Outcome | undefined {
  const confusion = (model.evaluation ?? model.training)?.confusion;
  return confusion && outcomeOf(confusion, classOfInterest(model));
}

export function ruleWords(model: SavedModel): Phrase {
  const { decision, options, classes = [] } = model;
  const name = { strong: classes[classOfInterest(model)] };
  if (!decision) return ["Acts where ", name, " is the likeliest class."];
  if (decision.cutoff > 1) return ["Acting costs more than a miss, so it never pays."];
  const costs = options?.cutoff === undefined ? costsOf(options) : undefined;
  const real = costs && options?.classWeight === "balanced" ? `; ${formatPercent(breakEven(costs))} unweighted` : "";
  const cutoff = { strong: formatPercent(decision.cutoff) };
  return ["Acts where the probability of ", name, " is at least ", cutoff, costs ? ` (break-even${real}).` : "."];
}

export function outcomeWords(model: SavedModel): Phrase {
  const { evaluation, options, classes = [] } = model;
  const outcome = outcomeNow(model);
  if (!outcome) return [];
  const [all, acted] = [outcome.positives + outcome.negatives, outcome.hits + outcome.falseAlarms];
  const source = evaluation ? evaluationName(evaluation) : "training rows, which flatter it";
  const words: Phrase = [`${capitalized(source)}${evaluation?.excludesEdits ? ", without the edits" : ""}: acts on `];
  const [share, weights] = [formatPercent(actedShare(outcome)), options?.weights];
  if (weights === undefined) words.push({ strong: formatCount(acted) }, ` of ${formatCount(all)} rows (${share})`);
  else words.push({ strong: share }, ` of the rows, weighted by ${weights}`);
  if (acted > 0) words.push(", is right in ", { strong: formatPercent(precision(outcome)) }, " of them");
  if (acted > 0 && outcome.positives > 0) {
    words.push(
      " and finds ",
      { strong: formatPercent(recall(outcome)) },
      ` of ${classLabel(classes[classOfInterest(model)])}`,
    );
  }
  const costs = costsOf(options);
  if (!costs || acted === 0) return [...words, "."];
  const value = savingOf(outcome, costs);
  const whole = formatAmount(Math.abs(value));
  return [...words, `. That ${value < 0 ? "loses" : "saves"} `, { strong: whole }, " against not acting."];
}
