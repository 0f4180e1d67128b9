// Signs that rows depend on one another, so that folds drawn at random would flatter the model.

import type { Notice } from "../base/errors";
import { LruCache } from "../base/lru-cache";
import { countOf } from "../base/text";
import {
  FEW_COPIES,
  groupedBy,
  orderedBy,
  resolveOptions,
  structureOf,
  Trainer,
  type TrainingSet,
  thinnedTo,
} from "../learn";
import { formatScore, metrics } from "../model/metrics";
import type { ResolvedOptions } from "../model/options";
import { formatPercent } from "../model/words";
import { quoted } from "../table/values/labels";
import { runTrial, type Trial } from "./trial";

/** A trial needs the first number of rows to say anything, and takes about the second of a larger table. */
const TRIAL_ROWS = { least: 50, most: 20_000 };
/** Finer than the usual tree, since an ensemble learns a group by heart more readily still. */
const TRIAL_TREE = { prune: "none", maxLeaves: 128, missing: "learned", folds: 5 } as const;
/** Random folds flatter when the trial's score falls by this much, and by so many standard errors. */
const FALL = { gap: 0.05, errors: 2.5 };

type Role = "group" | "time";

const WORDS = {
  group: {
    kind: "grouped-rows",
    label: "Keep groups together",
    sign: (name: string) => `Several rows share each ${name}`,
    honestly: (name: string) => `on rows whose ${name} it has not seen`,
  },
  time: {
    kind: "time-order",
    label: "Score on later rows",
    sign: (name: string) => `The rows follow one another by ${name}`,
    honestly: () => "on rows later than those it learned from",
  },
};

/** The score of one fixed kind of tree. It stands for every model, so a warning does not come and go with the options. */
function trial(trainingSet: TrainingSet, { executor }: Trainer): Promise<Trial> {
  const minLeaf = Math.ceil(Math.sqrt(trainingSet.rows.length) / 8);
  const [options] = resolveOptions({ ...TRIAL_TREE, minLeaf }, trainingSet);
  const { classCount } = trainingSet.data;
  const metric = classCount === 0 ? "r2" : classCount === 2 ? "auc" : "accuracy";
  return runTrial(new Trainer(trainingSet, executor), options, metric);
}

async function structureNotice(trainer: Trainer, role: Role, column: string, isCertain: boolean): Promise<Notice[]> {
  const honest = role === "group" ? groupedBy(trainer.trainingSet, column) : orderedBy(trainer.trainingSet, column);
  // Folds by time learn from fewer rows, which must not pass for the effect of time.
  const random = role === "group" ? trainer.trainingSet : orderedBy(trainer.trainingSet, column, true);
  const rows = thinnedTo(honest, TRIAL_ROWS.most);
  const [before, after] = [await trial({ ...random, rows }, trainer), await trial({ ...honest, rows }, trainer)];
  const { metric } = before;
  const { kind, label, sign, honestly } = WORDS[role];
  const name = quoted(column);
  const isClear = (lead: number, error: number): boolean => lead > Math.max(FALL.gap, FALL.errors * error);
  // A tree that learned nothing on random folds has no score to be flattered.
  const hasLearned = isClear(before.score - (metric === "auc" ? 0.5 : 0), before.error);
  if (hasLearned && isClear(before.score - after.score, Math.hypot(before.error, after.error))) {
    const [from, to] = [before, after].map(({ score }) => formatScore(metric, score));
    const message = `${sign(name)}, so random folds flatter the score. A trial tree's ${metrics[metric].name} falls from ${from} to ${to} ${honestly(name)}.`;
    return [{ kind, level: "warning", message, column, offer: { label, options: { [role]: column } } }];
  }
  const message = `${sign(name)}, but a trial tree does no worse, allowing for chance, ${honestly(name)}.`;
  return isCertain ? [{ kind, level: "info", message, column, settings: [role] }] : [];
}

const tried = new WeakMap<TrainingSet, LruCache<Notice[]>>();

/** Points out a column that groups the rows or orders them in time. It is a warning only where a trial shows harm. */
export async function structureWarnings(trainer: Trainer, options: ResolvedOptions): Promise<Notice[]> {
  const { trainingSet, executor } = trainer;
  if (trainingSet.rows.length < TRIAL_ROWS.least) return [];
  const cache = tried.get(trainingSet) ?? new LruCache(1);
  tried.set(trainingSet, cache);
  return cache.get("", executor, async () => {
    const taken = [options.target, options.weights, options.exposure, options.group, options.time];
    const { group, isGroupNamed = false, time } = structureOf(trainingSet, taken);
    return [
      ...(group === undefined || trainingSet.groups
        ? []
        : await structureNotice(trainer, "group", group, isGroupNamed)),
      ...(time === undefined || trainingSet.times ? [] : await structureNotice(trainer, "time", time, true)),
    ];
  });
}

export function copiesWarning({ trainingSet: { rows }, foldSplitter }: Trainer, options: ResolvedOptions): Notice[] {
  const count = foldSplitter.copies(options)?.count ?? 0;
  if (count < Math.max(2, FEW_COPIES * rows.length)) return [];
  const effect =
    options.prune === "cv"
      ? "The score holds them out together, but cross-validated pruning does not, so the tree may be too large."
      : "They are held out together, so they do not flatter the score, but each counts in training.";
  const message = `${countOf(count, "row")} (${formatPercent(count / rows.length)}) are duplicates of others. ${effect}`;
  return [{ kind: "duplicate-rows", level: "warning", message, settings: ["splitCopies"] }];
}
