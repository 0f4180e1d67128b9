// dtree check and dtree diff: a saved model against a newer table, and against another model.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { InputError, UsageError } from "../base/errors";
import type { Source } from "../base/reading";
import { countOf, formatCount } from "../base/text";
import type { Engine, TableRequest } from "../engine/api";
import type { Check, ModelChanges } from "../model/checks";
import { changeNames, formatAnswer, formatRate, shiftPhrase } from "../model/checks";
import type { Scores } from "../model/format/schema";
import { evaluationName, formatMeasure, formatPercent } from "../model/words";
import type { Action } from "./commands";
import { readingFrom, sourceAt } from "./flags";
import { scoreLines } from "./print";
import { aligned, showProgress, tellNotices, writeJson, writeLines } from "./terminal";

const ROWS_LISTED = 20;

/** A table after an empty line, or nothing if it has no rows. */
function section(headings: string[], rows: string[][]): string[] {
  return rows.length > 0 ? ["", ...aligned([headings, ...rows])] : [];
}

function checkLines({ table, verdict, metric, scores, expected, shifted, leaves }: Check): string[] {
  const then: [string, Scores][] = expected ? [[evaluationName(expected), expected]] : [];
  const mark = (hasMoved: boolean): string => (hasMoved ? " *" : "");
  const labels = new Set(leaves.map(({ label }) => label));
  const rate = labels.size > 1 ? "class" : (leaves[0]?.label ?? "mean");
  const columns = shifted.map((shift) => [
    shift.column,
    formatMeasure(shift.psi),
    shift.isUsed ? "yes" : "no",
    formatPercent(shift.before),
    formatPercent(shift.now),
    shiftPhrase(shift),
  ]);
  const rows = leaves.map((leaf) => [
    String(leaf.leaf),
    formatCount(leaf.now.rows),
    formatPercent(leaf.before.share),
    formatPercent(leaf.now.share) + mark(leaf.shareMoved),
    formatRate(leaf, leaf.before) + (labels.size > 1 ? ` ${leaf.label}` : ""),
    formatRate(leaf, leaf.now) + mark(leaf.rateMoved),
    leaf.rule,
  ]);
  return [
    verdict,
    ...(scores ? ["", ...scoreLines([...then, [table, scores]], metric)] : []),
    ...section(["shifted", "PSI", "split on", "then", "now", "of the rows, it is"], columns),
    ...section(["leaf", "rows", "share then", "now", `${rate} then`, "now", "rule"], rows),
    ...(leaves.some(({ shareMoved, rateMoved }) => shareMoved || rateMoved)
      ? ["", "* More than chance would move it."]
      : []),
  ];
}

export const check: Action = async (engine, [model, file], flags) => {
  const input = { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  const report = await engine.call(
    "check",
    { subject: { modelFile: sourceAt(model), target: flags.target }, input },
    { onProgress: showProgress },
  );
  tellNotices(report.notices);
  await (flags.json ? writeJson(report) : writeLines(checkLines(report)));
};

async function committed(path: string, commit: string): Promise<Source> {
  const { id, name } = sourceAt(path);
  if (commit.startsWith("-")) throw new UsageError(`${commit} is not the name of a commit.`);
  const call = ["-C", dirname(id), "cat-file", "blob", `${commit}:./${name}`];
  try {
    const { stdout } = await promisify(execFile)("git", call, { encoding: "buffer", maxBuffer: 2 ** 30 });
    return { id: `${id} ${commit}`, name: `${name} in ${commit}`, version: commit, bytes: stdout };
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: Buffer };
    const cause = code === "ENOENT" ? "Git is not installed." : `Git says: ${String(stderr).trim().split("\n")[0]}`;
    throw new InputError(`${name} could not be read from ${commit}. Commit it first, or name two models. ${cause}`);
  }
}

/** The table that a saved model names, if it is still there. */
async function tableOf(engine: Engine, path: string): Promise<TableRequest | undefined> {
  const { source, reading } = await engine.call("readHead", { modelFile: sourceAt(path) });
  const table = source?.path && resolve(dirname(path), source.path);
  return table && existsSync(table)
    ? { source: sourceAt(table, source.encoding), reading: { ...reading, sample: undefined } }
    : undefined;
}

function changeLines({ summary, facts, splits = [], answers }: ModelChanges): string[] {
  const { moves = [], listed = [], changed = 0 } = answers ?? {};
  return [
    summary,
    ...section(
      ["", "before", "after"],
      facts.map(({ name, before, after }) => [name, before, after]),
    ),
    ...splits.flatMap(({ kind, rule, rows, before, after }) => [
      "",
      `${changeNames[kind]}${rows === undefined ? "" : `, in ${countOf(rows, "row")}`}: ${rule}`,
      `  - ${before}`,
      `  + ${after}`,
    ]),
    ...section(
      ["before", "after", "rows"],
      moves.map(({ before, after, rows }) => [before, after, formatCount(rows)]),
    ),
    ...section(
      ["line", "before", "after"],
      listed.map(({ line, before, after }) => [String(line), formatAnswer(before), formatAnswer(after)]),
    ),
    ...(changed > listed.length ? [`and ${formatCount(changed - listed.length)} more, which --json lists`] : []),
  ];
}

export const diff: Action = async (engine, [first, second], flags) => {
  const { commit, table, json } = flags;
  if (second !== undefined && commit !== undefined) throw new UsageError("Name two models, or one model and a commit.");
  const newer = second ?? first;
  const own = await tableOf(engine, newer);
  const older = second === undefined ? await committed(first, commit ?? "HEAD") : sourceAt(first);
  const input = table === undefined ? own : { source: sourceAt(table, flags.encoding), reading: readingFrom(flags) };
  const request = { subject: { modelFile: sourceAt(newer) }, older, input, limit: json ? undefined : ROWS_LISTED };
  const changes = await engine.call("diff", request, { onProgress: showProgress });
  tellNotices(changes.notices);
  await (json ? writeJson(changes) : writeLines(changeLines(changes)));
};
