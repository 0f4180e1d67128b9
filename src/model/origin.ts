// How a model that another library fitted is spoken of: its kind, its raw score, and what it does with a gap.
import type { Combining, Link } from "./ensembles";
import type { SavedModel } from "./format/schema";
import type { RawScore } from "./views";
import { modelNames } from "./words";

type Origin = SavedModel["origin"];

/** `Random forest`, `LightGBM gradient boosting`, `scikit-learn ExtraTreesRegressor`. */
export function modelName(origin: Origin, method: keyof typeof modelNames): string {
  if (!origin) return modelNames[method];
  return `${origin.library} ${origin.kind ?? (method === "cart" ? "tree" : modelNames[method].toLowerCase())}`;
}

/** `Fitted by XGBoost 3.1.0, with the objective binary:logistic.` `spell` may quote the file's words. */
export function originSentence(origin: NonNullable<Origin>, spell: (text: string) => string = String): string {
  const { library, version, objective } = origin;
  const fitter = spell(version ? `${library} ${version}` : library);
  return `Fitted by ${fitter}${objective ? `, with the objective ${spell(objective)}` : ""}.`;
}

/** The library whose float32 rounding a model follows. Files from before `origin` came only from scikit-learn. */
export function roundedBy({ origin }: Pick<SavedModel, "origin">): string {
  return origin?.library ?? "scikit-learn";
}

const scoreNames: Record<Link, string> = {
  identity: "step",
  logistic: "log-odds",
  logit: "log-odds",
  "one-vs-rest": "log-odds",
  softmax: "raw score",
  log: "log score",
  "square-root": "root score",
};

/** `positive` is the second of two classes. */
export function rawScoreOf(
  { link, linkScale = 1 }: Combining & { linkScale?: number },
  positive: string = "",
): RawScore {
  const score = linkScale === 1 ? "score" : `${linkScale} × score`;
  const logistic = `1 / (1 + exp(-${score}))`;
  const formulas: Record<Link, string> = {
    identity: `The prediction is ${linkScale === 1 ? "the score" : score}.`,
    logistic: `The probability of ${/^-?[\d.]+$/.test(positive) ? "class " : ""}${positive} is ${logistic}.`,
    logit: `The prediction is ${logistic}.`,
    "one-vs-rest": `Each class's probability is ${logistic}, so they need not add up to 1.`,
    softmax: `The probabilities are the softmax of the scores${linkScale === 1 ? "" : `, each times ${linkScale}`}.`,
    log: `The prediction is exp(${score}).`,
    "square-root": `The prediction is the square of ${linkScale === 1 ? "the score" : score}, with its sign.`,
  };
  return { name: linkScale === 1 ? scoreNames[link] : "raw score", formula: formulas[link] };
}
