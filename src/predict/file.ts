// Applies a saved model to another file: hands out its batches, and joins their results in order into the report and
// the CSV of predictions.

import { platform } from "#platform";
import { Scorer } from "../analysis/scores";
import { type Notice, UsageError } from "../base/errors";
import type { Executor } from "../base/executor";
import { formatOf } from "../base/table-formats";
import { countOf } from "../base/text";
import { sourcesOf } from "../expression/formulas";
import type { BoundTable } from "../model/bound-table";
import { loadModel } from "../model/format/load";
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import type { PredictionReport } from "../model/views";
import { TextCollector } from "../table/csv/write";
import { openStream, type TableStream } from "../table/stream";
import { addOccurrences, firstLines, noOccurrences, type Occurrences, onLines } from "../table/values/occurrences";
import { batchPredictor, type PredictedBatch } from "./batch";
import { feltShifts, findShifts, shiftNotices } from "./check/shift";
import { addShiftCounts, type ShiftCounts } from "./check/shift-counts";
import { expectedColumns } from "./expected";
import { headerLine } from "./lines";
import { absentNotices, unseenNotices } from "./notices";
import type { PredictFileRequest } from "./request";
import { type SelectedRows, Selection } from "./selection";

/** Takes the CSV piece by piece. The next piece waits for its promise. */
type Write = (text: string) => unknown;

/** Is shown each block of rows, as the model reads them. */
export type Visit = (
  data: BoundTable["data"],
  block: { lines: Int32Array; answers: Float64Array; selected: SelectedRows },
) => void;

interface Request extends PredictFileRequest {
  write?: Write;
  visit?: Visit;
  /** Count and score only the rows that training would take, each by its weight. */
  asTrained?: boolean;
}

/** The scorer keeps each different probability, so for a long file they are rounded to this many steps in all. */
const MOST_SHARES = 1_000_000;

/** Ends a run whose first rows misled, before its file takes the place of another. */
class Misread extends Error {}

class Prediction {
  private readonly scorer?: Scorer;
  /** The expected columns that the file lacks. */
  private readonly absent: Set<string>;
  private readonly counts = { all: 0, passed: 0, counted: 0 };
  private readonly unseen: Occurrences[];
  private readonly bySurrogate = noOccurrences();
  private readonly shiftCounts: ShiftCounts = { bins: [], ends: [] };
  private readonly collected: Pick<PredictionReport, "predictions" | "probabilities"> = {};

  constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
    private readonly request: Request,
    private readonly stream: TableStream,
    private readonly selection: Selection,
  ) {
    this.absent = new Set(
      expectedColumns(saved, selection.columns()).flatMap(({ name }, at) => (stream.isFound[at] ? [] : name)),
    );
    selection.without(this.absent);
    this.unseen = [...model.features, model.target].map(noOccurrences);
    if (this.isThere(model.target)) this.scorer = new Scorer(model.classes.length, saved.metric);
    if (request.collect) this.collected = { predictions: [], probabilities: model.classes.length > 0 ? [] : undefined };
  }

  async run(writers: Write[], executor: Executor): Promise<PredictionReport> {
    const { saved, model, stream, absent } = this;
    const { out, textFor, visit, asTrained = false } = this.request;
    const delimiter = delimiterFor(out ?? textFor, stream.dialect.delimiter);
    const hasDecimalComma = delimiter !== "," && stream.dialect.hasDecimalComma;
    const output = writers.length > 0 ? { delimiter, hasDecimalComma } : undefined;
    const setup = { saved, model, absent, asTrained, output, returnsRows: visit !== undefined };
    for (const write of writers) await write(headerLine(model, stream.file.header, stream.file.names, delimiter));
    for await (const batch of stream.read("Predicting", batchPredictor(setup, executor, stream.isReadInPlace))) {
      this.add(batch);
      for (const text of batch.texts) for (const write of writers) await write(text);
    }
    if (stream.revise()) throw new Misread();
    const scores = this.scorer?.scores();
    // A column that is not there has a warning of its own.
    const shifted = findShifts(saved, model, this.shiftCounts).filter(({ column }) => this.isThere(column));
    return {
      rows: this.counts.counted,
      notices: [...this.notices(), ...(asTrained ? [] : shiftNotices(feltShifts(shifted, saved)))],
      shifted,
      ...(scores?.rows ? { scores, metric: saved.metric } : {}),
      ...this.collected,
    };
  }

  private isThere(name: string): boolean {
    return !sourcesOf(this.model.derived, name).some((source) => this.absent.has(source));
  }

  private add(batch: PredictedBatch): void {
    const { lines, outputs, decided, scored, rows } = batch;
    const { classes } = this.model;
    const { predictions, probabilities } = this.collected;
    this.counts.all += lines.length;
    this.counts.passed += scored.passed;
    this.counts.counted += scored.counted;
    for (const [at, unseen] of batch.unseen.entries()) if (unseen) addOccurrences(this.unseen[at], unseen);
    addOccurrences(this.bySurrogate, batch.bySurrogate);
    addShiftCounts(this.shiftCounts, batch.shiftCounts);
    if (rows) this.request.visit?.(rows.data, { lines, answers: decided, selected: rows.selected });
    for (let row = 0; predictions && row < lines.length; row++) {
      predictions.push(classes.length > 0 ? classes[decided[row]] : decided[row]);
      probabilities?.push(Array.from(outputs.subarray(row * classes.length, (row + 1) * classes.length)));
    }
    if (!this.scorer) return;
    const steps = MOST_SHARES / Math.max(1, classes.length - 1);
    const isRounded = classes.length > 0 && this.stream.file.capacity > steps;
    const shares = isRounded ? outputs.map((share) => Math.floor(share * steps) / steps) : outputs;
    this.scorer.add(shares, scored.targets, scored.weights, decided);
  }

  private notices(): Notice[] {
    const { model, stream, counts } = this;
    const notices = [
      ...stream.notices(),
      ...absentNotices(model, this.absent, this.request.input.source.name),
      ...unseenNotices(model, this.unseen),
    ];
    const where = this.saved.options?.where?.trim();
    if (this.request.asTrained)
      notices.push(...this.selection.notices(this.request.input.source.name, counts.all, counts.passed));
    else if (where) {
      const message = `Every row is predicted, though the model learned only from rows where ${where}.`;
      notices.push({ kind: "trained-on-filter", level: "warning", message });
    }
    const routed = this.bySurrogate;
    if (routed.count > 0) {
      const message = `${countOf(routed.count, "row was", "rows were")} routed by a surrogate split, for want of a value that the split knows (${onLines(routed)}).`;
      notices.push({ kind: "surrogate-rows", level: "info", message, lines: firstLines(routed) });
    }
    return notices;
  }
}

/** The input's separator, unless the output's name calls for another. */
function delimiterFor(out: string = "", own: string): string {
  if (/\.(?:tsv|tab)$/i.test(out)) return "\t";
  return own === ";" || (/[\t|]/.test(own) && !/\.csv$/i.test(out)) ? own : ",";
}

/** Given an ensemble as `model`, `saved` needs none of its trees. */
export async function predictFile(
  saved: SavedModel,
  request: Request,
  executor: Executor,
  model: Model = loadModel(saved),
): Promise<PredictionReport & { text?: string }> {
  const { input, out, asText, textFor, write, visit } = request;
  if (formatOf(out ?? textFor ?? ".csv") !== "csv")
    throw new UsageError("Predictions are written as CSV. Give their file a name that ends in .csv or .tsv.");
  const selection = new Selection(saved, request.asTrained ?? false);
  const stream = await openStream(
    input.source,
    expectedColumns(saved, selection.columns()),
    saved.reading ?? {},
    input.reading ?? {},
    executor,
  );
  const attempt = async (): Promise<PredictionReport & { text?: string }> => {
    const remedy = textFor ? "Predict it from a folder in desktop VS Code." : "Write it to a file.";
    const collector = asText ? new TextCollector(remedy) : undefined;
    if (textFor && stream.dialect.needsByteOrderMark) collector?.add("\ufeff");
    const writers = [write, collector && ((text: string) => collector.add(text))].filter((to) => to !== undefined);
    const prediction = new Prediction(saved, model, request, stream, selection);
    const report =
      out === undefined
        ? await prediction.run(writers, executor)
        : await platform.writeAtomically(
            out,
            async (toFile) => {
              if (stream.dialect.needsByteOrderMark) await toFile("\ufeff");
              return prediction.run([...writers, toFile], executor);
            },
            input.source,
          );
    return collector ? { ...report, text: collector.text } : report;
  };
  // What a caller has been shown cannot be taken back.
  if (write || visit) await stream.settle();
  return attempt().catch((error) => (error instanceof Misread ? attempt() : Promise.reject(error)));
}
