// Applies a saved model to another file, a block at a time: the report, and the CSV of predictions.

import { platform } from "#platform";
import { Scorer } from "../analysis/scores";
import type { Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { countOf, listSome } from "../base/text";
import { sourcesOf } from "../expression/formulas";
import { type BoundTable, batchOf } from "../model/bound-table";
import { decide } from "../model/decision";
import { loadModel } from "../model/format/load";
import type { SavedModel } from "../model/format/schema";
import type { Inputs, Model } from "../model/model";
import { allRows, predictOutputs } from "../model/predict";
import type { PredictionReport } from "../model/views";
import { CsvStream } from "../table/csv/stream";
import { csvLine, TextCollector } from "../table/csv/write";
import { spellCell } from "../table/rows";
import { withBytes } from "../table/source";
import type { Column, RowBatch, TableStream } from "../table/types";
import { quoted } from "../table/values/labels";
import { examplesOf, firstLines, onLines } from "../table/values/occurrences";
import { Binding } from "./binding";
import { feltShifts, ShiftMonitor, shiftNotices } from "./check/shift";
import { expectedColumns } from "./expected";
import type { PredictFileRequest } from "./request";
import { RouteReport } from "./routes";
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

/** A level that training met is no news, though no split lists it. Such levels come last, so the splits' codes hold. */
function withTrainingLevels(model: Model, { profile = [] }: SavedModel): Model {
  const met = new Map(profile.map(({ column, levels = [] }) => [column, levels]));
  const features = model.features.map((feature) => ({
    ...feature,
    levels: feature.levels && [...new Set([...feature.levels, ...(met.get(feature.name) ?? [])])],
  }));
  return { ...model, features };
}

class Prediction {
  private readonly binding: Binding;
  private readonly routes: RouteReport;
  private readonly monitor: ShiftMonitor;
  private readonly scorer?: Scorer;
  /** The expected columns that the file lacks. */
  private readonly absent: Set<string>;
  private readonly delimiter: string;
  private readonly hasDecimalComma: boolean;

  constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
    private readonly request: Request,
    private readonly stream: TableStream,
    private readonly selection: Selection,
    private readonly executor: Executor,
  ) {
    this.binding = new Binding(withTrainingLevels(model, saved), !saved.reading);
    this.routes = new RouteReport(saved, model);
    this.absent = new Set(
      expectedColumns(saved, selection.columns()).flatMap(({ name }, at) => (stream.isFound[at] ? [] : name)),
    );
    selection.without(this.absent);
    this.monitor = new ShiftMonitor(saved, model);
    const hasTarget = !sourcesOf(model.derived, model.target).some((name) => this.absent.has(name));
    if (hasTarget) this.scorer = new Scorer(model.classes.length, saved.metric);
    this.delimiter = delimiterFor(request.out, stream.dialect.delimiter);
    this.hasDecimalComma = this.delimiter !== "," && stream.dialect.hasDecimalComma;
  }

  async run(writers: Write[]): Promise<PredictionReport> {
    const { model, stream, executor } = this;
    const classCount = model.classes.length;
    const predictions: (string | number)[] | undefined = this.request.collect ? [] : undefined;
    const probabilities: number[][] | undefined = predictions && classCount > 0 ? [] : undefined;
    let rowCount = 0;
    for (const write of writers) await write(this.header());
    for (const rows of stream.batches("Predicting")) {
      const columns = this.binding.columnsOf(rows);
      const data = this.binding.bind(rows, columns);
      const { inputs } = data;
      const outputs = predictOutputs(model.predictor, batchOf({ data, executor }, allRows(rows.rowCount)));
      const decided = decide(outputs, classCount, model.decision);
      const answers = Array.from(decided, (value) => (classCount ? model.classes[value] : value));
      const selected = this.selection.of(data, columns);
      const counted = this.request.asTrained ? selected.rows : allRows(rows.rowCount);
      this.monitor.add({ ...rows, columns }, data, selected.rows);
      this.request.visit?.(data, { lines: rows.text.lines, answers: decided, selected });
      for (const [row, line] of rows.text.lines.entries()) {
        this.routes.count(inputs, row, line);
        predictions?.push(answers[row]);
        probabilities?.push(Array.from(outputs.subarray(row * classCount, (row + 1) * classCount)));
      }
      rowCount += counted.length;
      const text = writers.length > 0 ? this.lines({ ...rows, columns }, inputs, outputs, answers) : "";
      for (const write of writers) await write(text);
      this.score({ ...selected, rows: counted }, outputs, decided);
    }
    const scores = this.scorer?.scores();
    // A column that is not there has a warning of its own.
    const isThere = (name: string): boolean =>
      !sourcesOf(model.derived, name).some((source) => this.absent.has(source));
    const shifted = this.monitor.shifts().filter(({ column }) => isThere(column));
    return {
      rows: rowCount,
      notices: [...this.notices(), ...(this.request.asTrained ? [] : shiftNotices(feltShifts(shifted, this.saved)))],
      shifted,
      ...(scores?.rows ? { scores, metric: this.saved.metric } : {}),
      predictions,
      probabilities,
    };
  }

  private score({ data, rows, rowWeights }: SelectedRows, outputs: Float64Array, decided: Float64Array): void {
    if (!this.scorer) return;
    const classCount = this.model.classes.length;
    const steps = MOST_SHARES / Math.max(1, classCount - 1);
    const isRounded = classCount > 0 && this.stream.capacity > steps;
    const shares = isRounded ? outputs.map((share) => Math.floor(share * steps) / steps) : outputs;
    const actual = new Float64Array(data.targets.length).fill(NaN);
    for (const row of rows) actual[row] = data.targets[row];
    this.scorer.add(shares, actual, rowWeights, decided);
  }

  private header(): string {
    const { names, header } = this.stream;
    const taken = new Set(names);
    const shares = this.model.classes.map((label) => `probability_${label}`);
    const derived = this.model.derived?.map(({ name }) => name) ?? [];
    const added = [
      ...derived,
      "prediction",
      ...shares,
      ...(this.routes.isOneTree ? ["leaf", "rule", "routing"] : []),
    ].map((stem) => {
      let name = stem;
      for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
      taken.add(name);
      return name;
    });
    return csvLine([...header, ...added], this.delimiter);
  }

  private lines(rows: RowBatch, inputs: Inputs, outputs: Float64Array, answers: (string | number)[]): string {
    const classCount = this.model.classes.length;
    const spell = (value: string | number): string =>
      this.hasDecimalComma && typeof value === "number" ? String(value).replace(".", ",") : String(value);
    const derived = this.model.derived?.map(
      ({ name }) => rows.columns.find((column) => column.name === name) as Column,
    );
    let text = "";
    for (let row = 0; row < rows.rowCount; row++) {
      const line = rows.cells(row);
      for (const column of derived ?? []) {
        const cell = spellCell(column, row);
        line.push(cell && column.type === "number" ? spell(Number(cell)) : cell);
      }
      line.push(spell(answers[row]));
      for (let label = 0; label < classCount; label++) line.push(spell(outputs[row * classCount + label]));
      if (this.routes.isOneTree) {
        const { leaf, rule, routing } = this.routes.describe(inputs, row);
        line.push(String(leaf), rule, routing);
      }
      text += csvLine(line, this.delimiter);
    }
    return text;
  }

  private notices(): Notice[] {
    const { model, stream, routes } = this;
    const notices = stream.notices();
    const sources = model.features.map(({ name }) => sourcesOf(model.derived, name));
    const needed = new Set(sources.filter((_, at) => routes.asked.has(at)).flat());
    const absent = [...new Set(sources.flat())].filter((name) => this.absent.has(name));
    for (const matters of [true, false]) {
      const names = absent.filter((name) => needed.has(name) === matters).map(quoted);
      if (names.length === 0) continue;
      const effect = matters ? "Every row is taken to have no value there" : "The model never asks for that";
      const message = `${this.request.input.source.name} has no ${names.length === 1 ? "column" : "columns"} ${listSome(names, 20)}. ${effect}.`;
      notices.push({ kind: "absent-columns", level: matters ? "warning" : "info", message });
    }
    for (const [at, matcher] of this.binding.matchers.entries()) {
      const isTarget = at === model.features.length;
      if (!matcher?.unseen.count || !(isTarget || routes.asked.has(at))) continue;
      const { unseen } = matcher;
      const column = model.features[at]?.name ?? model.target;
      const what = isTarget ? "an unseen class, and no part in the scores" : "a level unseen by the model's splits";
      const message = `In ${quoted(column)}, ${countOf(unseen.count, "row has", "rows have")} ${what}: ${examplesOf(unseen)} on ${onLines(unseen)}.`;
      const kind = isTarget ? "unseen-classes" : "unseen-levels";
      notices.push({ kind, level: "warning", message, column, lines: firstLines(unseen) });
    }
    const where = this.saved.options?.where?.trim();
    if (this.request.asTrained) notices.push(...this.selection.notices(this.request.input.source.name));
    else if (where) {
      const message = `Every row is predicted, though the model learned only from rows where ${where}.`;
      notices.push({ kind: "trained-on-filter", level: "warning", message });
    }
    const routed = routes.bySurrogate;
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
  request: Request,
  executor: Executor,
  model: Model = loadModel(saved),
): Promise<PredictionReport & { text?: string }> {
  const { input, out, asText, write } = request;
  return withBytes(input.source, async (bytes) => {
    const collector = asText ? new TextCollector("Write it to a file.") : undefined;
    const writers = [write, collector && ((text: string) => collector.add(text))].filter((to) => to !== undefined);
    const selection = new Selection(saved, request.asTrained ?? false);
    const stream = new CsvStream(
      bytes,
      expectedColumns(saved, selection.columns()),
      saved.reading ?? {},
      input.reading ?? {},
      executor,
    );
    const prediction = new Prediction(saved, model, request, stream, selection, executor);
    const report =
      out === undefined
        ? await prediction.run(writers)
        : await platform.writeAtomically(
            out,
            async (toFile) => {
              if (stream.dialect.needsByteOrderMark) await toFile("\ufeff");
              return prediction.run([...writers, toFile]);
            },
            input.source,
          );
    return collector ? { ...report, text: collector.text } : report;
  });
}
