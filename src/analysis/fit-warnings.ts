// Signs that a model learned too little, or learned noise. Each offers only a change that should score better.

import type { Notice } from "../base/errors";
import { formatCount } from "../base/text";
import {
  chooseSize,
  errorScale,
  FEW_LEVELS,
  LARGER_TIMES,
  leafLimit,
  mayOfferLarger,
  resolveOptions,
  scoreOfError,
  sizeMetric,
  THIN_LEVEL_ROWS,
  type Trainer,
  type TrainingSet,
} from "../learn";
import type { SavedModel } from "../model/format/schema";
import { formatScore, leadOver, metrics, namedScore, scoreBy, usualMetric } from "../model/metrics";
import type { Predictor } from "../model/model";
import { type ResolvedOptions, ROWS_FOR_AUTO } from "../model/options";
import { leafCount } from "../model/tree";
import { formatPercent } from "../model/words";
import { gainShares } from "./importances";
import { runTrial } from "./trial";

/** A gap between training and held-out scores of this much, or of this share of the baseline's loss, is overfitting. */
const LARGE_GAP = 0.15;
/** A larger tree is tried once the chosen one has this share of the leaves allowed. */
const LARGER = { fromShare: 0.6, leastLead: 0.01 };
/** A column of thin levels is pointed out once it has this share of the gain. */
const THIN_SHARE = 0.5;
const ROUNDING = 1e-9;

type Results = Pick<SavedModel, "training" | "evaluation" | "pruning" | "metric">;

function scoreWarnings(options: ResolvedOptions, results: Results, predictor: Predictor): Notice[] {
  const { training, evaluation, pruning, metric = usualMetric(options.task) } = results;
  const baseline = `the baseline of always predicting ${options.task === "classification" ? "the commonest class" : "the mean"}`;
  const isTree = predictor.method === "tree";
  const warning = (kind: string, message: string): Notice => ({ kind, level: "warning", message });
  const isChosen = options.prune === "cv" || (options.prune === "auto" && options.leaves === undefined);
  if (isTree && predictor.tree.size === 1 && isChosen && (pruning?.grownLeaves ?? 1) > 1) {
    return [
      warning(
        "no-better-than-baseline",
        `On rows they had not seen, no tree did better than ${baseline}, so this one is a single leaf.`,
      ),
    ];
  }
  if (!evaluation || !training) return [];
  const [trained, heldOut, doingNothing] = [training, evaluation, evaluation.baseline].map((scores) =>
    scoreBy(metric, scores),
  );
  const show = (score: number): string =>
    metric === "accuracy" ? formatScore(metric, score) : namedScore(metric, score);
  const chance = 2 * (evaluation.metricError ?? evaluation.standardError);
  const warnings: Notice[] = [];
  if (leadOver(metric, heldOut, doingNothing) <= Math.min(chance, 2 * (evaluation.leadError ?? Infinity))) {
    const message = `On rows it had not seen, this model (${show(heldOut)}) does no better, allowing for chance, than ${baseline} (${show(doingNothing)}).`;
    warnings.push(warning(options.prune === "none" ? "below-baseline" : "no-better-than-baseline", message));
  }
  // An ensemble fits its training rows by design, and a size that cross-validation chose would score worse if cut.
  const largeGap = LARGE_GAP * (metrics[metric].isLoss ? doingNothing : 1);
  // Trees cut back under automatic pruning are spared too, or simplifying one would bring on the warning.
  const isCutBack = isTree && options.prune === "auto" && leafCount(predictor.tree) < (pruning?.grownLeaves ?? 0);
  if (isTree && !isChosen && !isCutBack && leadOver(metric, trained, heldOut) >= Math.max(largeGap, chance)) {
    const message = `The tree scores ${show(trained)} on its training rows but ${show(heldOut)} on held-out rows: it overfits, having learned their noise. Trust the held-out score.`;
    warnings.push(warning("overfit", message));
  }
  return warnings;
}

