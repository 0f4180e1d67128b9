// The best way to put a category's levels in two groups, as CART does.
// For a number or two classes, the best grouping is a cut of the levels ordered by their mean (Breiman and others,
// 1984). Otherwise every grouping is tried while they are few, and past that the cuts of a few promising orders.
import { ExactSum, gather, range, sum } from "../../base/numbers";
import { classCounts, classImpurity, median, sizeOf } from "../criteria/criterion";
import { CLASS_MASK, NEW_VALUE, ROW_SHIFT, type TreeParams } from "../data/dataset";
import type { Outcomes } from "../workspace/outcomes";
import { spare } from "../workspace/scratch";
import { columnRange } from "../workspace/workspace";
import { groupingCost } from "./absolute-error";
import { C45_MARGIN, type Cut, type NodeSpan, presentTotals, scanOf, sizesIn, toleranceAt } from "./cuts";
import { type Level, levelsAt } from "./levels";
import { bestCut } from "./scan";
import { poolThinLevels } from "./thin-levels";

const MAX_EXHAUSTIVE_LEVELS = 12;
/** Absolute error has no running sums, so each grouping reads every row. */
const MAX_EXHAUSTIVE_READS = 200_000;
const CLASSES_TO_ORDER_BY = 4;
const POWER_ITERATIONS = 8;

interface Grouping {
  improvement: number;
  /** For each level, 0 or 1. */
  sides: number[];
}

/** Each level's mean target; or, given a score for each class, its mean score. */
function levelMeans({ labels, targets, weights }: Outcomes, levels: Level[], scores?: number[]): number[] {
  return levels.map(({ entries, from, to }) => {
    // Exact, so that the order of the rows cannot decide between equal levels.
    const total = new ExactSum();
    const weight = new ExactSum();
    for (let at = from; at < to; at++) {
      const instance = entries[at] >> ROW_SHIFT;
      const moved = weights ? weights[instance] : 1;
      total.add(moved * (scores ? scores[labels[instance] & CLASS_MASK] : targets[instance]));
      weight.add(moved);
    }
    return total.total / weight.total;
  });
}

/** The levels' places along the first principal component of their class shares (Coppersmith and others, 1999). */
function principalComponent({ space, summary }: NodeSpan, levels: Level[]): number[] {
  const { labels, weights } = space;
  let scores = summary.outputs.map((_, label) => Math.sin(label + 1));
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const places = levelMeans(space, levels, scores);
    const centre = sum(scores.map((score, label) => score * summary.outputs[label])) / summary.weight;
    const next = scores.map(() => 0);
    levels.forEach(({ entries, from, to }, level) => {
      for (let at = from; at < to; at++) {
        const instance = entries[at] >> ROW_SHIFT;
        next[labels[instance] & CLASS_MASK] += (weights ? weights[instance] : 1) * (places[level] - centre);
      }
    });
    const length = Math.sqrt(sum(next.map((score) => score * score))) || 1;
    // Rounded, so that the order in which rows were added does not decide between equal levels.
    scores = next.map((score) => Math.round((score / length) * 2 ** 20));
  }
  return levelMeans(space, levels, scores);
}

function ordersToTry(node: NodeSpan, levels: Level[], { criterion }: TreeParams): number[][] {
  const { space, summary } = node;
  const { classCount } = space.data;
  if (classCount === 0) {
    const means = levelMeans(space, levels);
    return criterion === "mae" ? [levels.map((level) => median(space, level)), means] : [means];
  }
  if (classCount === 2) return [levelMeans(space, levels, [1, 0])];
  const present = range(classCount).filter((label) => summary.outputs[label] > 0);
  const heaviest = present.sort((a, b) => summary.outputs[b] - summary.outputs[a]);
  const shareOf = (label: number): number[] =>
    levelMeans(
      space,
      levels,
      summary.outputs.map((_, other) => +(other === label)),
    );
  return [...heaviest.slice(0, CLASSES_TO_ORDER_BY).map(shareOf), principalComponent(node, levels)];
}

/** Lines the levels' rows up by key, and scans them as if the key were a number. */
function bestInOrder(
  node: NodeSpan,
  column: number,
  levels: Level[],
  keys: number[],
  params: TreeParams,
): Grouping | undefined {
  const entries = spare[0].borrow(node.end - node.start);
  const starts = levels.map(() => 0);
  let to = 0;
  for (const index of range(levels.length).sort((a, b) => keys[a] - keys[b])) {
    const level = levels[index];
    starts[index] = to;
    for (let at = level.from; at < level.to; at++) entries[to++] = level.entries[at];
    entries[starts[index]] |= NEW_VALUE;
  }
  const totals = to === node.end - node.start ? node.summary : presentTotals(node, columnRange(node, column));
  const scan = scanOf(node, { entries, from: 0, to }, totals, params, params.minLeaf);
  const { at, improvement } = bestCut(node, scan, params.criterion);
  return at < 0 ? undefined : { improvement, sides: starts.map((start) => +(start >= at)) };
}

