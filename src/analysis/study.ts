// A model together with the rows behind it, which is what every question about a node needs.
import { InputError } from "../base/problems";
import { attendedSample } from "../learn/adaboost";
import { bootstrapCounts, drawnSample } from "../learn/bagging";
import { unexplainedBy } from "../learn/boosting";
import type { Dataset, Rules, Sample } from "../learn/dataset";
import { type CommitteeMethod, resolveOptions, rulesFor } from "../learn/defaults";
import type { Part } from "../learn/folds";
import { sampleAt } from "../learn/samples";
import type { Trainer } from "../learn/trainer";
import { type MemberTree, memberAt, memberIndex } from "../model/members";
import type { Committee, Inputs, Model, Signature } from "../model/model";
import type { ResolvedOptions } from "../model/options";
import { allRows, predictOutputs, stackInputs, widthOf } from "../model/predict";
import { batchOf } from "./evaluate";

export interface Study {
  trainer: Trainer;
  options: ResolvedOptions;
  model: Model;
  training: Part;
  heldOut?: Int32Array;
}

/** Rows to be searched for a split, with all that the grower knew of them. */
export interface Setup {
  signature: Signature;
  data: Dataset;
  sample: Sample;
  rules: Rules;
  /** All the rows that the tree learns from. */
  trainingRows: Int32Array;
}

export function isStackTop({ predictor }: Model, member: number = 0): boolean {
  return predictor.method === "stack" && member === 0;
}

/** What a member reads for some table rows, and their numbers there. A stack's top tree reads its parts' answers. */
export function memberInputs(
  { trainer, model }: Study,
  member: number | undefined,
  rows: Int32Array,
): { inputs: Inputs; rows: Int32Array } {
  const { predictor, classes } = model;
  if (!("parts" in predictor) || !isStackTop(model, member)) return { inputs: trainer.problem.data.inputs, rows };
  const outputs = predictor.parts.map((part) => predictOutputs(part, batchOf(trainer, rows)));
  return { inputs: stackInputs(outputs, widthOf(classes.length)), rows: allRows(rows.length) };
}

export function partSetup(trainer: Trainer, options: ResolvedOptions, part: Part): Setup {
  const { signature, data } = trainer.problem;
  const rules = rulesFor(options, part.rows.length);
  return { signature, data, sample: trainer.sample(part, options), rules, trainingRows: part.rows };
}

/** Replays a committee up to one of its trees. */
function committeeSetup({ trainer, training, options: given }: Study, committee: Committee, index: number): Setup {
  const [options] = resolveOptions({ ...given, ensemble: committee.method as CommitteeMethod }, trainer.problem);
  const setup = partSetup(trainer, options, training);
  const { data, sample, rules } = setup;
  if (committee.method === "adaboost") {
    return { ...setup, sample: attendedSample({ data, sample, options }, committee.trees.slice(0, index)) };
  }
  if (committee.method === "boosting") {
    return {
      ...setup,
      data: unexplainedBy(committee, index, data, sample.rows),
      rules: { ...rules, criterion: "mse" },
    };
  }
  return { ...setup, sample: drawnSample(sample, bootstrapCounts(sample.rows.length, options.seed, index)) };
}

function memberSetup(study: Study, member: number): Setup {
  const { predictor } = study.model;
  if (predictor.method === "tree") return partSetup(study.trainer, study.options, study.training);
  let index = member - (predictor.method === "stack" ? 1 : 0);
  for (const committee of "parts" in predictor ? predictor.parts : [predictor]) {
    if (index >= 0 && index < committee.trees.length) return committeeSetup(study, committee, index);
    index -= committee.trees.length;
  }
  throw new InputError("A stack's top tree splits on its parts' answers, not on the table's columns.");
}

export function checkNode({ tree }: MemberTree, node: number): void {
  if (!(node >= 0 && node < tree.size)) throw new InputError(`The tree has no node ${node}. Select one again.`);
}

/** What the grower saw at a node. */
export function nodeSetup(study: Study, member: number | undefined, node: number): Setup {
  const shown = memberAt(study.model, member);
  checkNode(shown, node);
  const setup = memberSetup(study, memberIndex(study.model, member));
  return { ...setup, signature: shown.signature, sample: sampleAt(setup.data, shown.tree, node, setup.sample) };
}