/** Without automatic pruning's pooling: columns whose splits are mostly of levels with a few rows each. */
function thinLevelWarnings({ signature, rows }: TrainingSet, options: ResolvedOptions, predictor: Predictor): Notice[] {
  if (options.prune === "auto" || rows.length < ROWS_FOR_AUTO) return [];
  const shares = gainShares(predictor, signature.features.length);
  return signature.features.flatMap(({ name, levels = [] }, column) => {
    if (levels.length <= FEW_LEVELS || shares[column] < THIN_SHARE || rows.length / levels.length >= THIN_LEVEL_ROWS)
      return [];
    const message = `${formatPercent(shares[column])} of the gain comes from "${name}", whose ${formatCount(levels.length)} levels have so few rows each that they may separate the target by chance.`;
    return { kind: "thin-levels", level: "warning", message, column: name };
  });
}

/** Automatic pruning, where it is not in use and scores better on the same folds. Some targets need a larger tree than it allows. */
async function offerAuto(trainer: Trainer, options: ResolvedOptions, results: Results): Promise<Notice["offer"]> {
  const { trainingSet } = trainer;
  const { evaluation, metric = usualMetric(options.task) } = results;
  if (options.prune === "auto" || options.algorithm !== "cart" || trainingSet.rows.length < ROWS_FOR_AUTO)
    return undefined;
  if (evaluation) {
    // A least leaf of 1 is only the default of other pruning.
    const minLeaf = options.minLeaf === 1 ? undefined : options.minLeaf;
    const [auto] = resolveOptions({ ...options, prune: "auto", ccpAlpha: undefined, minLeaf }, trainingSet);
    const { score } = await runTrial(trainer, auto, metric);
    if (leadOver(metric, score, scoreBy(metric, evaluation)) <= ROUNDING) return undefined;
  }
  const label = `Use automatic pruning${options.ccpAlpha === undefined ? "" : " in place of the penalty"}`;
  return { label, options: { prune: "auto" } };
}

export async function fitWarnings(
  trainer: Trainer,
  options: ResolvedOptions,
  results: Results,
  predictor: Predictor,
): Promise<Notice[]> {
  const ofLevels = thinLevelWarnings(trainer.trainingSet, options, predictor);
  const warnings = [...ofLevels, ...scoreWarnings(options, results, predictor)];
  const mayHelp = (predictor.method === "tree" ? warnings : ofLevels).length > 0;
  const offer = mayHelp ? await offerAuto(trainer, options, results) : undefined;
  return [
    ...warnings.map((warning) => ({ ...warning, offer })),
    ...(await largerTreeOffer(trainer, options, predictor)),
  ];
}

/** Automatic pruning stops at a size that can be read. This says so where that costs a clear part of the score. */
async function largerTreeOffer(trainer: Trainer, options: ResolvedOptions, predictor: Predictor): Promise<Notice[]> {
  if (predictor.method !== "tree" || !mayOfferLarger(options)) return [];
  const limit = leafLimit(options, trainer.trainingSet);
  if (leafCount(predictor.tree) < LARGER.fromShare * limit) return [];
  const { training } = trainer.foldSplitter.main(options);
  const maxLeaves = LARGER_TIMES * limit;
  const [usual, larger] = [
    await chooseSize(trainer, training, options),
    await chooseSize(trainer, training, { ...options, maxLeaves }),
  ];
  const metric = sizeMetric(options, trainer.trainingSet);
  const lead = usual.error - larger.error;
  const least = LARGER.leastLead * errorScale(metric, usual.rootError);
  if (larger.leaves < 2 * usual.leaves || lead <= Math.max(least, larger.standardError)) return [];
  const [theirs, ours] = [larger, usual].map(({ error, rootError }) => scoreOfError(metric, error, rootError));
  const message = `When sizes were compared, about ${formatCount(larger.leaves)} leaves scored better: ${namedScore(metric, theirs)} against ${formatScore(metric, ours)}.`;
  return [
    { kind: "larger-tree", level: "info", message, offer: { label: "Open the larger tree", options: { maxLeaves } } },
  ];
}
