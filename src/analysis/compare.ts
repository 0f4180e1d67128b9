// Every kind of model on the same folds, and what that says of the user's tree.

import { InputError, UsageError } from "../base/errors";
import { sum } from "../base/numbers";
import { formatCount } from "../base/text";
import {
  ensembleMethods,
  type Fold,
  fitForScoring,
  metricFor,
  resolveOptions,
  type Trainer,
  trainingSetOptions,
} from "../learn";
import { algorithms } from "../model/algorithms";
import { formatScore, leadOver, metrics, namedScore, scoreBy } from "../model/metrics";
import { isEnsemble, type Options, type ResolvedOptions } from "../model/options";
import type { Comparison, Contender } from "../model/views";
import { formatMeasure, modelNames } from "../model/words";
import { baselineOutputs, HeldOutScorer, scoringPlan } from "./evaluate";

type Result = NonNullable<Contender["result"]>;
type ScoredContender = Contender & { result: Result };

const QUICKEST_ENSEMBLE = "hist-boosting";
const COMBINATIONS = ["blend", "weighted-blend", "stack"] as const;

function contendersFor(current: Options, shared: Options, hasEdits: boolean): Contender[] {
  const name = isEnsemble(current) ? "Your model" : "Your tree";
  return [
    { id: "baseline", label: "Baseline" },
    ...(["id3", "c45", "cart"] as const).map((id) => ({
      id,
      label: modelNames[id],
      options: { ...shared, algorithm: id },
    })),
    { id: "current", label: hasEdits ? `${name}, before your edits` : name, options: current },
    ...[...ensembleMethods, "hist-boosting" as const, ...COMBINATIONS].map((id) => ({
      id,
      label: modelNames[id],
      options: { ...shared, ensemble: id },
    })),
  ];
}

/** A single tree's size is that of the tree that opens; an ensemble's is that of its last fold. */
async function measure(
  trainer: Trainer,
  folds: Fold[],
  { method, metric }: Comparison,
  asked?: Options,
): Promise<Result> {
  const { trainingSet } = trainer;
  const started = performance.now();
  const board = new HeldOutScorer(trainingSet, metric);
  const foldScores: number[] = [];
  let size = { trees: 0, leaves: 1 };
  if (asked) {
    const [options] = resolveOptions(asked, trainingSet);
    await trainer.inOrder(
      folds,
      ({ training }) => fitForScoring(trainer, training, options),
      (fit, fold) => {
        foldScores.push(board.add(fold, fit.outputsFor));
        size = fit;
      },
    );
    if (!isEnsemble(options)) size = await fitForScoring(trainer, trainer.foldSplitter.main(options).training, options);
  } else {
    for (const fold of folds) {
      const outputsFor = baselineOutputs(trainingSet, fold.training);
      foldScores.push(board.add(fold, ({ length }) => outputsFor(length)));
    }
  }
  const scores = board.result(method);
  return {
    score: scoreBy(metric, scores),
    standardError: scores.metricError ?? 0,
    foldScores,
    trees: size.trees,
    leaves: size.leaves,
    ms: performance.now() - started,
  };
}

/** The contenders whose remembered work this one builds on, so that its time is what it would take alone. */
function buildsOn(id: string): readonly string[] {
  if (id === "stack") return [...ensembleMethods, "weighted-blend"];
  return id === "blend" || id === "weighted-blend" ? ensembleMethods : [];
}

function verdictOf({ contenders, metric }: Comparison): string {
  const finished = contenders.filter((each): each is ScoredContender => each.result !== undefined);
  const [baseline, ...models] = finished;
  const current = models.find(({ id }) => id === "current");
  const { name, isShare } = metrics[metric];
  const show = (score: number): string =>
    metric === "accuracy" ? formatScore(metric, score) : namedScore(metric, score);
  const lead = (first: ScoredContender, second: ScoredContender): number =>
    leadOver(metric, first.result.score, second.result.score);
  const best = models.reduce((top, each) => (lead(each, top) > 0 ? each : top), current ?? baseline);
  if (lead(best, baseline) <= best.result.standardError) {
    return `No model beats the baseline (${show(baseline.result.score)}) by more than one standard error.`;
  }
  const theBest = `the best model, ${best.label} (${show(best.result.score)})`;
  if (!current) return `Nothing beats ${theBest}.`;
  const { trees, leaves, score } = current.result;
  const yours = trees === 1 ? `The ${formatCount(leaves)}-leaf tree` : `Your ensemble of ${formatCount(trees)} trees`;
  if (best === current) return `${yours} (${show(score)}) scores as well as any model here.`;
  const gap = lead(best, current);
  if (gap <= best.result.standardError) return `${yours} (${show(score)}) is within one standard error of ${theBest}.`;
  const lost = `${isShare ? `${(100 * gap).toFixed(1)} points` : formatMeasure(gap)} of ${name}`;
  return `${yours} (${show(score)}) gives up ${lost} to ${theBest}.`;
}

