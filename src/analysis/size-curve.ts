// Training and held-out error along the pruning path.
import { range, spread } from "../base/numbers";
import { alphasToTry, errorsAt, type Trainer, trySizes } from "../learn";
import type { ResolvedOptions } from "../model/options";
import type { SizeCurve } from "../model/views";

/** Every one of the smallest trees is offered, and a spread of the rest. */
const SMALLEST_STEPS = 100;
const OTHER_STEPS = 99;

export async function sizeCurve(trainer: Trainer, options: ResolvedOptions): Promise<SizeCurve> {
  const { training } = trainer.foldSplitter.main(options);
  const { data } = trainer.trainingSet;
  const { grown, steps, recommended, foldCount } = await trySizes(trainer, training, options);
  const sample = trainer.sample(training, options);
  const trainingErrors = errorsAt(data, [{ grown, sample }], alphasToTry(steps), options.criterion);
  const all = range(steps.length).reverse();
  const offered = new Set([
    ...all.slice(0, SMALLEST_STEPS),
    ...spread(all.slice(SMALLEST_STEPS), OTHER_STEPS),
    recommended,
  ]);
  const shown = all.filter((step) => offered.has(step));
  const numberError = options.criterion === "mae" ? "mean absolute error" : "mean squared error";
  return {
    steps: shown.map((step) => {
      const { alpha, leaves, error, standardError } = steps[step];
      return { alpha, leaves, trainingError: trainingErrors[step].error, heldOutError: error, standardError };
    }),
    recommended: shown.indexOf(recommended),
    method: trainer.foldSplitter.method(options, foldCount),
    errorName: data.classCount > 0 ? "share misclassified" : numberError,
  };
}
