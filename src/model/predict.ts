// A model's outputs for rows: class shares or one number, `width` to a row, by the rules in format/schema.ts.

import { exp } from "../base/elementary";
import { gather, largestAt, sum } from "../base/numbers";
import { decideClass } from "./decisions/decision";
import type { Link } from "./ensembles";
import type { Ensemble, Inputs, Predictor } from "./model";
import { branchAt, descend, descendAll, ROWS_AT_ONCE } from "./route";
import { ALL_BRANCHES, answersOf, childrenOf, type Tree } from "./tree";

/** The rows to predict. `classCount` is 0 for regression. */
export interface Batch {
  inputs: Inputs;
  rows: Int32Array;
  classCount: number;
  checkCancelled?(): void;
}

/** What one tree of an ensemble is asked. It is plain data, so another thread can answer it. */
export interface TreeBatch extends Omit<Batch, "checkCancelled"> {
  tree: Tree;
}

export function widthOf(classCount: number): number {
  return Math.max(1, classCount);
}

export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** The most nodes that stay in the processor's caches. */
const CACHED_NODES = 100_000;

/** Whether the trees are many and small, so that it is the rows that cost most to fetch. */
export function isQuickestByRows({ trees }: Ensemble, { inputs }: Batch): boolean {
  return trees.length >= inputs.length / 4 && sum(trees.map(({ tree }) => tree.size)) <= CACHED_NODES;
}

/** Gathers a few rows at a time, which then stay cached for all the trees. */
function outputsByRows(ensemble: Ensemble, batch: Batch): Float64Array {
  const width = widthOf(batch.classCount);
  const outputs = new Float64Array(batch.rows.length * width);
  for (let first = 0; first < batch.rows.length; first += ROWS_AT_ONCE) {
    const rows = batch.rows.subarray(first, first + ROWS_AT_ONCE);
    const inputs = batch.inputs.map((values) => gather(values, rows));
    outputs.set(predictOutputs(ensemble, { ...batch, inputs, rows: allRows(rows.length) }), first * width);
  }
  return outputs;
}

export function predictOutputs(predictor: Predictor, batch: Batch): Float64Array {
  if (predictor.method === "tree") return treeOutputs(predictor.tree, batch);
  if ("trees" in predictor) {
    if (batch.rows.length > ROWS_AT_ONCE && isQuickestByRows(predictor, batch)) return outputsByRows(predictor, batch);
    const aggregator = new Aggregator(predictor, batch);
    for (let index = 0; index < predictor.trees.length; index++) {
      aggregator.add(index, predictBatch(aggregator.batchFor(index), batch.checkCancelled));
    }
    return aggregator.outputs();
  }
  return combineOutputs(
    predictor,
    predictor.parts.map((part) => predictOutputs(part, batch)),
    batch.classCount,
  );
}

export function treeOutputs(tree: Tree, { inputs, rows, classCount, checkCancelled }: Batch): Float64Array {
  const { width } = tree;
  const answers = answersOf(tree);
  const outputs = new Float64Array(rows.length * width);
  const addAnswer = (id: number, share: number, at: number): void => {
    let total = classCount === 0 ? 1 : 0;
    for (let label = 0; label < width && classCount > 0; label++) total += answers[id * width + label];
    for (let output = 0; output < width; output++) {
      outputs[at * width + output] += share * (answers[id * width + output] / total);
    }
  };
  const ends = descendAll(tree, inputs, rows, checkCancelled);
  for (let at = 0; at < rows.length; at++) {
    const end = ends[at];
    if (tree.column[end] >= 0)
      for (const { id, share } of shareOut(tree, end, inputs, rows[at])) addAnswer(id, share, at);
    else if (classCount === 0) outputs[at] += answers[end];
    else addAnswer(end, 1, at);
  }
  return outputs;
}

export function predictBatch({ tree, ...batch }: TreeBatch, checkCancelled?: () => void): Float64Array {
  return treeOutputs(tree, { ...batch, checkCancelled });
}

/** The nodes at which the pieces of a row end, first child first. */
export function* shareOut(
  tree: Tree,
  start: number,
  inputs: Inputs,
  row: number,
): Iterable<{ id: number; share: number }> {
  const stack = [{ id: start, share: 1 }];
  for (let piece = stack.pop(); piece; piece = stack.pop()) {
    const id = descend(tree, inputs, row, piece.id);
    if (tree.column[id] < 0 || branchAt(tree, id, inputs, row) !== ALL_BRANCHES) {
      yield { id, share: piece.share };
      continue;
    }
    const children = childrenOf(tree, id);
    const total = children.reduce((all, child) => all + tree.weight[child], 0);
    for (const child of children.reverse())
      stack.push({ id: child, share: piece.share * (tree.weight[child] / total) });
  }
}

/** An ensemble's answer so far, as its trees are added in order. */
export class Aggregator {
  private readonly width: number;
  private readonly sums: Float64Array;
  /** For each row, the total votes of the trees that it was given to. */
  readonly votes: Float64Array;
  /** AdaBoost on a number takes a median, so it keeps every tree's answers. */
  private readonly answers: Float64Array[] = [];

