// The way to a node as the branches that a row must take, all of them, to get there.
import { largestAt } from "../../base/numbers";
import type { SavedNode } from "../../model/format/schema";
import { depthFirst, parentsOf } from "../../model/nodes";
import { type Branch, branchesOf, type Test } from "../branches";
import type { ExportedColumns } from "../inputs";

/** A branch that takes whole rows: one that would be shared out goes down the heaviest. */
export type Step = Branch & { otherwise: boolean };

/** A node's rows; with `stops`, those whose level has no branch there. */
export interface Place {
  node: number;
  stops?: boolean;
}

/** The fewest places that hold just the rows that end at an `isChosen` node. */
export function placesOf(nodes: readonly SavedNode[], isChosen: (node: number) => boolean): Place[] {
  const canStop = ({ split }: SavedNode): boolean => !!split?.multiway && !!split.categories;
  const order = depthFirst(nodes);
  const isWhole = nodes.map(() => false);
  for (const id of order.toReversed()) {
    const { children } = nodes[id];
    const isEnd = !children || canStop(nodes[id]);
    isWhole[id] = (!isEnd || isChosen(id)) && (children?.every((child) => isWhole[child]) ?? true);
  }
  const parents = parentsOf(nodes);
  return order.flatMap((node): Place[] => {
    if (isWhole[node]) return node > 0 && isWhole[parents[node]] ? [] : [{ node }];
    return canStop(nodes[node]) && isChosen(node) ? [{ node, stops: true }] : [];
  });
}

/** Both tests as one, if they ask the same kind of question about one column. */
function narrowed(first: Test, second: Test): Test | undefined {
  if (first.input !== second.input || first.kind !== second.kind) return undefined;
  if ("threshold" in first && "threshold" in second) {
    return first.threshold < second.threshold === (first.kind === "atMost") ? first : second;
  }
  if (!("levels" in first && "levels" in second)) return undefined;
  const earlier = new Set(first.levels);
  if (second.kind === "noneOf") return { ...second, levels: [...new Set([...earlier, ...second.levels])] };
  if (first.kind !== "among" || second.kind !== "among") return undefined;
  return {
    ...second,
    levels: second.levels.filter((level) => earlier.has(level)),
    others: [...new Set([...first.others, ...second.others])],
  };
}

export class Steps {
  private readonly parents: Int32Array;
  private readonly bySplit = new Map<number, Map<number, Step>>();

  /** `gapNeeds` says how many of each split's rules for a gap to keep. Without it, all are kept. */
  constructor(
    private readonly nodes: readonly SavedNode[],
    private readonly inputs: ExportedColumns,
    private readonly gapNeeds?: ArrayLike<number>,
  ) {
    this.parents = parentsOf(nodes);
  }

  /** With `stops`, the way ends with the levels that have no branch at that node. */
  to(node: number, stops: boolean = false): Step[] {
    const path = stops ? [this.step(node, node)] : [];
    for (let child = node; child > 0; child = this.parents[child]) path.push(this.step(this.parents[child], child));
    const steps: Step[] = [];
    for (const step of path.reverse()) {
      const isAlike = ({ tests, otherwise }: Step): boolean =>
        tests.length === 1 && otherwise === step.otherwise && narrowed(tests[0], step.tests[0]) !== undefined;
      const at = step.tests.length === 1 ? steps.findIndex(isAlike) : -1;
      if (at < 0) steps.push(step);
      else steps[at] = { ...step, tests: [narrowed(steps[at].tests[0], step.tests[0]) as Test] };
    }
    return steps;
  }

  private step(split: number, to: number): Step {
    const steps = this.bySplit.get(split) ?? this.stepsAt(split);
    this.bySplit.set(split, steps);
    return steps.get(to) as Step;
  }

  private stepsAt(split: number): Map<number, Step> {
    const branches = branchesOf(this.nodes, split, this.inputs);
    const heaviest = largestAt(branches.map(({ otherwise }) => Number(otherwise)));
    const needs = this.gapNeeds?.[split] ?? Infinity;
    return new Map(
      branches.map((branch, at) => {
        const { tests } = branch;
        const otherwise = at === heaviest && needs >= tests.length;
        return [branch.node, { ...branch, tests: tests.slice(0, 1 + needs), otherwise }];
      }),
    );
  }
}
