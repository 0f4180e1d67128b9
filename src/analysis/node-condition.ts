// A node's rows as a condition in SQL's spelling. It mentions gaps and surrogates only where some row needs them.
import { formatValue } from "../base/text";
import { spellName, spellText } from "../expression/spelling";
import type { BoundModel } from "../model/bound-table";
import { checkNode, memberAt } from "../model/members";
import type { Feature } from "../model/model";
import { answer, branchOf, UNPLACED } from "../model/route";
import { ALL_BRANCHES, childrenOf, parentsIn, type Question, splitAt } from "../model/tree";

/** A split's own question, or a surrogate. */
type Asked = Question & { lowGoesTo?: number };

interface Step {
  text: string;
  /** Steps with one key ask the same way about one column, so the later is the narrower. */
  key: string;
  /** Whether rows that the question cannot place pass too. */
  hasGaps: boolean;
}

function oneOf({ name, levels = [], from }: Feature, codes: Iterable<number>): string {
  const listed = [...codes]
    .sort((a, b) => a - b)
    .map((code) => (from === "number" ? levels[code] : spellText(levels[code])));
  return `${spellName(name)} ${listed.length === 1 ? `= ${listed[0]}` : `in (${listed.join(", ")})`}`;
}

class Speller {
  constructor(private readonly bound: BoundModel) {}

  /** Picks those of `rows` that `passes` does, which the first of `questions` to place a row decides. */
  step([question, ...others]: Asked[], branch: number, rows: Int32Array, passes: (row: number) => boolean): Step {
    const feature = this.bound.model.features[question.column];
    const values = this.bound.data.inputs[question.column];
    const isPlaced = (row: number): boolean => answer(question, values[row]) !== UNPLACED;
    const codesOf = (some: Int32Array): Set<number> => new Set(some.map((row) => values[row]));
    const name = spellName(feature.name);
    const sign = question.levels ? "in" : branch === (question.lowGoesTo ?? 0) ? "<=" : ">";
    // Asking whether there is a value narrows no earlier threshold.
    const key = `${question.column} ${question.threshold === Infinity ? "is" : sign}`;

    const taken = rows.filter((row) => isPlaced(row) && passes(row));
    const ways: string[] = [];
    if (taken.length > 0 && question.levels) ways.push(oneOf(feature, codesOf(taken)));
    else if (taken.length > 0 && question.threshold === Infinity) ways.push(`${name} is not null`);
    else if (taken.length > 0) {
      const threshold = formatValue(question.threshold, feature.type);
      ways.push(`${name} ${sign} ${feature.type === "date" ? spellText(threshold) : threshold}`);
    }

    const unplaced = rows.filter((row) => !isPlaced(row));
    const passing = unplaced.filter(passes);
    if (passing.length === 0) return { text: ways[0] ?? "false", key, hasGaps: false };
    const unlisted = question.levels ? codesOf(passing) : new Set([-1]);
    const gaps = [
      ...(unlisted.delete(-1) ? [`${name} is null`] : []),
      ...(unlisted.size ? [oneOf(feature, unlisted)] : []),
    ];
    const inGaps = question.levels ? codesOf(passing) : undefined;
    const undecided = inGaps ? unplaced.filter((row) => inGaps.has(values[row])) : unplaced;
    if (undecided.length === passing.length || others.length === 0) ways.push(...gaps);
    else ways.push(`${either(gaps)} and ${this.step(others, branch, undecided, passes).text}`);
    return { text: either(ways), key, hasGaps: true };
  }
}

function either(ways: string[]): string {
  return ways.length > 1 ? `(${ways.join(" or ")})` : ways[0];
}

/** The conditions that together pick a node's rows. A row that was shared out counts as in each of its nodes. */
export function nodeConditions(bound: BoundModel, member: number | undefined, node: number): string[] {
  const shown = memberAt(bound.model, member);
  checkNode(shown, node);
  const { tree } = shown;
  const parents = parentsIn(tree);
  const path: number[] = [];
  for (let id = node; id > 0; id = parents[id]) path.push(id);
  const asTrained = bound.model.predictor.method === "tree";
  const speller = new Speller(bound);
  let { rows } = bound;
  let steps: Step[] = [];
  for (const child of path.reverse()) {
    bound.executor.checkCancelled();
    const split = splitAt(tree, parents[child]);
    const branch = childrenOf(tree, parents[child]).indexOf(child);
    const passes = (row: number): boolean => {
      const taken = branchOf(split, bound.data.inputs, row, asTrained);
      return taken === branch || taken === ALL_BRANCHES;
    };
    const { levels, surrogates = [] } = split.details ?? {};
    const step = speller.step([{ ...split, levels }, ...surrogates], branch, rows, passes);
    const isImplied = ({ key, hasGaps }: Step): boolean => key === step.key && !step.hasGaps && !(levels && hasGaps);
    steps = [...steps.filter((earlier) => !isImplied(earlier)), step];
    rows = rows.filter(passes);
  }
  return steps.map(({ text }) => text);
}