/** There is something to say once the user's model has another beside it. */
function verdictSoFar(comparison: Comparison): string | undefined {
  const scored = comparison.contenders.filter(({ options, result }) => options && result);
  const own = scored.find(({ id }) => id === "current");
  if (!own || scored.every(({ result }) => result === own.result)) return undefined;
  return `So far, ${verdictOf(comparison).replace(/^./, (first) => first.toLowerCase())}`;
}

/** The contender that is the user's model under another name, and so is scored for both. */
function twinOf(
  own: ResolvedOptions,
  { contenders, method }: Comparison,
  { trainingSet }: Trainer,
): Contender | undefined {
  const namesake = contenders.find(({ id }) => id === (isEnsemble(own) ? own.ensemble : own.algorithm));
  const spelled = (options: Options): string => JSON.stringify(resolveOptions(options, trainingSet)[0]);
  return namesake?.options && spelled(namesake.options) === spelled({ folds: method.folds, ...own })
    ? namesake
    : undefined;
}

/** The trees, then the ensemble that gives most for its time, then the rest. A blend follows its parts. */
function turnOf({ id, options = {} }: Contender): number {
  if (!isEnsemble(options)) return id === "id3" || id === "c45" ? 1 : 0;
  if (id === QUICKEST_ENSEMBLE) return 2;
  return id === "current" ? 3 : 4;
}

export interface ComparisonRequest {
  options: Options;
  hasEdits: boolean;
  /** Gives a contender's result, remembered or by `measure`. */
  recall(key: string, measure: () => Promise<Result>): Promise<Result>;
  onPartial(partial: Comparison): void;
}

export async function compareModels(
  given: Trainer,
  { options, hasEdits, recall, onPartial }: ComparisonRequest,
): Promise<Comparison> {
  const { trainingSet, executor } = given;
  // Turning scores off makes no sense here.
  const current = { ...options, folds: options.folds || undefined };
  const [resolved] = resolveOptions(current, trainingSet);
  const [folds, method] = scoringPlan(given, resolved);
  if (folds.length === 0) throw new InputError("One row is too few to compare models on. Add rows to the table.");
  const { classWeight, holdout, splitCopies, seed } = options;
  const { isAuto: _, ...columns } = trainingSetOptions(options);
  const shared = { ...columns, classWeight, holdout, splitCopies, seed, metric: options.metric, folds: method.folds };
  const metric = metricFor(resolved, trainingSet);
  const contenders = contendersFor(current, shared, hasEdits);
  const comparison: Comparison = { target: resolved.target, metric, method, contenders };
  const ownTimes = new Map<string, number>();
  // Nothing that was grown before may shorten the times.
  const trainer = given.withEmptyCache();
  const score = async (contender: Contender): Promise<void> => {
    const { id, options: asked } = contender;
    if (resolved.task === "regression" && algorithms[asked?.algorithm ?? "cart"].criterion) {
      contender.skipped = "It predicts only classes.";
      return;
    }
    try {
      const scorer = (id === "current" ? given.withEmptyCache() : trainer).withoutProgress();
      const result = await recall(JSON.stringify([id, metric, asked ?? shared]), () =>
        measure(scorer, folds, comparison, asked),
      );
      ownTimes.set(id, result.ms);
      contender.result = {
        ...result,
        ms: Math.round(result.ms + sum(buildsOn(id).map((part) => ownTimes.get(part) ?? 0))),
      };
    } catch (error) {
      if (!(error instanceof InputError || error instanceof UsageError)) throw error;
      contender.skipped = error.message;
    }
  };
  const own = contenders.find(({ id }) => id === "current") as Contender;
  const twin = twinOf(resolved, comparison, given);
  const turns = contenders.filter((each) => each !== own || !twin).sort((a, b) => turnOf(a) - turnOf(b));
  for (const [at, contender] of turns.entries()) {
    onPartial({ ...comparison, verdict: verdictSoFar(comparison) });
    executor.report({ message: `Scoring ${contender.label}`, share: at / turns.length });
    await score(contender);
    if (contender === twin) Object.assign(own, { result: twin.result, skipped: twin.skipped });
  }
  return { ...comparison, verdict: verdictOf(comparison) };
}
