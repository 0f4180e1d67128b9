// The tools' answers, as data for a language model to read. No list is longer than `limit`, and what is cut is counted.
import type { Notice } from "../../base/errors";
import { countOf } from "../../base/text";
import type { Reply } from "../../engine/api";
import { criterionOf } from "../../model/algorithms";
import type { Check } from "../../model/checks";
import type { Figures, SegmentTable } from "../../model/decisions/segments";
import { leastRowsToTell } from "../../model/disclosure";
import type { SavedModel, SavedNode, Scores } from "../../model/format/schema";
import type { ScoresOnTable } from "../../model/given";
import { predictedClass, rateOf, type TreeFacts, treeFacts } from "../../model/headline";
import { metricOf, metrics } from "../../model/metrics";
import { parentsOf, pathTo, sizeOf } from "../../model/nodes";
import type { Options } from "../../model/options";
import type { Ranking } from "../../model/views";
import { evaluationName } from "../../model/words";
import { clipped, clippedName, type Discretion } from "./discretion";

const LEAST_NOTICES = 4;

/** Whole numbers stay whole, and others keep four digits. */
function rounded(value: number | null | undefined): number | undefined {
  if (value === null || value === undefined) return undefined;
  return Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
}

function listed<Item>(name: string, items: readonly Item[], limit: number, write: (item: Item) => unknown): object {
  return { [name]: items.slice(0, limit).map(write), [`${name}NotListed`]: items.slice(limit).length || undefined };
}

export class Answers {
  private readonly model: SavedModel;
  private readonly tree: TreeFacts;
  private readonly parents: Int32Array;
  private readonly leastRows: number;

  constructor(
    private readonly outline: Reply<"outline">,
    private readonly options: Options,
    private readonly discretion: Discretion,
    private readonly onTable: ScoresOnTable | null,
  ) {
    this.model = outline.model;
    const { nodes, task, training } = this.model;
    this.tree = treeFacts(this.model, criterionOf(this.model.options, task));
    this.parents = parentsOf(nodes);
    this.leastRows = leastRowsToTell(training?.rows ?? nodes[0]?.rows ?? Infinity);
  }

  private label(index: number): string {
    return this.discretion.label(this.model.target, this.model.classes?.[index] ?? "");
  }

  private ruleTo(node: number, from?: number): string {
    return this.discretion.rule(pathTo(this.model.nodes, node, this.parents, from), this.model.columns);
  }

  private score(scores: Scores | null | undefined): number | undefined {
    return rounded(scores?.[metrics[metricOf(this.model)].field]);
  }

  /** What every answer starts with: the question, how far to trust the model, and what to beware of. */
  private head(limit: number, further: Notice[] = []): object {
    const { target, task, training, evaluation, warnings = [] } = this.model;
    const { name, isLoss } = metrics[metricOf(this.model)];
    const { target: _, ...options } = this.options;
    // A model's notices already hold what its file warns of, unless a table has settled that.
    const recorded = (this.model.origin ? [] : warnings).map((warning) => ({ ...warning, level: "warning" }));
    const notices = [...further, ...this.outline.notices, ...recorded];
    // The findings of a check list the shifts, without the levels that these notices name.
    const sentences = (level: Notice["level"]): string[] => [
      ...new Set(
        notices.filter((each) => each.level === level && each.kind !== "shifted-column").map((n) => n.message),
      ),
    ];
    const tell = (message: string): string => this.discretion.sentence(message);
    return {
      target: clippedName(target),
      task,
      rows: training?.rows,
      options: Object.keys(options).length > 0 ? clipped(JSON.stringify(options)) : undefined,
      score: {
        metric: isLoss ? `${name} (lower is better)` : name,
        heldOut: this.score(evaluation) ?? "none: this model has not been scored on rows that it did not see",
        standardError: rounded(evaluation?.metricError ?? evaluation?.standardError),
        baseline: this.score(evaluation?.baseline),
        training: this.score(training),
        method: evaluation && evaluationName(evaluation, clippedName),
        onFile: this.onTable
          ? {
              rows: this.onTable.scores.rows,
              score: this.score(this.onTable.scores),
              baseline: this.score(this.onTable.baseline),
              caution: "This flatters the model if it learned from these rows.",
            }
          : undefined,
      },
      ...listed("warnings", sentences("warning"), Math.max(limit, LEAST_NOTICES), tell),
      ...listed("assumptions", sentences("info"), Math.min(limit, LEAST_NOTICES), tell),
    };
  }

  private isTellable({ rows = Infinity }: SavedNode): boolean {
    return rows >= this.leastRows;
  }

  private group(group: SavedNode): object {
    if (!this.isTellable(group)) return { rows: `fewer than ${this.leastRows}` };
    const rows = group.rows && Math.round(group.rows);
    const rate = rateOf(this.tree, group);
    if (rate) return { rows, rate: rounded(rate.share), of: this.label(rate.index) };
    const { observed, value } = group;
    return { rows, [this.tree.criterion === "mae" ? "median" : "mean"]: rounded(observed ?? value) };
  }

  private importances(): Map<string, { shareOfGain?: number; scoreLostIfShuffled?: number }> {
    const { importances = {}, evaluation } = this.model;
    const shuffled = new Map(Object.entries(evaluation?.metricImportances ?? evaluation?.permutationImportances ?? {}));
    const used = Object.entries(importances).filter(([, share]) => share > 0);
    return new Map(
      used
        .sort(([, a], [, b]) => b - a)
        .map(([name, share]) => [
          name,
          { shareOfGain: rounded(share), scoreLostIfShuffled: rounded(shuffled.get(name)) },
        ]),
    );
  }