  constructor(
    private readonly ensemble: Ensemble,
    private readonly batch: Batch,
  ) {
    const { initial } = ensemble;
    this.width = initial?.length ?? widthOf(batch.classCount);
    this.sums = new Float64Array(batch.rows.length * this.width);
    this.votes = new Float64Array(batch.rows.length);
    if (initial) for (let at = 0; at < this.sums.length; at++) this.sums[at] = initial[at % this.width];
  }

  /** `only`, for bagged trees, lists the positions in the batch that this tree answers for. */
  batchFor(index: number, only?: Int32Array): TreeBatch {
    const { inputs, rows, classCount } = this.batch;
    const { aggregation, trees } = this.ensemble;
    return {
      tree: trees[index].tree,
      inputs,
      rows: only?.map((at) => rows[at]) ?? rows,
      classCount: aggregation === "sum" ? 0 : classCount,
    };
  }

  /** Adds a tree's outputs for its batch. */
  add(index: number, outputs: Float64Array, only?: Int32Array): void {
    const { ensemble, batch, width, sums, votes } = this;
    const { vote = 1 } = ensemble.trees[index];
    const { length } = only ?? batch.rows;
    if (ensemble.aggregation === "sum") {
      const rate = ensemble.learningRate ?? 1;
      for (let at = 0; at < length; at++) sums[at * width + (index % width)] += rate * outputs[at];
    } else if (ensemble.aggregation === "median") {
      this.answers.push(outputs);
    } else {
      for (let given = 0; given < length; given++) {
        const at = only ? only[given] : given;
        votes[at] += vote;
        if (ensemble.aggregation === "vote") sums[at * width + decideClass(outputs, given * width, width)] += vote;
        else
          for (let output = 0; output < width; output++) sums[at * width + output] += outputs[given * width + output];
      }
    }
  }

  outputs(): Float64Array {
    const { ensemble, batch, width, sums, votes } = this;
    if (ensemble.aggregation === "sum") return applyLink(ensemble.link, sums, batch.classCount, ensemble.linkScale);
    if (this.answers.length > 0) return sums.map((_, at) => this.votedMedian(at));
    return sums.map((total, at) => total / votes[Math.floor(at / width)]);
  }

  private votedMedian(at: number): number {
    const ballots = this.answers.map((values, index) => ({
      value: values[at],
      vote: this.ensemble.trees[index].vote ?? 1,
    }));
    const half = ballots.reduce((total, { vote }) => total + vote, 0) / 2;
    let reached = 0;
    for (const { value, vote } of ballots.sort((a, b) => a.value - b.value)) {
      reached += vote;
      if (reached >= half) return value;
    }
    return ballots[ballots.length - 1].value;
  }
}

const logistic = (score: number): number => 1 / (1 + exp(-score));

/** The links that make one output of each score. */
const plainLinks: Record<Exclude<Link, "identity" | "logistic" | "softmax">, (score: number) => number> = {
  log: exp,
  "square-root": (score) => score * Math.abs(score),
  logit: logistic,
  "one-vs-rest": logistic,
};

/** Summed scores as outputs. The logistic function makes two class shares of one score. */
export function applyLink(link: Link, sums: Float64Array, classCount: number, scale: number = 1): Float64Array {
  const scores = scale === 1 ? sums : sums.map((score) => scale * score);
  if (link === "identity") return scores.slice();
  if (link !== "logistic" && link !== "softmax") return scores.map(plainLinks[link]);
  const outputs = new Float64Array(link === "logistic" ? scores.length * 2 : scores.length);
  for (let from = 0; from < outputs.length; from += classCount) {
    if (link === "logistic") {
      outputs[from + 1] = logistic(scores[from / 2]);
      outputs[from] = 1 - outputs[from + 1];
      continue;
    }
    const largest = scores[from + largestAt(scores, from, classCount)];
    let total = 0;
    for (let at = from; at < from + classCount; at++) {
      outputs[at] = exp(scores[at] - largest);
      total += outputs[at];
    }
    for (let at = from; at < from + classCount; at++) outputs[at] /= total;
  }
  return outputs;
}

/** A blend's or stack's outputs, from those of its parts. */
export function combineOutputs(
  { weights = [], top }: { weights?: number[]; top?: Tree },
  parts: Float64Array[],
  classCount: number,
): Float64Array {
  const width = widthOf(classCount);
  if (top)
    return treeOutputs(top, { inputs: stackInputs(parts, width), rows: allRows(parts[0].length / width), classCount });
  return parts[0].map((_, at) => parts.reduce((total, outputs, part) => total + weights[part] * outputs[at], 0));
}

/** The columns that a stack's top tree reads: each output of each part. */
export function stackInputs(parts: Float64Array[], width: number): Float64Array[] {
  return parts.flatMap((outputs) =>
    Array.from({ length: width }, (_, output) =>
      new Float64Array(outputs.length / width).map((_value, at) => outputs[at * width + output]),
    ),
  );
}
