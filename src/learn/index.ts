// All that other folders may import from the learners.
export { summarizeSample } from "./criteria/criterion";
export { onlyColumn, rowsWithGaps } from "./data/dataset";
export { prepareWithDerived } from "./data/derived";
export { labelledColumns } from "./data/labelled";
export { profileOf } from "./data/profile";
export { hasTargetName, inferTask, isNamedAsIdentifier, likelyTarget, whyLeftOut } from "./data/roles";
export { eachNodeSample, sampleAt } from "./data/samples";
export { type TrainingSet, trainingSetOptions } from "./data/training-set";
export { choosesSize, ensembleMethods, metricFor, resolveOptions, THIN_LEVEL_ROWS, treeParams } from "./defaults";
export { boostedWeights } from "./ensemble/adaboost";
export { canUseOutOfBag, FEW_COPIES, undrawn } from "./ensemble/out-of-bag";
export { describeColumn } from "./explain/column-detail";
export { rankColumns, trySplit } from "./explain/ranking";
export {
  nodeSearchInput,
  type SearchInput,
  searchInputOf,
  type TrainedModel,
  trainedModel,
} from "./explain/search-input";
export { fitForScoring, fitModel } from "./fit";
export { learningJobs } from "./jobs";
export { distinctCount, sortColumns } from "./presort/presort";
export {
  chooseSize,
  errorsOfSizes,
  growthOptions,
  LARGER_TIMES,
  leafLimit,
  mayOfferLarger,
  pruneAutomatically,
  sizeMetric,
} from "./prune/auto";
export { GrownTree } from "./prune/cost-complexity";
export { errorScale, errorsAt, type StepError, scoreOfError } from "./prune/size-errors";
export { alphasToTry, smallestWithinOneError } from "./prune/size-selection";
export { trialOf } from "./prune/trial";
export { FEW_LEVELS } from "./split/thin-levels";
export { Trainer } from "./trainer";
export { growTree } from "./tree/builder";
export { applyEdits } from "./tree/edits";
export { trySizes } from "./tree/fit-tree";
export { growTop } from "./tree/top";
export type { Fold, Subset } from "./validate/folds";
export { groupedBy, orderedBy, structureOf, thinnedTo } from "./validate/structure";
export { releaseScratch } from "./workspace/scratch";