  ranking({ splits, node, criterion }: Ranking, limit: number): object {
    const importances = this.importances();
    return {
      ...this.head(limit),
      overall: this.group(node),
      criterion,
      ...listed("columns", splits, limit, (split) => ({
        column: clippedName(split.column),
        shareOfImpurityRemoved: rounded(split.gain / (node.impurity || 1)),
        caution: split.thinLevels && !split.thinLevels.arePooled ? "Rare labels inflate this gain." : undefined,
        ...listed("bestSplit", [...split.branches.entries()], 3, ([branch, group]) => ({
          where: this.discretion.rule([{ ...split, branch }], [{ name: split.column, type: split.type }]),
          ...this.group(group),
        })),
        inTree: importances.get(split.column) ?? "not used",
      })),
    };
  }

  /** The nodes to show: the largest are opened first, and none whose branches are many or too small to tell of. */
  private topOfTree(limit: number): Set<number> {
    const { nodes } = this.model;
    const [shown, closed] = [new Set([0]), [0]];
    while (closed.length > 0) {
      closed.sort((a, b) => sizeOf(nodes[a]) - sizeOf(nodes[b]));
      const { children = [] } = nodes[closed.pop() as number];
      const areTellable = children.some((child) => this.isTellable(nodes[child]));
      if (!areTellable || shown.size + children.length > 2 * limit + 1) continue;
      for (const child of children) shown.add(child);
      closed.push(...children);
    }
    return shown;
  }

  private branches(limit: number): object {
    const { nodes } = this.model;
    const shown = this.topOfTree(limit);
    // The recursion is no deeper than the limit.
    const write = (id: number): object => {
      const node = nodes[id];
      const { children = [] } = node;
      const isOpen = shown.has(children[0]);
      const answer = node.counts ? this.label(predictedClass(this.tree, node)) : rounded(node.value);
      return {
        where: this.ruleTo(id, Math.max(0, this.parents[id])),
        ...this.group(node),
        predicts: !node.children && this.isTellable(node) ? answer : undefined,
        branches: isOpen ? children.map(write) : node.children && "not listed",
      };
    };
    return write(0);
  }

  explanation(limit: number): object {
    const { trees, leaves } = this.outline;
    return {
      ...this.head(limit),
      fittedBy: this.model.origin && clippedName(this.model.origin.library),
      size: `${countOf(trees, "tree")}, ${countOf(leaves, "leaf", "leaves")}`,
      ...listed("columns", [...this.importances()], limit, ([name, each]) => ({ column: clippedName(name), ...each })),
      tree: this.model.nodes.length > 0 ? this.branches(limit) : undefined,
    };
  }

  private figures(figures: Figures | undefined, measure: string): object | undefined {
    if (!figures) return undefined;
    const { rows, share, rate, interval, lift, value } = figures;
    if (rows < this.leastRows) return { rows: `fewer than ${this.leastRows}` };
    return {
      rows: Math.round(rows),
      share: rounded(share),
      [measure]: rounded(rate),
      interval95: interval?.map(rounded),
      lift: rounded(lift),
      saving: rounded(value),
    };
  }

  segments({ positive, areMedians, segments, overall }: SegmentTable, isLowestFirst: boolean, limit: number): object {
    const measure = positive === undefined ? (areMedians ? "median" : "mean") : "rate";
    const bySet = ({ training, heldOut, table }: SegmentTable["overall"]): object => ({
      training: this.figures(training, measure),
      heldOut: this.figures(heldOut, measure),
      onFile: this.figures(table, measure),
    });
    const large = segments.filter(({ training, table }) => (table ?? training).rows >= this.leastRows);
    const label = (name: string): string => this.discretion.label(this.model.target, name);
    return {
      ...this.head(limit),
      rateOf: positive === undefined ? undefined : label(positive),
      overall: bySet(overall),
      ...listed("segments", isLowestFirst ? large.toReversed() : large, limit, (segment) => ({
        where:
          this.ruleTo(segment.leaf) + (this.model.nodes[segment.leaf].split ? ", with a label that has no branch" : ""),
        predicts: typeof segment.prediction === "number" ? rounded(segment.prediction) : label(segment.prediction),
        ...bySet(segment),
      })),
      segmentsTooSmallToList: segments.length - large.length || undefined,
    };
  }

  check({ status, verdict, rows, scores, shifted, leaves, notices }: Check, limit: number): object {
    const moved = leaves
      .filter(({ shareMoved, rateMoved, before }) => (shareMoved || rateMoved) && before.rows >= this.leastRows)
      .sort((a, b) => b.now.rows - a.now.rows);
    const measure = this.model.classes ? "rate" : "mean";
    const figures = ({ rows, share, rate }: Check["leaves"][number]["now"]): object => ({
      share: rounded(share),
      [measure]: rows < this.leastRows ? undefined : rounded(rate),
    });
    return {
      status,
      verdict: this.discretion.sentence(verdict),
      onInput: { rows, score: rows < this.leastRows ? undefined : this.score(scores) },
      ...this.head(limit, notices),
      ...listed("shiftedColumns", shifted, limit, ({ column, psi, isUsed, what, within, before, now }) => ({
        column: clippedName(column),
        psi: rounded(psi),
        isUsedByModel: isUsed,
        // Without a profile, a shift is told by a branch's levels, which are not quoted and so cannot be withheld.
        ...(this.model.profile &&
          !within && { what: this.discretion.sentence(what), shareBefore: rounded(before), shareNow: rounded(now) }),
      })),
      ...listed("movedSegments", moved, limit, ({ leaf, label, before, now }) => ({
        where: this.ruleTo(leaf),
        of: label === undefined ? undefined : this.discretion.label(this.model.target, label),
        before: figures(before),
        now: figures(now),
      })),
    };
  }
}
