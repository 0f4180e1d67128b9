// A tree's table of segments, from the tallies of each set of rows.
import { sum } from "../base/numbers";
import { costsOf } from "../model/decisions/costs";
import { decideCounts, decideNode, decisionOf } from "../model/decisions/decision";
import { classOfInterest } from "../model/decisions/interest";
import { type BySet, type Figures, figuresOf, type Segment, type SegmentTable } from "../model/decisions/segments";
import type { SavedModel, Tally } from "../model/format/schema";

function mapSets<From, To>(sets: BySet<From>, map: (each: From) => To): BySet<To> {
  return Object.fromEntries(
    Object.entries(sets).flatMap(([set, each]) => (each ? [[set, map(each)]] : [])),
  ) as BySet<To>;
}

export function segmentTable(
  model: SavedModel,
  tallies: BySet<Tally[]>,
  positive: number = classOfInterest(model),
): SegmentTable {
  const { nodes, classes, options } = model;
  // The costs are about the model's own class of interest.
  const costs = classes && positive === classOfInterest(model) ? costsOf(options) : undefined;
  const sets = mapSets(tallies, (each) => figuresOf(each, positive, costs));
  const reached = new Set(Object.values(tallies).flatMap((each) => each?.map(({ node }) => node) ?? []));
  const decision = decisionOf(model);
  const segments = nodes.flatMap(({ children, counts, probabilities, value = 0 }, leaf): Segment[] => {
    if (children && !reached.has(leaf)) return [];
    const figures = mapSets(sets, ({ of }) => of(leaf));
    if (!classes || !counts) return [{ leaf, prediction: value, ...figures }];
    const label = decideNode(nodes[leaf], decision);
    const expected = label === decideCounts(counts, decision) ? undefined : probabilities?.[positive];
    return [{ leaf, prediction: classes[label], expected, ...figures }];
  });
  const rank = ({ table, training }: Segment): number[] =>
    [table?.rate, training.rate].map((rate) => rate ?? -Number.MAX_VALUE);
  segments.sort((a, b) => rank(b)[0] - rank(a)[0] || rank(b)[1] - rank(a)[1]);
  return { positive: classes?.[positive], segments, overall: mapSets(sets, ({ overall }) => overall) };
}

/** A node's figures, from the tallies of the nodes that `isWithin` it. */
export function figuresWithin(tallies: Tally[], isWithin: (node: number) => boolean, positive: number): Figures {
  const within = tallies.filter(({ node }) => isWithin(node));
  const total = (part: (tally: Tally) => number): number => sum(within.map(part));
  const weight = total((tally) => tally.weight);
  const merged: Tally = {
    node: -1,
    rows: total(({ rows }) => rows),
    weight,
    counts: tallies[0]?.counts?.map((_, label) => total(({ counts = [] }) => counts[label])),
    mean: total((tally) => (tally.mean ?? 0) * tally.weight) / (weight || 1),
  };
  return figuresOf([merged, ...tallies.filter(({ node }) => !isWithin(node))], positive).of(-1);
}
