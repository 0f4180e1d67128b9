// Signs that a result should not be taken at its word.

import type { Notice } from "../base/errors";
import { gather, largestAt, sum } from "../base/numbers";
import { countOf, listSome } from "../base/text";
import { growTree, onlyColumn, rowsWithGaps, type Trainer, type TrainingSet, treeParams } from "../learn";
import { classSizes } from "../model/bound-table";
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
  const first = data.targets[rows[0]];
  if (rows.every((row) => data.targets[row] === first)) {
    const only = classes.length > 0 ? `one class, "${classes[first]}"` : `one value, ${first}`;
    return warning(
      "constant-target",
      `"${target}" has only ${only}, so there is nothing to tell apart. Choose another target.`,
      target,
    );
  }
  const sizes = classSizes(data, rows);
  const even = rows.length / classes.length;
  const rare = classes.flatMap((label, at) => {
    const isRare = sizes[at] < even / 4 && (sizes[at] < RARE.rows || sizes[at] < RARE.share * rows.length);
    return isRare ? [`"${label}" (${countOf(sizes[at], "row")})`] : [];
  });
  if (rare.length === 0) return [];
  const subject = rare.length === 1 ? "One class is rare" : `${rare.length} classes are rare`;
  return warning(
    "rare-class",
    `${subject}: ${listSome(rare, 3)}. There are few rows to learn from or to score on, so read the recall of each.`,
    target,
  );
}

function isSuspicious(score: number, baseline: number): boolean {
  return score >= LEAK.score && 1 - score <= LEAK.errorLeft * (1 - baseline);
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
  if (!isSuspicious(score, baseline) || tree.size === 1) return [];
  const { name } = signature.features[column];
  const shown = data.classCount > 0 ? `accuracy ${formatPercent(score)}` : `R² ${formatMeasure(score)}`;
  return warning(
    "leak",
    `"${name}" alone predicts "${signature.target}" suspiciously well (${shown}). If it is derived from the target, or known only afterwards, leave it out.`,
    name,
  );
}

/**
 * Finds the columns that are filled in for only one class, such as a cause of death. A search with surrogates skips
 * the gaps and so never sees this, while any ensemble lives on it.
 */
function gapLeakWarnings({ data, rows, signature }: TrainingSet): Notice[] {
  if (data.classCount < 2 || rows.length < LEAK.rows) return [];
  const isUsed = new Uint8Array(data.rowCount);
  for (let at = 0; at < rows.length; at++) isUsed[rows[at]] = 1;
  const all = classSizes(data, rows);
  const baseline = Math.max(...all) / rows.length;
  return signature.features.flatMap(({ name }, column) => {
    const gaps = new Float64Array(data.classCount);
    for (const row of rowsWithGaps(data, column)) if (isUsed[row]) gaps[data.targets[row]]++;
    const score = (Math.max(...gaps) + Math.max(...all.map((count, at) => count - gaps[at]))) / rows.length;
    if (!isSuspicious(score, baseline)) return [];
    return warning(
      "leak",
      `Whether "${name}" is missing predicts "${signature.target}" suspiciously well (accuracy ${formatPercent(score)}). If it is filled in only afterwards, leave it out.`,
      name,
    );
  });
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
  const ofGaps = gapLeakWarnings(trainer.trainingSet);
  const ofValues = await leakWarning(trainer, options, results);
  return [
    ...ofGaps,
    ...ofValues.filter(({ column }) => !ofGaps.some((other) => other.column === column)),
    ...(results.evaluation ? await structureWarnings(trainer, options) : []),
    ...(results.evaluation ? heavyRowsWarning(trainer.trainingSet) : []),
    ...(await fitWarnings(trainer, options, results, predictor)),
    ...ofTarget,
    ...(results.evaluation ? copiesWarning(trainer, options) : []),
  ];
}
