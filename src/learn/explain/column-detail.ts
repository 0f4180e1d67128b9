// One column against the target: its gain at every threshold, and a picture of how the two are related.

import type { Executor } from "../../base/executor";
import { commonest, firstWhere, gather, range, spread } from "../../base/numbers";
import { sharingSources } from "../../expression/formulas";
import { binEdges, histogram, levelCounts } from "../../model/distributions";
import { saveGroup } from "../../model/format/save";
import type { Candidate, ColumnDetail, Ranking, Relation } from "../../model/views";
import { findColumn } from "../../table/columns";
import type { Table } from "../../table/types";
import { classCounts, summarize } from "../criteria/criterion";
import { NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { kinship } from "../data/derived";
import { leftOutReasons } from "../data/features";
import { whyLeftOut } from "../data/roles";
import { thresholdCharge } from "../split/c45";
import { leftCountOf, type NodeSpan, summarizeSpan, thresholdAbove } from "../split/cuts";
import { levelsAt } from "../split/levels";
import { everyImprovement } from "../split/scan";
import { thresholdScans } from "../split/thresholds";
import { columnRange, entryValue, withWorkspace } from "../workspace/workspace";
import { withOnlyColumn } from "./ranking";
import type { SearchInput } from "./search-input";

const CURVE_POINTS = 200;
const SCATTER_POINTS = 500;
const LEVELS_SHOWN = 40;

type Curve = { thresholds: number[]; gains: number[] };

/** The gain at each threshold, with missing values on the side that the best split gives them. */
function gainCurve(node: NodeSpan, { params }: SearchInput, best: Candidate): Curve | undefined {
  const scans = thresholdScans(node, 0, params);
  const { scan, valuesFrom } = scans.find(({ missingGoesTo }) => missingGoesTo === best.missingGoesTo) ?? scans[0];
  const improvements = everyImprovement(node.space, scan, params.criterion);
  const charge = params.algorithm.usesGainRatio ? thresholdCharge(scan) : 0;
  const cuts: number[] = [];
  for (let at = scan.first; at <= scan.last; at++) if (scan.entries[at] & NEW_VALUE) cuts.push(at);
  const points = new Map<number, number>();
  const bestAt = valuesFrom + leftCountOf(node, 0, best.threshold ?? Infinity);
  for (const at of spread(cuts, CURVE_POINTS - 1)) {
    const threshold = thresholdAbove(node, 0, at - valuesFrom);
    if (at === bestAt || !Number.isFinite(threshold)) continue;
    points.set(threshold, (Math.max(0, improvements[at - scan.from]) - charge) / node.summary.weight);
  }
  if (typeof best.threshold === "number") points.set(best.threshold, best.gain);
  const thresholds = [...points.keys()].sort((a, b) => a - b);
  return thresholds.length > 0 ? { thresholds, gains: thresholds.map((at) => points.get(at) as number) } : undefined;
}

function levelRelation(node: NodeSpan, { signature, params }: SearchInput): Relation {
  const present = levelsAt(node, 0, false);
  const sizes = present.map(({ from, to }) => to - from);
  const shown = commonest(sizes, LEVELS_SHOWN).map((at) => present[at]);
  return {
    kind: "levels",
    levels: shown.map(({ code }) => signature.features[0].levels?.[code] ?? ""),
    groups: shown.map((level) =>
      saveGroup(summarize(node.space, level, params.criterion), signature.classes.length > 0),
    ),
    otherLevels: present.length - shown.length,
  };
}

function numberRelation(node: NodeSpan): Relation {
  const { space } = node;
  const { entries } = space;
  const { from, gapsFrom } = columnRange(node, 0);
  const valueAt = (at: number): number => entryValue(space, 0, entries[at]);
  const shown = spread(entries.subarray(from, gapsFrom), SCATTER_POINTS);
  const x = shown.map((entry) => entryValue(space, 0, entry));
  if (space.data.classCount === 0)
    return { kind: "scatter", x, y: shown.map((entry) => space.targets[entry >> ROW_SHIFT]) };
  if (x.length === 0) return { kind: "levels", levels: [], groups: [], otherLevels: 0 };
  const edges = binEdges(x[0], x[x.length - 1], x.every(Number.isInteger));
  const ends = edges.map((edge, bin) => (bin === 0 ? from : firstWhere(from, gapsFrom, (at) => valueAt(at) > edge)));
  const counts = range(edges.length - 1).map((bin) =>
    classCounts(space, { entries, from: ends[bin], to: ends[bin + 1] }),
  );
  return { kind: "histogram", edges, counts };
}

function whyUnused(table: Table, name: string, target: string, weights?: string): string {
  if (name === weights) return "It holds the row weights.";
  if (sharingSources(table.derived, target).includes(name))
    return `It is left out, since ${kinship(table, target, [name])}.`;
  const reason = whyLeftOut(findColumn(table, name), table.rowCount, true);
  return reason ? `It ${leftOutReasons[reason]}.` : "The options leave it out.";
}

export async function describeColumn(
  whole: SearchInput,
  { splits, unsplittable: _, ...setting }: Ranking,
  asked: { table: Table; column: string; weights?: string },
  executor: Executor,
): Promise<ColumnDetail> {
  const { signature, data, sample } = whole;
  const { name, type } = findColumn(asked.table, asked.column);
  const about = { ...setting, column: name, type };
  if (name === signature.target) {
    const { counts } = setting.node;
    const distribution = counts ? levelCounts(signature.classes, counts) : histogram(gather(data.targets, sample.rows));
    return { ...about, role: "target", distribution };
  }
  const column = signature.features.findIndex((feature) => feature.name === name);
  if (column < 0)
    return { ...about, role: "unused", reason: whyUnused(asked.table, name, signature.target, asked.weights) };
  const input = withOnlyColumn(whole, column);
  const best = splits.find((split) => split.column === name);
  return withWorkspace(input.data, sample, executor, (span) => {
    const node = summarizeSpan(span, input.params);
    const feature = {
      ...about,
      type: signature.features[column].type,
      role: "feature",
      best,
      ranked: splits.length,
    } as const;
    if (feature.type === "category") return { ...feature, relation: levelRelation(node, input) };
    return { ...feature, curve: best && gainCurve(node, input, best), relation: numberRelation(node) };
  });
}
