// Applies a saved model to another file, a block at a time: the report, and the CSV of predictions.
import { Scorer } from "../analysis/scores";
import type { Crew } from "../base/crew";
import { InputError, type Notice } from "../base/problems";
import { countOf, listSome } from "../base/text";
import type { SavedModel } from "../model/format";
import { UNSEEN_LEVEL } from "../model/inputs";
import { loadModel } from "../model/load";
import type { Inputs, Model } from "../model/model";
import { allRows, decide, predictOutputs } from "../model/predict";
import type { PredictionReport } from "../model/views";
import { formatValue } from "../model/words";
import { quoted } from "../table/labels";
import { examplesOf, firstLines, onLines } from "../table/notices";
import { writeWhole } from "../table/output";
import type { CsvRecord } from "../table/records";
import { type Bytes, withBytes } from "../table/source";
import { type Expected, RowStream } from "../table/stream";
import { csvLine, TextCollector } from "../table/write";
import type { TableRequest } from "./api";
import { LabelMatcher } from "./predict-labels";
import { Ways } from "./predict-ways";

type Write = (text: string) => void | Promise<void>;

export interface PredictFileRequest {
  input: TableRequest;
  /** The path to write the CSV to. */
  out?: string;
  /** Return the CSV as `text`. */
  asText?: boolean;
  /** Return the `predictions`. */
  collect?: boolean;
  /** Takes the CSV piece by piece. The next piece waits for its promise. */
  write?: Write;
}

/** The scorer keeps each different probability, so past this many rows they are rounded to as many steps. */
const MOST_SHARES = 1_000_000;

/** The features, then the target, each to be read as it was for training. */
function expectedColumns(saved: SavedModel): Expected[] {
  const choices = new Map(saved.reading?.columns?.map((column) => [column.name, column]));
  const targetType = choices.get(saved.target)?.type ?? (saved.task === "regression" ? "number" : "category");
  return [...saved.columns, { name: saved.target, type: targetType, from: undefined }].map(({ name, type, from }) => ({
    ...choices.get(name),
    name,
    type: from ?? type,
    countsBooleans: !choices.has(name),
  }));
}

class Prediction {
  private readonly expected: Expected[];
  private readonly stream: RowStream;
  /** For each expected column that has labels. */
  private readonly matchers: (LabelMatcher | undefined)[];
  private readonly ways: Ways;
  private readonly scorer?: Scorer;
  private readonly delimiter: string;
  private readonly hasDecimalComma: boolean;

  constructor(
    saved: SavedModel,
    private readonly model: Model,
    private readonly request: PredictFileRequest,
    private readonly bytes: Bytes,
    private readonly crew: Crew,
  ) {
    const expected = expectedColumns(saved);
    const stream = new RowStream(bytes, expected, saved.reading ?? {}, request.input.reading ?? {}, crew);
    const { names, delimiter } = stream.layout;
    const found = stream.fields.slice(0, -1).filter((field) => field >= 0).length;
    if (found === 0 && model.features.length > 0) {
      throw new InputError(
        `${bytes.source.name} has none of the model's columns (${listSome(model.features.map(({ name }) => quoted(name)))}). ` +
          `Its own are ${listSome(names.map(quoted))}. Name its columns as in the table that the model was trained on.`,
      );
    }
    // With no identifier or target beside the features, nothing else could mark a row whose values are all missing.
    stream.prepare(found === names.length);
    const labels = [...model.features.map(({ levels }) => levels), saved.classes];
    this.matchers = labels.map(
      (levels, at) => levels && new LabelMatcher(levels, stream.plans[at].missingMarkers ?? [], !saved.reading),
    );
    this.expected = expected;
    this.stream = stream;
    this.ways = new Ways(saved, model);
    if (stream.fields[model.features.length] >= 0) this.scorer = new Scorer(model.classes.length);
    this.delimiter = delimiterFor(request.out, delimiter);
    this.hasDecimalComma = this.delimiter !== "," && stream.plans.some(({ decimal }) => decimal === ",");
  }

  async run(writers: Write[]): Promise<PredictionReport> {
    const { model, stream, crew } = this;
    const classCount = model.classes.length;
    const predictions: (string | number)[] | undefined = this.request.collect ? [] : undefined;
    let rowCount = 0;
    for (const write of writers) await write(this.header());
    for (const rows of stream.batches("Predicting")) {
      const inputs = model.features.map((_, at) => this.column(rows, at));
      const batch = { inputs, rows: allRows(rows.length), classCount, checkCancelled: () => crew.checkCancelled() };
      const outputs = predictOutputs(model.predictor, batch);
      const answers = Array.from(decide(outputs, classCount), (value) => (classCount ? model.classes[value] : value));
      for (const [row, { line }] of rows.entries()) {
        this.ways.count(inputs, row, line);
        predictions?.push(answers[row]);
      }
      rowCount += rows.length;
      const text = writers.length > 0 ? this.lines(rows, inputs, outputs, answers) : "";
      for (const write of writers) await write(text);
      this.score(rows, outputs);
    }
    const scores = this.scorer?.scores();
    return { rows: rowCount, notices: this.notices(), scores: scores?.rows ? scores : undefined, predictions };
  }

