// A trained model with its class of interest, cutoff and costs. These change what is made of its answers and not the
// answers, so the trees and the held-out answers are those of the model without them.
import { curvesOf, decisionFor } from "../analysis/decided";
import { type Evaluated, scoreRows, withDecision } from "../analysis/evaluate";
import { LeafCounter } from "../analysis/tallies";
import type { Notice } from "../base/errors";
import type { TrainedModel } from "../learn";
import type { DecisionOptions } from "../model/decisions/costs";
import type { Model } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import type { ModelHead } from "../model/views";
import type { Answers } from "./answers";

interface ScoredModel {
  model: Model;
  head: ModelHead;
  notices: Notice[];
  evaluated?: Evaluated;
  scoreMs?: number;
  answers: Answers;
}

export async function decidedModel<Scored extends ScoredModel>(
  plain: Scored,
  trained: TrainedModel,
  options: ResolvedOptions,
  deciding: DecisionOptions,
): Promise<Scored> {
  const started = performance.now();
  const { positive, decision, notices } = decisionFor(trained, deciding);
  const model = { ...plain.model, decision };
  const { predictor } = model;
  const { trainer, executor, trainingRows, heldOutRows } = trained;
  const folds = plain.evaluated?.folds;
  const curves =
    folds && (await plain.answers.get(["curves", positive], executor, () => curvesOf(trained, folds, positive)));
  const heldOut =
    predictor.method === "tree" && heldOutRows.length > 0
      ? await plain.answers.get(["held out"], executor, () =>
          new LeafCounter(predictor.tree).add(trained, heldOutRows, executor.checkCancelled).tallies(),
        )
      : undefined;
  const evaluated =
    decision && plain.evaluated ? withDecision(trainer, options, plain.evaluated, decision) : plain.evaluated;
  const head: ScoredModel["head"] = {
    ...plain.head,
    decision: decision && { positive: model.classes[positive], cutoff: decision.cutoff },
    options: { ...options, ...deciding },
    training: decision ? await scoreRows({ ...trained, model }, trainingRows, plain.head.metric) : plain.head.training,
    evaluation: evaluated?.evaluation,
    ...curves,
    heldOut,
  };
  return {
    ...plain,
    model,
    head,
    evaluated,
    notices: [...plain.notices, ...notices],
    scoreMs: (plain.scoreMs ?? 0) + performance.now() - started,
  };
}
