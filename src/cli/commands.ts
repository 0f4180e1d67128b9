// What each of dtree's commands does.
import { existsSync, realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { InputError, UsageError } from "../base/problems";
import { countOf } from "../base/text";
import type { ExportFormat, ExportRequest, Training } from "../engine/api";
import { type DirectEngine, svgToPng, writeWhole } from "../engine/direct";
import { optionsFrom, type ReadingFlags, readingFrom, sourceAt } from "./flags";
import { comparisonLines, modelLines, rankingLines, scoreLines } from "./print";
import { tell, tellNotices, write, writeJson, writeLines } from "./terminal";

export interface Flags extends ReadingFlags, Pick<ExportRequest, "dialect" | "table"> {
  json?: boolean;
  out?: string;
  timings?: boolean;
  to?: ExportFormat | "png";
  tree?: number;
}

export type Action = (engine: DirectEngine, files: string[], flags: Flags) => Promise<void>;

function trainingFrom(file: string, flags: Flags): Training {
  return { source: sourceAt(file, flags.encoding), reading: readingFrom(flags), options: optionsFrom({ ...flags }) };
}

function tellTimings(timings: Record<string, number>): void {
  tell(JSON.stringify(timings, (_, value) => (typeof value === "number" ? Math.round(value * 10) / 10 : value)));
}

export const train: Action = async (engine, [file], flags) => {
  const { out, json } = flags;
  const training = trainingFrom(file, flags);
  const trained = await engine.train(training);
  tellNotices(trained.notices);
  // Without --out, where the model will be kept is unknown, so the table is taken to be beside it.
  const sourcePath = out
    ? relative(dirname(resolve(out)), resolve(file))
        .split(sep)
        .join("/")
    : training.source.name;
  const pieces = out || json ? await trained.save(sourcePath) : [];
  const writeModel = async (writePiece: (text: string) => Promise<void>): Promise<void> => {
    for (const piece of pieces) await writePiece(piece);
  };
  if (out) await writeWhole(out, training.source, writeModel);
  await (json ? writeModel(write) : writeLines(modelLines(trained.outline(), trained.size)));
  if (flags.timings) tellTimings(trained.timings);
};

/** Runs a question about a table between its notices and its timings. */
async function withTable(
  engine: DirectEngine,
  subject: Training,
  flags: Flags,
  ask: () => Promise<void>,
): Promise<void> {
  const started = performance.now();
  const readMs = await engine.read(subject);
  tellNotices(await engine.notices(subject));
  await ask();
  if (flags.timings) tellTimings({ readMs, fitMs: performance.now() - started - readMs });
}

export const splits: Action = (engine, [file], flags) => {
  const subject = trainingFrom(file, flags);
  return withTable(engine, subject, flags, async () => {
    const ranking = await engine.call("rankColumns", { subject });
    await (flags.json ? writeJson(ranking) : writeLines(rankingLines(ranking)));
  });
};

export const compare: Action = (engine, [file], flags) => {
  const subject = trainingFrom(file, flags);
  return withTable(engine, subject, flags, async () => {
    const comparison = await engine.call("compare", { subject });
    await (flags.json ? writeJson(comparison) : writeLines(comparisonLines(comparison)));
  });
};

export const predict: Action = async (engine, [model, file], flags) => {
  const { out, json } = flags;
  if (out && existsSync(out) && existsSync(model) && realpathSync(out) === realpathSync(model)) {
    throw new InputError(`${out} is the model itself. Write the predictions to another file.`);
  }
  const input = { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  const report = await engine.predict(sourceAt(model), {
    input,
    out,
    collect: json,
    write: json || out ? undefined : write,
  });
  tellNotices(report.notices);
  if (json) return writeJson(report);
  if (out) tell(`Wrote ${countOf(report.rows, "prediction")} to ${out}.`);
  for (const line of report.scores ? scoreLines([[countOf(report.scores.rows, "scored row"), report.scores]]) : [])
    tell(line);
};

export const exportTo: Action = async (engine, [model], { to = "rules", out, dialect, table, tree }) => {
  if (to === "png" && !out && process.stdout.isTTY) throw new UsageError("A PNG needs a file: add --out NAME.png.");
  const modelFile = sourceAt(model);
  const choices = { format: to === "png" ? "svg" : to, dialect, table, member: tree && tree - 1 };
  const { text } = await engine.call("export", { subject: { modelFile }, ...choices });
  const content = to === "png" ? svgToPng(text) : text;
  await (out ? writeWhole(out, modelFile, (writePiece) => writePiece(content)) : write(content));
};