  /** An expected column as the model reads it: numbers, or the codes of its labels. */
  private column(rows: CsvRecord[], at: number): Inputs[number] {
    const { stream, model } = this;
    const { type } = this.expected[at];
    const matcher = this.matchers[at];
    const values = type === "category" ? undefined : stream.values(rows, at);
    if (matcher) {
      const field = stream.fields[at];
      const labelOf = (value: number): string => (Number.isNaN(value) ? "" : formatValue(value, type));
      return Int32Array.from(rows, ({ cells, line }, row) =>
        matcher.codeOf(values ? labelOf(values[row]) : (cells[field] ?? ""), line),
      );
    }
    const numbers = values ?? stream.values(rows, at);
    return model.precision === "float32" && at < model.features.length ? numbers.map(Math.fround) : numbers;
  }

  private score(rows: CsvRecord[], outputs: Float64Array): void {
    if (!this.scorer) return;
    const { features, classes } = this.model;
    const actual = Float64Array.from(this.column(rows, features.length), (value) =>
      classes.length > 0 && (value < 0 || value === UNSEEN_LEVEL) ? NaN : value,
    );
    for (let at = 0; classes.length === 2 && this.stream.capacity > MOST_SHARES && at < outputs.length; at += 2) {
      outputs[at + 1] = Math.ceil(outputs[at + 1] * MOST_SHARES) / MOST_SHARES;
      outputs[at] = 1 - outputs[at + 1];
    }
    this.scorer.add(outputs, actual);
  }

  private header(): string {
    const { headerCells, names, header } = this.stream.layout;
    const taken = new Set(names);
    const shares = this.model.classes.map((label) => `probability_${label}`);
    const added = ["prediction", ...shares, ...(this.ways.isOneTree ? ["leaf", "rule", "routing"] : [])].map((stem) => {
      let name = stem;
      for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
      taken.add(name);
      return name;
    });
    return csvLine([...(header ? headerCells : names), ...added], this.delimiter);
  }

  private lines(rows: CsvRecord[], inputs: Inputs, outputs: Float64Array, answers: (string | number)[]): string {
    const { width } = this.stream.layout.shape;
    const classCount = this.model.classes.length;
    const spell = (value: string | number): string =>
      this.hasDecimalComma && typeof value === "number" ? String(value).replace(".", ",") : String(value);
    let text = "";
    for (const [row, { cells }] of rows.entries()) {
      const line = cells.slice(0, width);
      while (line.length < width) line.push("");
      // A long row's spare cells stay in its last one, so that none is lost and ours stand under their names.
      if (cells.slice(width).some(Boolean)) line[width - 1] = cells.slice(width - 1).join(this.stream.layout.delimiter);
      line.push(spell(answers[row]));
      for (let label = 0; label < classCount; label++) line.push(spell(outputs[row * classCount + label]));
      if (this.ways.isOneTree) {
        const { leaf, rule, routing } = this.ways.describe(inputs, row);
        line.push(String(leaf), rule, routing);
      }
      text += csvLine(line, this.delimiter);
    }
    return text;
  }

  private notices(): Notice[] {
    const { model, stream, ways } = this;
    const notices = stream.notices();
    const absent = model.features.flatMap(({ name }, at) => (stream.fields[at] < 0 ? [{ name, at }] : []));
    for (const matters of [true, false]) {
      const names = absent.filter(({ at }) => ways.asked.has(at) === matters).map(({ name }) => quoted(name));
      if (names.length === 0) continue;
      const effect = matters ? "Every row is taken to have no value there" : "The model never asks for that";
      const message = `${this.bytes.source.name} has no ${names.length === 1 ? "column" : "columns"} ${listSome(names, 20)}. ${effect}.`;
      notices.push({ kind: "absent-columns", level: matters ? "warning" : "info", message });
    }
    for (const [at, matcher] of this.matchers.entries()) {
      const isTarget = at === model.features.length;
      if (!matcher?.unseen.count || !(isTarget || ways.asked.has(at))) continue;
      const { unseen } = matcher;
      const column = this.expected[at].name;
      const what = isTarget ? "an unseen class, and no part in the scores" : "a level unseen by the model's splits";
      const message = `In ${quoted(column)}, ${countOf(unseen.count, "row has", "rows have")} ${what}: ${examplesOf(unseen)} on ${onLines(unseen)}.`;
      const kind = isTarget ? "unseen-classes" : "unseen-levels";
      notices.push({ kind, level: "warning", message, column, lines: firstLines(unseen) });
    }
    const routed = ways.bySurrogate;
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
export function predictFile(
  saved: SavedModel,
  request: PredictFileRequest,
  crew: Crew,
  model: Model = loadModel(saved),
): Promise<PredictionReport & { text?: string }> {
  const { input, out, asText, write } = request;
  return withBytes(input.source, async (bytes) => {
    const collector = asText ? new TextCollector("Write it to a file.") : undefined;
    const writers = [write, collector && ((text: string) => collector.add(text))].filter((to) => to !== undefined);
    const predict = (): Prediction => new Prediction(saved, model, request, bytes, crew);
    const report =
      out === undefined
        ? await predict().run(writers)
        : await writeWhole(out, input.source, async (toFile) => {
            if (!bytes.isPlainUtf8()) await toFile("\ufeff");
            return predict().run([...writers, toFile]);
          });
    return collector ? { ...report, text: collector.text } : report;
  });
}
