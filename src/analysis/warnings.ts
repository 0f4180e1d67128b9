// Signs that a result should not be taken at its word.

import type { Notice } from "../base/errors";
import { gather, largestAt, sum } from "../base/numbers";
import { countOf, listSome } from "../base/text";
import { growTree, onlyColumn, summarizeSample, type Trainer, type TrainingSet, treeParams } from "../learn";
import { decideClass } from "../model/decisions/decision";
import type { SavedModel } from "../model/format/schema";
import { scoreBy, usualMetric } from "../model/metrics";
import type { Predictor } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { treeOutputs } from "../model/predict";
import { formatMeasure, formatPercent } from "../model/words";
import { copiesWarning, structureWarnings } from "./dependence";
import { addScores } from "./evaluate";
import { fitWarnings } from "./fit-warnings";
import { Scorer } from "./scores";

const LEAK = { rows: 500, score: 0.98, errorLeft: 0.05, smallestLeaf: 10 };
const RARE = { rows: 5, share: 0.02 };

const FEW_EFFECTIVE_ROWS = 50;

type Results = Pick<SavedModel, "training" | "evaluation" | "importances" | "pruning" | "metric">;

function warning(kind: string, message: string, column?: string): Notice[] {
  return [{ kind, level: "warning", message, column }];
}

function targetWarnings({ data, rows, signature: { target, classes } }: TrainingSet): Notice[] {
  const { isPure, outputs } = summarizeSample(data, { rows }, classes.length > 0 ? "gini" : "mse");
  if (isPure) {
    const only = classes.length > 0 ? `one class, "${classes[decideClass(outputs)]}"` : `one value, ${outputs[0]}`;
    return warning(
      "constant-target",
      `"${target}" has only ${only}, so there is nothing to tell apart. Choose another target.`,
      target,
    );
  }
  const even = rows.length / classes.length;
  const rare = classes.flatMap((label, at) => {
    const isRare = outputs[at] < even / 4 && (outputs[at] < RARE.rows || outputs[at] < RARE.share * rows.length);
    return isRare ? [`"${label}" (${countOf(outputs[at], "row")})`] : [];
  });
  if (rare.length === 0) return [];
  const subject = rare.length === 1 ? "One class is rare" : `${rare.length} classes are rare`;
  return warning(
    "rare-class",
    `${subject}: ${listSome(rare, 3)}. There are few rows to learn from or to score on, so read the recall of each.`,
    target,
  );
}

/** Grows a tree on the most important column alone, with leaves too large to learn rows by heart. */
async function leakWarning(trainer: Trainer, options: ResolvedOptions, results: Results): Promise<Notice[]> {
  const { trainingSet, executor } = trainer;
  const { rows, signature } = trainingSet;
  if (rows.length < LEAK.rows || !results.training || scoreBy(usualMetric(options.task), results.training) < LEAK.score)
    return [];
  const column = largestAt(signature.features.map(({ name }) => results.importances?.[name] ?? 0));
  const data = onlyColumn(trainingSet.data, column);
  if (data.levelCounts[0] > rows.length / LEAK.smallestLeaf) return [];
  const criterion = data.classCount > 0 ? "gini" : "mse";
  const maxLeaves = Math.max(32, 2 * data.classCount);
  const plain = {
    ...options,
    algorithm: "cart",
    criterion,
    prune: "none",
    missing: "learned",
    maxDepth: undefined,
  } as const;
  const tree = await growTree(
    data,
    { rows },
    treeParams({ ...plain, maxLeaves, minLeaf: LEAK.smallestLeaf }, rows.length),
    executor,
  );
  const score = addScores(new Scorer(data.classCount), trainingSet, rows, treeOutputs(tree, { ...data, rows })).score();
  const baseline = data.classCount > 0 ? Math.max(...tree.outputs.subarray(0, tree.width)) / rows.length : 0;
  if (score < LEAK.score || 1 - score > LEAK.errorLeft * (1 - baseline) || tree.size === 1) return [];
  const { name } = signature.features[column];
  const shown = data.classCount > 0 ? `accuracy ${formatPercent(score)}` : `R² ${formatMeasure(score)}`;
  return warning(
    "leak",
    `"${name}" alone predicts "${signature.target}" suspiciously well (${shown}). If it is derived from the target, or known only afterwards, leave it out.`,
    name,
  );
}

/** Warns of a few heavy rows. Kish's effective size says how many equal rows the weighted ones are worth. */
function heavyRowsWarning({ rows, rowWeights }: TrainingSet): Notice[] {
  if (!rowWeights) return [];
  const weights = gather(rowWeights, rows);
  const effectiveRows = sum(weights) ** 2 / sum(weights.map((weight) => weight * weight));
  if (effectiveRows >= Math.min(FEW_EFFECTIVE_ROWS, rows.length / 2)) return [];
  return warning(
    "heavy-rows",
    "A few rows carry most of the weight, and a row is held out whole, so the held-out score is unreliable. If the weights are counts, give each case its own row.",
  );
}

export async function findWarnings(
  trainer: Trainer,
  options: ResolvedOptions,
  results: Results,
  predictor: Predictor,
): Promise<Notice[]> {
  const ofTarget = targetWarnings(trainer.trainingSet);
  if (ofTarget[0]?.kind === "constant-target") return ofTarget;
  return [
    ...(await leakWarning(trainer, options, results)),
    ...(results.evaluation ? await structureWarnings(trainer, options) : []),
    ...(results.evaluation ? heavyRowsWarning(trainer.trainingSet) : []),
    ...(await fitWarnings(trainer, options, results, predictor)),
    ...ofTarget,
    ...(results.evaluation ? copiesWarning(trainer, options) : []),
  ];
}
