// Each node's share of the rows and its rate, in training and in a new table.

import { criterionOf } from "../../model/algorithms";
import type { CheckedNode, NodeFigures } from "../../model/checks";
import { recordedTallies } from "../../model/decisions/segments";
import type { SavedModel, Tally } from "../../model/format/schema";
import { predictedClass, treeFacts } from "../../model/headline";
import { talliesByNode } from "./node-tally";
import { type Part, surprise, surpriseNeeded } from "./surprise";

/** A share or a rate has moved enough to matter when it changes by this much, or by this factor. */
const MATTERS = { gap: 0.05, factor: 1.25 };
/** A mean, when it changes by this many of its rows' standard deviations. */
const MEAN_MATTERS = 0.2;
/** Fewer rows say too little about their own spread. */
const LEAST_ROWS_FOR_MEAN = 20;

function sizeOf({ rows, effectiveRows = rows }: Tally): number {
  return effectiveRows;
}

function hasMoved(a: Part, b: Part, needed: number): boolean {
  const [low, high] = [a, b].map(({ hits, rows }) => hits / rows).sort((x, y) => x - y);
  return (high - low >= MATTERS.gap || high >= MATTERS.factor * low) && surprise(a, b) >= needed;
}

function hasMeanMoved(a: Tally, b: Tally, isCount: boolean, needed: number): boolean {
  const [then, now] = [a.mean ?? 0, b.mean ?? 0];
  // A count's variance is its mean, which a node with few events would hide.
  const least = isCount ? (Math.max(then, now) * sizeOf(b)) / b.weight : 0;
  const variance = Math.max(a.variance ?? 0, b.variance ?? 0, least);
  const matters = isCount
    ? Math.max(then, now) >= MATTERS.factor * Math.min(then, now)
    : Math.abs(now - then) > MEAN_MATTERS * Math.sqrt(variance) + 1e-9 * Math.abs(then);
  const isSure = (now - then) ** 2 / 2 >= needed * variance * (1 / sizeOf(a) + 1 / sizeOf(b));
  return matters && isSure && sizeOf(b) >= LEAST_ROWS_FOR_MEAN;
}

/** `ends` are the new rows, by the saved number of the node at which they end. */
export function checkNodes(saved: SavedModel, ends: readonly Tally[]): CheckedNode[] {
  const criterion = criterionOf(saved.options, saved.task);
  const facts = treeFacts(saved, criterion);
  const [before, now] = [recordedTallies(saved), ends].map((tallies) => talliesByNode(saved.nodes, tallies));
  const needed = surpriseNeeded(2 * saved.nodes.length);
  return saved.nodes.map((node, id) => {
    const label = node.counts && (facts.interest ?? predictedClass(facts, node));
    const [a, b] = [before, now].map((tallies): NodeFigures => {
      const { rows, weight, counts = [], mean = 0 } = tallies[id];
      // A tree of medians has not kept its means.
      const isKnown = weight > 0 && (tallies === now || criterion !== "mae");
      const rate = isKnown ? (label === undefined ? mean : counts[label] / weight) : null;
      return { rows, share: rows / (tallies[0].rows || 1), rate };
    });
    const [thenShare, nowShare] = [before, now].map((tallies) => ({ hits: tallies[id].rows, rows: tallies[0].rows }));
    const part = (rate: number, tally: Tally): Part => ({ hits: rate * sizeOf(tally), rows: sizeOf(tally) });
    const rateMoved =
      a.rate !== null &&
      b.rate !== null &&
      (label === undefined
        ? hasMeanMoved(before[id], now[id], criterion === "poisson", needed)
        : hasMoved(part(a.rate, before[id]), part(b.rate, now[id]), needed));
    const shareMoved = hasMoved(thenShare, nowShare, needed);
    return { label: label === undefined ? undefined : facts.classes[label], before: a, now: b, shareMoved, rateMoved };
  });
}
