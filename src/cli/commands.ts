// What each of dtree's commands does.

import { platform } from "#platform";
import { UsageError } from "../base/errors";
import { countOf } from "../base/text";
import type { Engine, ExportFormat, ExportRequest, Reply, Request, Training } from "../engine/api";
import { optionsFrom, type ReadingFlags, readingFrom, sourceAt } from "./flags";
import { recordedPath, refuseToReplaceModel, refuseToReplaceTable } from "./output";
import { svgToPng } from "./png";
import { comparisonLines, modelLines, rankingLines, scoreLines } from "./print";
import { tell, tellNotices, watched, write, writeJson, writeLines } from "./terminal";

export interface Flags
  extends ReadingFlags,
    Pick<ExportRequest, "dialect" | "table" | "details" | "plain" | "slide" | "title"> {
  commit?: string;
  condition?: "sql" | "pandas";
  json?: boolean;
  out?: string;
  timings?: boolean;
  to?: ExportFormat | "png";
  tree?: number;
  positive?: string;
  target?: string;
}

export type Action = (engine: Engine, files: string[], flags: Flags) => Promise<void>;

function trainingFrom(file: string, flags: Flags): Training {
  return { source: sourceAt(file, flags.encoding), reading: readingFrom(flags), options: optionsFrom({ ...flags }) };
}

type Timings = { fitMs: number; scoreMs?: number };

/** Reads a table and asks a question about it. `ask` returns its own timings. */
async function timed(engine: Engine, subject: Training, flags: Flags, ask: () => Promise<Timings>): Promise<void> {
  const started = performance.now();
  await engine.call("load", subject, watched);
  const readMs = performance.now() - started;
  const timings = { readMs, ...(await ask()) };
  if (flags.timings) tell(JSON.stringify(timings, (_, ms) => (typeof ms === "number" ? Math.round(ms * 10) / 10 : ms)));
}

export const train: Action = (engine, [file], flags) => {
  const { out, json } = flags;
  const subject = trainingFrom(file, flags);
  if (out) refuseToReplaceTable(out);
  // Without --out, where the model will be kept is unknown, so the table is taken to be beside it.
  const sourcePath = out ? recordedPath(out, file) : subject.source.name;
  return timed(engine, subject, flags, async () => {
    const started = performance.now();
    const { model, notices, scoreMs, ...size } = await engine.call("outline", { subject }, watched);
    const fitMs = performance.now() - started - scoreMs;
    tellNotices(notices);
    const saved = out || json ? await engine.call("serialize", { subject, sourcePath }) : "";
    if (out) await platform.writeAtomically(out, (toFile) => toFile(saved), subject.source);
    await (json ? write(saved) : writeLines(modelLines(model, size)));
    return { fitMs, scoreMs };
  });
};

/** A command that prints one answer about a table, after the table's notices. */
function question<Name extends "rankColumns" | "compare">(
  method: Name,
  lines: (reply: Reply<Name>) => string[],
): Action {
  return (engine, [file], flags) => {
    const subject = trainingFrom(file, flags);
    return timed(engine, subject, flags, async () => {
      const started = performance.now();
      tellNotices(await engine.call("prepare", subject, watched));
      const reply = await engine.call(method, { subject } as Request<Name>, watched);
      await (flags.json ? writeJson(reply) : writeLines(lines(reply)));
      return { fitMs: performance.now() - started };
    });
  };
}

export const splits: Action = question("rankColumns", rankingLines);

export const compare: Action = question("compare", comparisonLines);

export const predict: Action = async (engine, [model, file], flags) => {
  const { out, json, target } = flags;
  if (out) {
    await refuseToReplaceModel(engine, out, model);
    refuseToReplaceTable(out, "prediction");
  }
  const input = { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  const request = { subject: { modelFile: sourceAt(model), target }, input, out, collect: json, stream: !json && !out };
  const report = await engine.call("predict", request, { ...watched, onPartial: ({ text = "" }) => write(text) });
  tellNotices(report.notices);
  if (json) return writeJson(report);
  if (out) tell(`Wrote ${countOf(report.rows, "prediction")} to ${out}.`);
  const { scores, metric } = report;
  for (const line of scores ? scoreLines([[countOf(scores.rows, "scored row"), scores]], metric) : []) tell(line);
};

export const exportTo: Action = async (engine, [model], { to = "rules", out, tree, ...flags }) => {
  if (to === "png" && !out && process.stdout.isTTY) throw new UsageError("A PNG needs a file: add --out NAME.png.");
  if (out) {
    await refuseToReplaceModel(engine, out, model);
    refuseToReplaceTable(out);
  }
  const modelFile = sourceAt(model);
  const choices = { ...flags, format: to === "png" ? "svg" : to, isForPng: to === "png", member: tree && tree - 1 };
  // As bytes, the pieces of a large SVG take a fifth of the memory that writing one string does.
  const pieces: Uint8Array[] = [];
  const { text, notices = [] } = await engine.call(
    "export",
    { subject: { modelFile }, ...choices, stream: to === "svg" },
    { onPartial: (piece) => pieces.push(Buffer.from(piece.text)) },
  );
  tellNotices(notices);
  const content = to === "png" ? svgToPng(text) : text;
  const writeAll = async (put: (piece: string | Uint8Array) => Promise<void>): Promise<void> => {
    for (const piece of [...pieces, content]) await put(piece);
  };
  await (out ? platform.writeAtomically(out, writeAll, modelFile) : writeAll(write));
};