/** Gives the improvement after `moved` has changed sides. All levels start on side 0. */
type GroupingScorer = (sides: number[], moved: number) => number;

function scorerByCounts({ space, summary }: NodeSpan, levels: Level[], { criterion }: TreeParams): GroupingScorer {
  const impurity = classImpurity(criterion);
  // Deep in a tree of many classes, few of them are left.
  const present = range(summary.outputs.length).filter((label) => summary.outputs[label] > 0);
  const byLevel = levels.map((level) => gather(classCounts(space, level), present));
  const levelWeights = byLevel.map(sum);
  const first = byLevel[0].map((_, label) => sum(byLevel.map((counts) => counts[label])));
  const second = first.map(() => 0);
  const weight = sum(levelWeights);
  const uncut = weight * impurity(first, weight);
  const tally = { second: 0 };
  return (sides, moved) => {
    const direction = 2 * sides[moved] - 1;
    const counts = byLevel[moved];
    for (let label = 0; label < counts.length; label++) {
      first[label] -= direction * counts[label];
      second[label] += direction * counts[label];
    }
    tally.second += direction * levelWeights[moved];
    const rest = weight - tally.second;
    return (
      uncut -
      (rest > 0 ? rest * impurity(first, rest) : 0) -
      (tally.second > 0 ? tally.second * impurity(second, tally.second) : 0)
    );
  };
}

/** Visits the groupings in Gray code order, so that each step moves one level. The first level stays put. */
function bestOfAll(node: NodeSpan, levels: Level[], scorer: GroupingScorer, params: TreeParams): Grouping | undefined {
  const sizes = levels.map((level) => sizeOf(sizesIn(node, params), level));
  const total = sum(sizes);
  const tolerance = toleranceAt(node, params);
  const sides = levels.map(() => 0);
  let secondSize = 0;
  let best: Grouping | undefined;
  for (let step = 1; step < 2 ** (levels.length - 1); step++) {
    const moved = 32 - Math.clz32(step & -step);
    sides[moved] ^= 1;
    secondSize += sides[moved] ? sizes[moved] : -sizes[moved];
    const improvement = scorer(sides, moved);
    if (Math.min(secondSize, total - secondSize) < params.minLeaf - C45_MARGIN) continue;
    if (!best || improvement > best.improvement + tolerance) best = { improvement, sides: [...sides] };
  }
  return best;
}

/** Up to so many levels, absolute error tries every grouping. */
export function mostLevelsToEnumerate({ start, end }: NodeSpan): number {
  return Math.min(MAX_EXHAUSTIVE_LEVELS, 32 - Math.clz32(MAX_EXHAUSTIVE_READS / (end - start)));
}

function bestGrouping(
  node: NodeSpan,
  column: number,
  levels: Level[],
  params: TreeParams,
  least: number,
): Grouping | undefined {
  if (levels.length <= MAX_EXHAUSTIVE_LEVELS && node.space.data.classCount > 2)
    return bestOfAll(node, levels, scorerByCounts(node, levels, params), params);
  if (params.criterion === "mae") {
    const costOf = groupingCost(node, levels);
    const uncut = costOf(levels.map(() => 0));
    // No two groups do better than a group for each level.
    if (uncut - costOf(range(levels.length)) < least) return undefined;
    if (levels.length <= mostLevelsToEnumerate(node))
      return bestOfAll(node, levels, (sides) => uncut - costOf(sides), params);
  }
  let best: Grouping | undefined;
  for (const keys of ordersToTry(node, levels, params)) {
    const grouping = bestInOrder(node, column, levels, keys, params);
    if (grouping && (!best || grouping.improvement > best.improvement + toleranceAt(node, params))) best = grouping;
  }
  return best;
}

/**
 * The first branch is the one with the earliest level. Where its side is learned, missing is one more level.
 * A cut that improves by less than `least` may be left out.
 */
export function searchSubsets(
  node: NodeSpan,
  column: number,
  params: TreeParams,
  least: number = -Infinity,
): Cut | undefined {
  const levels = levelsAt(node, column, params.missing === "learned");
  const { pooled, places } = poolThinLevels(node, column, levels, params.minLevel);
  const grouping = pooled.length < 2 ? undefined : bestGrouping(node, column, pooled, params, least);
  if (!grouping) return undefined;
  const codes = levels.map(({ code }) => code);
  const branches = places.map((place) => grouping.sides[place] ^ grouping.sides[places[0]]);
  const missingGoesTo = codes[codes.length - 1] < 0 ? branches.pop() : undefined;
  codes.length = branches.length;
  const { improvement } = grouping;
  return { column, improvement, leftCount: 0, missingGoesTo, levels: { codes, branches } };
}
