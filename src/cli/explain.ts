// dtree explain and dtree summarise: why a model answers as it does on a table.

import { platform } from "#platform";
import { placeNameIn } from "../base/table-formats";
import { formatCount, formatValue } from "../base/text";
import type { Engine, Request, Saved } from "../engine/api";
import type { ContributionSummary, Contributions, PartialDependence, Waterfall } from "../model/explanations/views";
import {
  fidelitySentence,
  formatContribution,
  formatOutput,
  namedSteps,
  sampleNote,
} from "../model/explanations/words";
import { formatPercent } from "../model/words";
import type { Action, Flags } from "./commands";
import { readingFrom, sourceAt } from "./flags";
import { refuseToReplaceModel, refuseToReplaceTable } from "./output";
import { treeLines } from "./print";
import { aligned, tell, tellNotices, watched, write, writeJson, writeLines } from "./terminal";

interface ExplainFlags extends Flags {
  class?: string;
  column?: string;
  line?: number;
  maxLeaves?: number;
}

const COLUMNS_LISTED = 20;
const BAR_LENGTH = 24;

function subjectOf([model, file]: string[], flags: ExplainFlags): Saved {
  const given = { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  return { modelFile: sourceAt(model), given, target: flags.target };
}

function bar(share: number): string {
  return "█".repeat(Math.round(BAR_LENGTH * share) || 0);
}

function summaryLines(summary: ContributionSummary): string[] {
  const { output, base, columns } = summary;
  const used = columns.filter(({ meanSize }) => meanSize > 0);
  const rows = used
    .slice(0, COLUMNS_LISTED)
    .map(({ name, meanSize }) => [
      name,
      formatContribution(output, meanSize).slice(1),
      bar(meanSize / used[0].meanSize),
    ]);
  return [
    `How far each column moves the ${output.name} from its base of ${formatOutput(output, base)}, over ${sampleNote(summary)}`,
    "",
    ...aligned([["column", output.isShare ? "mean size, in points" : "mean size"], ...rows]),
    ...(used.length > rows.length ? [`and ${formatCount(used.length - rows.length)} more`] : []),
    "",
    "Add --line N for one row, --column NAME for partial dependence, or --json for every row.",
  ];
}

function waterfallLines(waterfall: Waterfall, file: string): string[] {
  const { line, output, base, total, prediction, probability } = waterfall;
  let reached = base;
  const rows = namedSteps(waterfall, COLUMNS_LISTED).map(({ name, contribution }) => {
    reached += contribution;
    return [name, formatContribution(output, contribution), formatOutput(output, reached)];
  });
  return [
    `${placeNameIn(file)} ${formatCount(line)}: predicts ${prediction}${probability === undefined ? "" : ` (${formatPercent(probability)})`}`,
    "",
    ...aligned([
      ["", "contribution", output.name],
      ["base", "", formatOutput(output, base)],
      ...rows,
      ["this row", "", formatOutput(output, total)],
    ]),
  ];
}

function dependenceLines(dependence: PartialDependence): string[] {
  const { column, type, output, points, levelsLeftOut } = dependence;
  const means = points.map((point) => point.means[output.label ?? 0]);
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const rows = points.map(({ value }, at) => [
    typeof value === "number" ? formatValue(value, type) : (value ?? "(missing)"),
    formatOutput(output, means[at], high - low),
    bar((means[at] - low) / (high - low)),
  ]);
  return [
    `The mean ${output.name} if all had the same ${column}, over ${sampleNote(dependence)}`,
    "",
    ...aligned([[column, "mean"], ...rows]),
    ...(levelsLeftOut > 0 ? [`and ${formatCount(levelsLeftOut)} rarer levels`] : []),
  ];
}

/** A run's rows as JSON, without brackets around them all. */
function rowsAsJson({ columns, base, contributions }: Contributions): string {
  const rows: number[][][] = [];
  for (let at = 0; at < contributions.length; ) {
    rows.push(base.map(() => columns.map(() => contributions[at++])));
  }
  return JSON.stringify(rows).slice(1, -1);
}

/** The text is written as the rows are explained, since it can be longer than any string. */
async function writeContributions(engine: Engine, request: Request<"contributions">): Promise<void> {
  let hasBegun = false;
  const onPartial = (run: Contributions): Promise<void> => {
    const { columns, outputs, base } = run;
    const before = hasBegun ? "," : `${JSON.stringify({ columns, outputs, base }).slice(0, -1)},"contributions":[`;
    hasBegun = true;
    return write(before + rowsAsJson(run));
  };
  const { notices } = await engine.call("contributions", { ...request, stream: true }, { ...watched, onPartial });
  await write("]}\n");
  tellNotices(notices);
}

export const explain: Action = async (engine, files, flags: ExplainFlags) => {
  const { line, column, json } = flags;
  const request = { subject: subjectOf(files, flags), label: flags.class };
  if (line !== undefined) {
    const { notices, ...waterfall } = await engine.call("waterfall", { ...request, line }, watched);
    tellNotices(notices);
    return json ? writeJson(waterfall) : writeLines(waterfallLines(waterfall, files[1]));
  }
  if (column !== undefined) {
    const { notices, ...dependence } = await engine.call("partialDependence", { ...request, column }, watched);
    tellNotices(notices);
    return json ? writeJson(dependence) : writeLines(dependenceLines(dependence));
  }
  if (json) return writeContributions(engine, request);
  const summary = await engine.call("contributionSummary", request, watched);
  tellNotices(summary.notices);
  return writeLines(summaryLines(summary));
};

export const summarise: Action = async (engine, files, flags: ExplainFlags) => {
  const { out, json, maxLeaves } = flags;
  if (out) {
    await refuseToReplaceModel(engine, out, files[0]);
    refuseToReplaceTable(out);
  }
  const subject = subjectOf(files, flags);
  const { model, file, fidelity, notices } = await engine.call("summaryTree", { subject, maxLeaves }, watched);
  tellNotices(notices);
  if (out) await platform.writeAtomically(out, (toFile) => toFile(file), subject.given?.source);
  if (!json)
    return writeLines([`A tree of the ${model.target}`, "", ...treeLines(model), "", fidelitySentence(fidelity)]);
  await write(file);
  tell(fidelitySentence(fidelity));
};
