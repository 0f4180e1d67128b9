// What a column's hover says, as Markdown.
import { countOf, formatCount } from "../../base/text";
import type { ColumnDetail, Group, RankedCandidate } from "../../model/views";
import { branchLabel, formatMeasure, formatPercent, formatValue, splitTitle } from "../../model/words";
import { asMarkdown } from "../escape";

const MAX_NAME = 40;
const MAX_CLASSES = 3;
const MAX_LEVELS = 4;
const MAX_BRANCHES = 5;

/** The commonest classes, in the classes' own order, or the number predicted. */
function mixOf({ counts, value }: Group, classes: string[] = []): string {
  if (!counts) return formatMeasure(value ?? 0);
  const present = counts.flatMap((count, index) => (count > 0 ? { count, index } : []));
  const commonest = present.toSorted((a, b) => b.count - a.count).slice(0, MAX_CLASSES);
  const shown = present.filter((entry) => commonest.includes(entry));
  const parts = shown.map(({ count, index }) => `${asMarkdown(classes[index], 20)} ${formatCount(count)}`);
  if (present.length > shown.length) parts.push(countOf(present.length - shown.length, "more class", "more classes"));
  return parts.join(", ");
}

function centreName({ criterion }: ColumnDetail): string {
  return criterion === "mae" ? "median" : "mean";
}

function headline(best: RankedCandidate, ranked: number): string {
  const ratio = best.gainRatio === undefined ? [] : [`gain ratio ${formatMeasure(best.gainRatio)}`];
  const rank = `rank ${best.rank} of ${formatCount(ranked)}${best.tied ? " (tied)" : ""}`;
  const title = asMarkdown(splitTitle({ ...best, column: "" }, best.type, MAX_LEVELS), 80);
  const name = [asMarkdown(best.column, MAX_NAME), title].filter(Boolean).join(" ");
  return [`**${name}**`, ...ratio, `gain ${formatMeasure(best.gain)}`, rank].join(" · ");
}

/** Whatever makes the gain other than the difference of the two impurities is named. */
function working(best: RankedCandidate, { criterion }: ColumnDetail): string {
  const { before, after, missingRows, presentShare, penalty, splitInformation, belowAverage } = best;
  const scaled = presentShare < 1 ? `, so the gain is scaled to ${formatPercent(presentShare)}` : "";
  const parts = [
    `${criterion} ${formatMeasure(before.impurity)} → ${formatMeasure(after)}`,
    splitInformation !== undefined && `split information ${formatMeasure(splitInformation)}`,
    penalty && `less ${formatMeasure(penalty)} for choosing a threshold`,
    missingRows > 0 && `${countOf(missingRows, "row")} missing${scaled}`,
    belowAverage && "passed over: its gain is below the average",
  ];
  return parts.filter(Boolean).join(" · ");
}

function branchTable(best: RankedCandidate, detail: ColumnDetail): string {
  const rows = best.branches.slice(0, MAX_BRANCHES).map((group, branch) => {
    const takesMissing = best.missingRows > 0 && best.missingGoesTo === branch && best.threshold !== null;
    const label = asMarkdown(branchLabel(best, branch, best.type, MAX_LEVELS), MAX_NAME);
    const cells = [formatCount(group.rows), formatMeasure(group.impurity), mixOf(group, detail.classes)];
    return [takesMissing ? `${label} or missing` : label, ...cells];
  });
  const hidden = best.branches.length - rows.length;
  if (hidden > 0) rows.push([countOf(hidden, "more branch", "more branches"), "", "", ""]);
  const header = ["branch", "rows", detail.criterion, detail.classes ? "classes" : centreName(detail)];
  // A hover's table has almost no padding of its own.
  const line = (cells: string[]): string => `| ${cells.join("&ensp; | ")} |`;
  return [line(header), "|:--|--:|--:|:--|", ...rows.map(line)].join("\n");
}

function targetText(detail: Extract<ColumnDetail, { role: "target" }>): string[] {
  const { column, node, classes, criterion, distribution, type } = detail;
  const facts = [`**${asMarkdown(column, MAX_NAME)}** is the target`, countOf(node.rows, "row")];
  if (classes) facts.push(countOf(classes.length, "class", "classes"));
  facts.push(`${criterion} ${formatMeasure(node.impurity)}`);
  if (classes || distribution.kind !== "histogram") return [facts.join(" · "), mixOf(node, classes)];
  const [low, high] = [0, -1].map((at) => formatValue(distribution.edges.at(at) ?? 0, type));
  return [facts.join(" · "), `${centreName(detail)} ${mixOf(node)} · from ${low} to ${high}`];
}

/** Paragraphs: a headline, and then the detail. */
export function columnText(detail: ColumnDetail): string[] {
  const name = `**${asMarkdown(detail.column, MAX_NAME)}**`;
  if (detail.role === "target") return targetText(detail);
  if (detail.role === "unused") return [`${name} is not used. ${asMarkdown(detail.reason, 300)}`];
  const { best, ranked } = detail;
  if (!best) return [`${name} has no split here: it does not vary, or a side would have too few rows.`];
  return [`${headline(best, ranked)}  \n${working(best, detail)}`, branchTable(best, detail)];
}

/** One line on the same column among the selected node's rows. */
export function nodeText(detail: ColumnDetail): string | undefined {
  if (detail.role === "unused") return undefined;
  const lead = `In the selected node (${countOf(detail.node.rows, "row")}):`;
  if (detail.role === "feature") return `${lead} ${detail.best ? headline(detail.best, detail.ranked) : "no split"}`;
  const mix = `${detail.classes ? "" : `${centreName(detail)} `}${mixOf(detail.node, detail.classes)}`;
  return `${lead} ${mix} · ${detail.criterion} ${formatMeasure(detail.node.impurity)}`;
}
