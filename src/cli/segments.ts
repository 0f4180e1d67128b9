// dtree segments: a saved tree's leaves as a table, as JSON or as CSV.
import { platform } from "#platform";
import { UsageError } from "../base/errors";
import { countOf } from "../base/text";
import {
  type DescribedSegment,
  type Figures,
  figureColumns,
  formatInterval,
  predictionText,
  rowSetNames,
  rowSetsOf,
  type SegmentTable,
} from "../model/decisions/segments";
import type { Action } from "./commands";
import { readingFrom, sourceAt } from "./flags";
import { refuseToReplaceModel, refuseToReplaceTable } from "./output";
import { aligned, showProgress, tell, tellNotices, write, writeJson, writeLines } from "./terminal";

/** The figures of the table that was given, or else of the training rows, stand at the top of each segment. */
function asJson({ positive, areMedians, segments, overall }: SegmentTable<DescribedSegment>): object {
  const named = (figures?: Figures): object | undefined => {
    if (!figures) return undefined;
    const { rate, total, shareOfTotal, ...rest } = figures;
    if (positive !== undefined) return { ...rest, rate, positives: total, shareOfPositives: shareOfTotal };
    return { ...rest, [areMedians ? "median" : "mean"]: rate, total, shareOfTotal };
  };
  const flat = ({ table, training, heldOut }: SegmentTable["overall"]): object => ({
    ...named(table ?? training),
    training: table && overall.training.rows === 0 ? undefined : named(training),
    heldOut: named(heldOut),
  });
  return {
    positive,
    segments: segments.map(({ table, training, heldOut, ...rest }) => ({
      ...rest,
      ...flat({ table, training, heldOut }),
    })),
    overall: flat(overall),
  };
}

function segmentLines(table: SegmentTable<DescribedSegment>): string[] {
  const { positive, segments, overall } = table;
  const [columns, sets] = [figureColumns(table), rowSetsOf(table)];
  const cells = (figures: Figures): string[] =>
    columns.map(({ key, format }) => {
      const text = typeof figures[key] === "number" ? format(figures[key]) : "-";
      return key === "rate" && figures.interval
        ? `${text} (${formatInterval(figures.interval, positive !== undefined)})`
        : text;
    });
  const rows = [...segments, { ...overall, leaf: "all", prediction: "", rule: "" }].flatMap((segment) =>
    sets.map((set, at) => [
      at === 0 ? String(segment.leaf) : "",
      ...(positive === undefined ? [] : [at === 0 ? predictionText(segment) : ""]),
      rowSetNames[set],
      ...cells(segment[set] as Figures),
      at === 0 ? segment.rule : "",
    ]),
  );
  const headings = columns.map(({ heading }) => heading.toLowerCase());
  return [
    countOf(segments.length, "segment") + (positive === undefined ? "" : `, by their rate of ${positive}`),
    "",
    ...aligned([["leaf", ...(positive === undefined ? [] : ["predicts"]), "of", ...headings, "rule"], ...rows]),
  ];
}

export const segments: Action = async (engine, [model, file], flags) => {
  const { out, json, positive, target, tree } = flags;
  const input =
    file === undefined ? undefined : { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  if (!input && (target ?? tree) !== undefined) throw new UsageError("--target and --tree need a table to count on.");
  const subject = { modelFile: sourceAt(model), source: target === undefined ? input?.source : undefined, target };
  const request = { subject, input, positive, member: tree && tree - 1 };
  if (flags.condition) {
    const asked = { ...request, form: flags.condition };
    return write(`${await engine.call("describeActed", asked)}\n`);
  }
  if (out) {
    await refuseToReplaceModel(engine, out, model);
    refuseToReplaceTable(out, "leaf,rule,prediction,");
    const { text, notices } = await engine.call("segmentsAsCsv", request, { onProgress: showProgress });
    tellNotices(notices);
    await platform.writeAtomically(out, (toFile) => toFile(text), input?.source);
    if (!json) return tell(`Wrote the segments to ${out}.`);
  }
  const table = await engine.call("describeSegments", request, { onProgress: showProgress });
  if (!out) tellNotices(table.notices);
  await (json ? writeJson(asJson(table)) : writeLines(segmentLines(table)));
};
