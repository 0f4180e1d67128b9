// Whether a model still holds on another table: its scores there, its nodes then and now, and the columns that shifted.

import { LeafCounter } from "../../analysis/tallies";
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { countOf, listSome } from "../../base/text";
import type { Check } from "../../model/checks";
import { conditionsAt } from "../../model/decisions/segments";
import type { SavedModel, Scores } from "../../model/format/schema";
import { formatScore, leadOver, metricOf, metrics, scoreBy } from "../../model/metrics";
import type { Model } from "../../model/model";
import { depthFirst, parentsOf } from "../../model/nodes";
import { formatMeasure, formatPercent } from "../../model/words";
import { quoted } from "../../table/values/labels";
import { predictFile, type Visit } from "../file";
import type { PredictFileRequest } from "../request";
import { checkNodes } from "./node-figures";
import { feltShifts } from "./shift";
import { followedTrees } from "./shift-counts";

/** A score is worse when it falls by so many standard errors, and by this much, or a loss by this share of itself. */
const WORSE = { errors: 3, gap: 0.02 };

type Finding = [text: string, isBad: boolean];

function scoreFinding(saved: SavedModel, scores: Scores | undefined, hasChanged: boolean): Finding {
  const { evaluation, target } = saved;
  if (!scores) return [`No row has a known ${quoted(target)}, so there is no score.`, false];
  const metric = metricOf(saved);
  const { name, field, isLoss } = metrics[metric];
  if (scores[field] === undefined) return [`Its rows are all of one class, so there is no ${name}.`, false];
  const now = `The ${name} on ${countOf(scores.rows, "row")} is ${formatScore(metric, scoreBy(metric, scores))}`;
  if (!evaluation) return [`${now}. It has no held-out score to compare that with.`, false];
  const then = scoreBy(metric, evaluation);
  // If nothing has changed, the new score's error is the old one's, scaled to the new rows. No score is known exactly.
  const ownError = Math.max(evaluation.metricError ?? evaluation.standardError, isLoss ? 0 : 1 / evaluation.rows);
  const error = ownError * Math.sqrt(1 + evaluation.rows / scores.rows);
  const fall = leadOver(metric, then, scoreBy(metric, scores));
  const isWorse = fall > Math.max(WORSE.errors * error, WORSE.gap * (isLoss ? then : 1));
  const how =
    fall > WORSE.gap * (isLoss ? then : 1) && !isWorse && !hasChanged ? ", a fall that chance could explain" : "";
  return [`${now}, against ${formatScore(metric, then)} held out in training${how}.`, isWorse];
}

function targetFindings({ target }: SavedModel, [root]: Check["nodes"]): Finding[] {
  if (!root?.rateMoved) return [];
  const [before, now] = [root.before, root.now].map(({ rate }) =>
    (root.label === undefined ? formatMeasure : formatPercent)(rate ?? 0),
  );
  const what = root.label === undefined ? `The mean of ${quoted(target)}` : `The share of ${quoted(root.label)}`;
  return [[`${what} has moved from ${before} to ${now}.`, true]];
}

function columnFinding(saved: SavedModel, shifted: Check["shifted"]): Finding {
  const names = feltShifts(shifted, saved).map(({ column }) => quoted(column));
  if (names.length > 0) return [`${listSome(names, 4)} ${names.length === 1 ? "has" : "have"} shifted.`, true];
  return [
    shifted.length > 0 ? "No column that it depends on has shifted unexpectedly." : "No column has shifted.",
    false,
  ];
}

const HEADLINES: Record<Check["status"], string> = {
  holds: "The model holds.",
  unscored: "The rows are like those it learned from.",
  shifted: "The table has changed.",
  worse: "The model does worse here.",
};

export async function checkFile(
  saved: SavedModel,
  model: Model,
  input: PredictFileRequest["input"],
  executor: Executor,
): Promise<Check> {
  const counter = model.predictor.method === "tree" ? new LeafCounter(model.predictor.tree) : undefined;
  const visit: Visit = (_, { selected }) => void counter?.add(selected, selected.rows);
  const report = await predictFile(saved, { input, visit, asTrained: true }, executor, model);
  const { rows, scores, shifted = [] } = report;
  if (rows === 0) {
    throw new InputError(
      `No row of ${input.source.name} passes the model's filter and has a weight. Choose another table.`,
    );
  }
  const nodes = counter ? checkNodes(saved, counter.tallies(depthFirst(saved.nodes))) : [];
  const parents = parentsOf(saved.nodes);
  const leaves = nodes.flatMap((node, leaf) => {
    if (saved.nodes[leaf].split) return [];
    executor.checkCancelled();
    return { leaf, rule: conditionsAt(saved, leaf, parents).join(" and ") || "all rows", ...node };
  });
  const canShowShifts = saved.profile !== undefined || followedTrees(saved, model).some(({ rows }) => rows[0] > 0);
  const ofColumns: Finding = canShowShifts
    ? columnFinding(saved, shifted)
    : ["Its file does not count the rows that it learned from, so a shifted column would not show.", false];
  const changes = [...targetFindings(saved, nodes), ofColumns];
  const findings = [
    scoreFinding(
      saved,
      scores,
      changes.some(([, isBad]) => isBad),
    ),
    ...changes,
  ];
  const isComparable = saved.evaluation && scores?.[metrics[metricOf(saved)].field] !== undefined;
  const status = findings[0][1]
    ? "worse"
    : findings.some(([, isBad]) => isBad)
      ? "shifted"
      : isComparable
        ? "holds"
        : "unscored";
  return {
    table: input.source.name,
    rows,
    status,
    verdict: [
      ...(canShowShifts || status !== "unscored" ? [HEADLINES[status]] : []),
      ...findings.map(([text]) => text),
    ].join(" "),
    metric: metricOf(saved),
    scores: scores ?? null,
    expected: saved.evaluation,
    nodes,
    leaves,
    shifted,
    notices: report.notices,
  };
}
