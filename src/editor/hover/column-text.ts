// What a column's hover says, as Markdown.
import { countOf, formatCount, formatValue } from "../../base/text";
import { decideClass } from "../../model/decisions/decision";
import { rarestClass } from "../../model/decisions/interest";
import type { ModelCuts } from "../../model/given";
import { classPhrase } from "../../model/headline";
import { shortLabel } from "../../model/short-conditions";
import type { ColumnDetail, Group, RankedCandidate, TableSummary } from "../../model/views";
import {
  formatMeasure,
  formatPercent,
  formatShare,
  gainName,
  splitTitle,
  thinLevelsNote,
  valueName,
} from "../../model/words";
import { asMarkdown, inCharacters } from "../escape";
import { cutsLine } from "./cuts-text";

const MAX_NAME = 40;
const MAX_BRANCH_NAME = 30;
const MAX_CONDITION = 120;
const MAX_CLASSES = 4;
const MAX_LEVELS = 4;
const MAX_BRANCHES = 5;

function facts(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

function lines(...parts: string[]): string {
  return parts.filter(Boolean).join("  \n");
}

function classCount(classes: string[], index: number, count: number): string {
  return `${asMarkdown(classes[index], 20, classes)}:&nbsp;${formatCount(count)}`;
}

/** The commonest classes, in the classes' own order, or the number predicted. */
function mixOf({ counts, value }: Group, classes: string[] = []): string {
  if (!counts) return formatMeasure(value ?? 0);
  const present = counts.flatMap((count, index) => (count > 0 ? { count, index } : []));
  const commonest = present
    .toSorted((a, b) => b.count - a.count)
    .slice(0, present.length > MAX_CLASSES ? 2 : undefined);
  const shown = present.filter((entry) => commonest.includes(entry));
  const parts = shown.map(({ count, index }) => classCount(classes, index, count));
  if (present.length > shown.length) parts.push(countOf(present.length - shown.length, "more class", "more classes"));
  return parts.join(", ");
}

/** Names as many levels as fit, so that the count of the others is not what gets cut off. */
function withFewLevels(length: number, write: (levels: number) => string): string {
  let levels = MAX_LEVELS;
  while (levels > 1 && write(levels).length > length) levels--;
  return asMarkdown(write(levels), MAX_NAME + 20);
}

function headline(best: RankedCandidate, ranked: number, name: string): string {
  const title = [
    name,
    withFewLevels(MAX_NAME - name.length, (levels) => splitTitle({ ...best, column: "" }, best.type, levels)),
  ]
    .join(" ")
    .trim();
  return facts(
    title && `**${title}**`,
    best.gainRatio !== undefined && `gain ratio ${formatMeasure(best.gainRatio)}`,
    `${gainName(best)} ${formatMeasure(best.gain)}`,
    `rank ${best.rank} of ${formatCount(ranked)}${best.tied ? " (tied)" : ""}`,
  );
}

/** With Poisson's criterion a weight is an exposure, but then there are no classes. */
function isWeighted(groups: Group[]): boolean {
  return groups.some(({ counts, weight }) => counts && weight !== undefined);
}

/** Whatever makes the gain, or the rank, other than the fall in impurity would. */
function corrections(candidate: RankedCandidate): string {
  const { missingRows, presentShare, penalty, splitInformation, belowAverage, thinLevels } = candidate;
  const scaled = presentShare < 1 ? `: gain × ${formatPercent(presentShare)}` : "";
  return facts(
    splitInformation !== undefined && `split information ${formatMeasure(splitInformation)}`,
    missingRows > 0 && `${countOf(missingRows, "row")} missing${scaled}`,
    penalty ? `less ${formatMeasure(penalty)} for choosing a threshold` : false,
    belowAverage && "passed over: its gain is below the average",
    thinLevels && thinLevelsNote(thinLevels),
  );
}

/** A branch's prediction. It names one class only, as more would wrap the table's rows. */
function answerOf(group: Group, classes: string[] = []): string {
  if (!group.counts) return mixOf(group);
  const top = decideClass(group.counts);
  return classCount(classes, top, group.counts[top]);
}

/** A few classes have a column each. */
function branchTable(best: RankedCandidate, detail: ColumnDetail): string {
  const { classes, criterion } = detail;
  const named =
    classes && classes.length <= MAX_CLASSES ? classes.map((name) => asMarkdown(name, 16, classes)) : undefined;
  const header = ["branch", "rows", criterion, ...(named ?? [classes ? "commonest" : valueName(detail)])];
  // Balanced weights hide which class is the rarer.
  const rare = classes?.length === 2 && !isWeighted(best.branches) ? rarestClass(detail.node.counts ?? []) : undefined;
  if (classes && rare !== undefined) header.push(`%&nbsp;${asMarkdown(classPhrase({ ...detail, classes }, rare), 16)}`);
  const rows = best.branches.slice(0, MAX_BRANCHES).map((group, branch) => {
    const takesMissing = best.missingRows > 0 && best.missingGoesTo === branch && best.threshold !== null;
    const label = asMarkdown(shortLabel({ rule: best, branch, type: best.type }, MAX_BRANCH_NAME, inCharacters));
    return [
      `${best.categories ? label : label.replace(" ", "&nbsp;")}${takesMissing ? " or missing" : ""}`,
      formatCount(group.rows),
      formatMeasure(group.impurity),
      ...(named && group.counts ? group.counts.map(formatCount) : [answerOf(group, classes)]),
      ...(rare === undefined ? [] : [formatShare((group.counts?.[rare] ?? 0) / group.rows)]),
    ];
  });
  const hidden = best.branches.length - rows.length;
  if (hidden > 0) rows.push([countOf(hidden, "more branch", "more branches")]);
  const alignments = header.map((_, at) => (at === 0 || (at === 3 && classes && !named) ? ":--" : "--:"));
  // A hover's table has almost no padding of its own.
  const line = (cells: string[]): string => `| ${cells.join(" | &nbsp;&nbsp;")} |`;
  return [line(header), `|${alignments.join("|")}|`, ...rows.map(line)].join("\n");
}

function targetLines(detail: Extract<ColumnDetail, { role: "target" }>): string[] {
  const { node, classes, criterion, distribution, type } = detail;
  const edges = !classes && distribution.kind === "histogram" ? distribution.edges : undefined;
  const impurity = `${criterion} ${formatMeasure(node.impurity)}`;
  const range = edges && `from ${formatValue(edges[0], type)} to ${formatValue(edges[edges.length - 1], type)}`;
  return [
    facts(countOf(node.rows, "row"), classes && countOf(classes.length, "class", "classes"), impurity),
    facts(summaryOf(detail), range),
  ];
}

function summaryOf(detail: ColumnDetail): string {
  const name = detail.classes ? (isWeighted([detail.node]) ? "weighted " : "") : `${valueName(detail)} `;
  return name + mixOf(detail.node, detail.classes);
}

function nodeLine(detail: ColumnDetail | undefined): string | undefined {
  if (!detail || detail.role === "unused") return undefined;
  const { node, criterion } = detail;
  if (detail.role === "target")
    return `Selected node: ${facts(summaryOf(detail), `${criterion} ${formatMeasure(node.impurity)}`)}`;
  return `Selected node: ${detail.best ? headline(detail.best, detail.ranked, "") : "no split"}`;
}

function filterLine({ rows, filter }: TableSummary): string | undefined {
  if (!filter) return undefined;
  const condition = asMarkdown(filter.condition, MAX_CONDITION);
  return `Filter: **${condition}** · ${formatCount(rows)} of ${countOf(filter.totalRows, "row")}`;
}

interface Extras {
  table: TableSummary;
  /** The same column among the selected node's rows. */
  inNode?: ColumnDetail;
  isGuess: boolean;
  /** They follow the target's name. */
  links: string[];
  chart?: string;
  /** Where a saved model that was given this table cuts the column. */
  cuts?: ModelCuts;
}

function allRowsText(detail: ColumnDetail, { isGuess, links, chart, cuts }: Extras): (string | undefined)[] {
  const name = asMarkdown(detail.column, MAX_NAME);
  const guessed = isGuess ? " (guessed)" : "";
  if (detail.role === "target")
    return [lines(facts(`**${name}** is the target${guessed}`, ...links), ...targetLines(detail)), chart];
  const target = facts(`target **${asMarkdown(detail.target, MAX_NAME)}**${guessed}`, ...links);
  if (detail.role === "unused") return [lines(`**${name}** is not used. ${asMarkdown(detail.reason, 300)}`, target)];
  const { best, ranked, criterion } = detail;
  const own = cuts ? cutsLine(cuts) : "";
  if (!best)
    return [
      lines(`**${name}** has no split: it does not vary, or a side would have too few rows.`, own, target),
      chart,
    ];
  const fall = `${criterion} ${formatMeasure(best.before.impurity)} → ${formatMeasure(best.after)}`;
  const notes = facts(corrections(best), isWeighted(best.branches) && "classes are weighted");
  // The model's cuts take the line that the notes would have, or the chart would be out of sight.
  const summary = cuts
    ? lines(`Best: ${headline(best, ranked, name)}`, own, facts(fall, target, notes))
    : lines(headline(best, ranked, name), facts(fall, target), notes);
  return [summary, branchTable(best, detail), chart];
}

/** Paragraphs, the weightiest first: past 250 px a hover scrolls. */
export function columnText(detail: ColumnDetail, extras: Extras): (string | undefined)[] {
  return [lines(filterLine(extras.table) ?? "", nodeLine(extras.inNode) ?? ""), ...allRowsText(detail, extras)];
}
