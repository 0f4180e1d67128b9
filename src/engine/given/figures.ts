// Real impurity, gain and scores on a given table. A row is never divided: where it would be shared out, it takes the
// heaviest branch, as it does in the lists of rows and segments.
import { addScores, chunksOf, scoreRows } from "../../analysis/evaluate";
import { Scorer } from "../../analysis/scores";
import { gather, sum } from "../../base/numbers";
import { summarizeSample } from "../../learn";
import { criterionOf } from "../../model/algorithms";
import { type BoundModel, type BoundTable, memberInputs } from "../../model/bound-table";
import { saveGroup } from "../../model/format/save";
import type { NodeOnTable, ScoresOnTable, TreeOnTable } from "../../model/given";
import { memberAt } from "../../model/members";
import { metricOf } from "../../model/metrics";
import { type Criterion, isForNumbers } from "../../model/options";
import { descendAll, nextNode } from "../../model/route";
import { childrenOf, gainBetween, type Summary } from "../../model/tree";
import type { ModelHead } from "../../model/views";

/** The model's own criterion, where it has one that suits the table's targets. */
export function criterionOn({ options, task }: ModelHead, { data }: BoundTable): Criterion {
  const own = criterionOf(options, task);
  const isFit =
    isForNumbers(own) === (task === "regression") && !(own === "poisson" && data.targets.some((count) => count < 0));
  return isFit ? own : criterionOf({}, task);
}

export function withTargets({ data }: BoundTable, rows: Int32Array): Int32Array {
  return rows.filter((row) => !Number.isNaN(data.targets[row]));
}

export function summarizeRows({ data, rowWeights }: BoundTable, rows: Int32Array, criterion: Criterion): Summary {
  const dataset = { ...data, rowCount: data.targets.length, orders: [], levelCounts: [] };
  return summarizeSample(dataset, { rows, weights: rowWeights && gather(rowWeights, rows) }, criterion);
}

export function gainOf(whole: Summary, parts: Summary[]): number {
  return gainBetween(whole.impurity, sum(parts.map(({ weight, impurity }) => (weight / whole.weight) * impurity)));
}

/** The rows in the order of the nodes at which they end. Those that end at a node run from its start to the next's. */
function sortByEnd(bound: BoundModel, member: number): { sorted: Int32Array; starts: Int32Array } {
  const { tree } = memberAt(bound.model, member);
  const { inputs, rows } = memberInputs(bound, member, bound.rows);
  const ends = descendAll(tree, inputs, rows, bound.executor.checkCancelled);
  const starts = new Int32Array(tree.size + 1);
  for (let at = 0; at < ends.length; at++) {
    for (let next = ends[at]; next >= 0; next = nextNode(tree, next, inputs, rows[at])) ends[at] = next;
    starts[ends[at] + 1]++;
  }
  for (let id = 0; id < tree.size; id++) starts[id + 1] += starts[id];
  const [sorted, next] = [new Int32Array(ends.length), starts.slice()];
  for (let at = 0; at < ends.length; at++) sorted[next[ends[at]]++] = bound.rows[at];
  return { sorted, starts };
}

export function treeOnTable(bound: BoundModel, member: number, criterion: Criterion): TreeOnTable {
  const { tree } = memberAt(bound.model, member);
  const { sorted, starts } = sortByEnd(bound, member);
  const isAllScored = !bound.data.targets.includes(NaN);
  const summarize = (from: number, to: number): Summary | undefined => {
    const rows = isAllScored ? sorted.subarray(from, to) : withTargets(bound, sorted.subarray(from, to));
    return rows.length > 0 ? summarizeRows(bound, rows, criterion) : undefined;
  };
  // Nodes are numbered depth first, so a branch's rows are one stretch, which ends where its last child's does.
  const stretchEnds = new Int32Array(tree.size);
  const summaries = new Array<Summary | undefined>(tree.size);
  const nodes = new Array<NodeOnTable>(tree.size);
  for (let id = tree.size - 1; id >= 0; id--) {
    bound.executor.checkCancelled();
    const children = childrenOf(tree, id);
    stretchEnds[id] = children.length > 0 ? stretchEnds[children[children.length - 1]] : starts[id + 1];
    const summary = summarize(starts[id], stretchEnds[id]);
    summaries[id] = summary;
    nodes[id] = {
      rows: stretchEnds[id] - starts[id],
      scored: summary && saveGroup(summary, bound.data.classCount > 0),
    };
    if (!summary || children.length === 0) continue;
    // Rows whose level has no branch stay here, and count as one more branch.
    const parts = [summarize(starts[id], starts[id + 1]), ...Array.from(children, (child) => summaries[child])];
    nodes[id].gain = gainOf(
      summary,
      parts.filter((part) => part !== undefined),
    );
  }
  return { criterion, classes: bound.model.classes, nodes };
}

export async function scoresOnTable(bound: BoundModel, rows: Int32Array, head: ModelHead): Promise<ScoresOnTable> {
  const { classCount } = bound.data;
  const { outputs, weight } = summarizeRows(bound, rows, classCount > 0 ? "gini" : "mse");
  const usual = classCount > 0 ? outputs.map((count) => count / weight) : outputs;
  const baseline = new Scorer(classCount, head.metric);
  for (const chunk of chunksOf(rows, classCount)) {
    const answers = new Float64Array(chunk.length * usual.length).map((_, at) => usual[at % usual.length]);
    addScores(baseline, bound, chunk, answers);
  }
  return { metric: metricOf(head), scores: await scoreRows(bound, rows, head.metric), baseline: baseline.scores() };
}
