// What differs between two models: their options, their splits, and their answers for the rows of a table.

import { InputError, type Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { concatenate, sum } from "../../base/numbers";
import { countOf, formatCount, listSome } from "../../base/text";
import type { ChangedAnswers, ModelChanges } from "../../model/checks";
import type { SavedModel } from "../../model/format/schema";
import { metricOf, namedScore, scoreBy } from "../../model/metrics";
import { type Model, treesOf } from "../../model/model";
import { type OptionName, optionSpecs } from "../../model/options";
import { leafCount } from "../../model/tree";
import { evaluationName, formatMeasure, formatPercent } from "../../model/words";
import { quoted } from "../../table/values/labels";
import { predictFile, type Visit } from "../file";
import type { PredictFileRequest } from "../request";
import { splitChanges } from "./split-changes";

/** An ensemble's `saved` needs none of its trees. */
export interface Version {
  saved: SavedModel;
  model: Model;
}

type Input = PredictFileRequest["input"];

function factsOf({ saved, model }: Version): Record<string, string | undefined> {
  const { options = {}, training, evaluation, decision } = saved;
  const metric = metricOf(saved);
  const settings = (Object.keys(optionSpecs) as OptionName[]).map((name) => [
    optionSpecs[name].label,
    options[name]?.toString(),
  ]);
  return {
    "Training rows": training && formatCount(training.rows),
    Leaves: formatCount(sum(treesOf(model.predictor).map(leafCount))),
    Score: evaluation && `${namedScore(metric, scoreBy(metric, evaluation))} (${evaluationName(evaluation)})`,
    Decision: decision && `${decision.positive} from ${formatPercent(decision.cutoff)}`,
    ...Object.fromEntries(settings),
  };
}

function changedFacts(older: Version, newer: Version): ModelChanges["facts"] {
  const [was, is] = [older, newer].map(factsOf);
  const facts = Object.keys(is).map((name) => ({ name, before: was[name] ?? "none", after: is[name] ?? "none" }));
  const [oldNames, newNames] = [older, newer].map(({ saved }) => new Set(saved.columns.map(({ name }) => name)));
  const only = (own: Set<string>, other: Set<string>): string =>
    listSome(
      [...own].filter((name) => !other.has(name)),
      8,
    ) || "none";
  facts.push({ name: "Columns not in the other", before: only(oldNames, newNames), after: only(newNames, oldNames) });
  return facts.filter(({ before, after }) => before !== after);
}

async function answersOf(
  { saved, model }: Version,
  input: Input,
  executor: Executor,
): Promise<{ lines: Int32Array; answers: Float64Array; notices: Notice[] }> {
  const [lines, answers]: [Int32Array[], Float64Array[]] = [[], []];
  const visit: Visit = (_, batch) => {
    lines.push(batch.lines);
    answers.push(batch.answers);
  };
  const { notices } = await predictFile(saved, { input, visit }, executor, model);
  return { lines: concatenate(Int32Array, lines), answers: concatenate(Float64Array, answers), notices };
}

async function changedAnswers(
  older: Version,
  newer: Version,
  input: Input,
  limit: number,
  executor: Executor,
): Promise<[ChangedAnswers, Notice[]]> {
  const [was, is] = [await answersOf(older, input, executor), await answersOf(newer, input, executor)];
  const hasClasses = newer.model.classes.length > 0;
  const moves = new Map<string, ChangedAnswers["moves"][number]>();
  let listed: ChangedAnswers["listed"] = [];
  let [rows, changed, distance] = [0, 0, 0];
  const size = ({ before, after }: (typeof listed)[number]): number => (hasClasses ? 0 : Math.abs(+after - +before));
  const shorten = (): void => {
    listed = listed.sort((a, b) => size(b) - size(a) || a.line - b.line).slice(0, limit);
  };
  // Rows are matched by line: one that is empty in all of a model's columns may be a row to that model alone.
  for (let at = 0, old = 0; at < is.lines.length; at++) {
    while (was.lines[old] < is.lines[at]) old++;
    if (was.lines[old] !== is.lines[at]) continue;
    rows++;
    const [a, b] = [was.answers[old], is.answers[at]];
    const [before, after] = hasClasses ? [older.model.classes[a], newer.model.classes[b]] : [a, b];
    if (hasClasses ? before === after : Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b))) continue;
    changed++;
    distance += Math.abs(a - b);
    if (listed.push({ line: is.lines[at], before, after }) > 2 * limit + 1000) shorten();
    if (!hasClasses) continue;
    const move = moves.get(`${a} ${b}`) ?? { before: String(before), after: String(after), rows: 0 };
    moves.set(`${a} ${b}`, move);
    move.rows++;
  }
  shorten();
  const table = input.source.name;
  const meanChange = hasClasses ? undefined : distance / (rows || 1);
  // A missing column changes answers too, and must not pass for a change in the model.
  const absent = [...was.notices, ...is.notices].filter(
    ({ kind, level }) => kind === "absent-columns" && level === "warning",
  );
  return [
    { table, rows, changed, moves: [...moves.values()].sort((a, b) => b.rows - a.rows), meanChange, listed },
    [...new Map(absent.map((notice) => [notice.message, notice])).values()],
  ];
}

function splitsInWords({ changes, gapsOnly }: ReturnType<typeof splitChanges>): string {
  const [answers, all] = [changes.filter(({ kind }) => kind === "answer").length, changes.length];
  return [
    all === answers ? "No split changed." : `${countOf(all - answers, "split")} changed.`,
    answers > 0 && `${countOf(answers, "leaf has", "leaves have")} another answer.`,
    gapsOnly > 0 && `${countOf(gapsOnly, "split differs", "splits differ")} only for a missing value.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function answersInWords({ table, rows, changed, meanChange }: ChangedAnswers): string {
  if (changed === 0) return `Every row of ${table} gets the same answer.`;
  const size = meanChange === undefined ? "" : `, and the mean change is ${formatMeasure(meanChange)}`;
  return `${formatCount(changed)} of ${countOf(rows, "row")} of ${table} (${formatPercent(changed / rows)}) ${changed === 1 ? "gets" : "get"} another answer${size}.`;
}

/** At most `limit` of the changed rows are listed. */
export async function compareVersions(
  older: Version,
  newer: Version,
  { input, limit = Infinity }: { input?: Input; limit?: number },
  executor: Executor,
): Promise<ModelChanges> {
  if (older.saved.task !== newer.saved.task || older.saved.target !== newer.saved.target) {
    const [was, is] = [older, newer].map(
      ({ saved }) => `${quoted(saved.target)} as ${saved.task === "regression" ? "a number" : "classes"}`,
    );
    throw new InputError(`One model predicts ${was} and the other ${is}. Choose two with the same target.`);
  }
  const areTrees = [older, newer].every(({ model }) => model.predictor.method === "tree");
  const splits = areTrees ? splitChanges(older.saved, newer.saved) : undefined;
  const [answers, notices = []] = input ? await changedAnswers(older, newer, input, limit, executor) : [];
  const summary = [
    splits ? splitsInWords(splits) : "An ensemble's splits are not compared.",
    answers ? answersInWords(answers) : "There is no table to compare their answers on.",
  ];
  return { summary: summary.join(" "), facts: changedFacts(older, newer), splits: splits?.changes, answers, notices };
}
