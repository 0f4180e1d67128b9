// Reads the head of a file with each plausible separator and quote, and ranks them by how regular a table they give.
// Papaparse's own guess fails on short files and is drawn to decimal commas.
import { UsageError } from "../../../base/errors";
import type { Quote, Reading } from "../../../base/reading";
import { isValue } from "../../values/cells";
import { looseName } from "../../values/labels";
import { measureRecords } from "../blocks";
import { type CsvRecord, countLineFeeds, isFilled, parseRecords, usualWidth } from "../records";
import type { Dialect } from "../types";

/** On a tie the earlier wins: a comma is the likeliest to be part of a cell. */
const SEPARATORS = ["\t", ";", "|", ","];
const NAMES = new Map(Object.entries({ tab: "\t", "\\t": "\t", comma: ",", semicolon: ";", pipe: "|", space: " " }));
export const QUOTES: Record<Quote, string> = { double: '"', single: "'", none: "" };
export const SEPARATOR_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?:\n|$)/i;
const LINES_SCORED = 200;
/** Under the wrong dialect, cells keep the right one's quotes or separators. */
const TORN = /^\s*["']|["',;|]\s*$|\t/;

export interface ScoredDialect extends Dialect {
  /** 0 if it makes no table. */
  score: number;
  /** The quote on this line is left open or hides rows, unless quotes are text. */
  strayLine?: number;
}

interface Lines {
  text: string;
  /** Whether more follow, which could close a quote. */
  isCut: boolean;
}

function givenDelimiter(given: string): string {
  const delimiter = NAMES.get(given.toLowerCase()) ?? given;
  if (delimiter.length === 1 && !/["\r\n\ufeff]/.test(delimiter)) return delimiter;
  throw new UsageError(`The separator must be one character other than a quote, or "tab", and not "${given}".`);
}

/** The records up to the first that is left open. */
export function wholeRecords(text: string, dialect: Dialect, hasMore: boolean = false): CsvRecord[] {
  return parseRecords(text.slice(0, measureRecords(text, dialect, hasMore).length), dialect, 1);
}

/** Programs that part cells by tabs or pipes often quote nothing, so a quote there may be mere text. */
export function mayLackQuotes({ delimiter }: Dialect): boolean {
  return delimiter === "\t" || delimiter === "|";
}

/** Whether tabs align the cells: some come in runs, and the lines have different numbers of them. */
function hasAligningTabs(text: string): boolean {
  if (!text.includes("\t\t") || text.includes(" ")) return false;
  const counts = text.split("\n").map((line) => line.trim().split("\t").length);
  return new Set(counts.filter((count) => count > 1)).size > 1;
}

/** Whether the separator parts columns, and does not just turn up in a single one. */
function partsColumns(records: CsvRecord[], width: number, text: string, { delimiter }: Dialect): boolean {
  const first = records.findIndex(({ cells }) => cells.length > 1);
  const split = records.filter(({ cells }) => cells.length > 1);
  if (first < 0 || (first > 0 && (split.length < 2 || split.length * 2 <= records.length - first))) return false;
  // `1,5`, `5 kg` and `31 Jan 2024` are one value each.
  const areValues = split.slice(first > 0 ? 0 : 1).every(({ cells }) => isValue(cells.join(delimiter)));
  if (delimiter !== " ") return !(delimiter === "," && first > 0 && areValues);
  if (text.includes("\t") && !/\S {2,}\S/.test(text) && !hasAligningTabs(text)) return false;
  // Spaces part words too, so they must give every row one width, and more than two bare words.
  const rows = records.slice(records.length >> 1);
  const isSpaced = ({ cells }: CsvRecord): boolean =>
    cells.length === width &&
    (cells.slice(0, 50).some(isValue) || /^["']/.test(text) || (width > 2 && records[0].cells.length === width));
  return !areValues && records.length > 1 && rows.slice(0, records.length > 20 ? -2 : undefined).every(isSpaced);
}

/** More for rows of one width and for cells that are numbers or dates, and less for torn cells. */
function score({ text, isCut }: Lines, dialect: Dialect, knownNames: ReadonlySet<string>): ScoredDialect {
  const records = wholeRecords(text, dialect).filter(({ cells }) => cells.length > 0);
  const width = usualWidth(records);
  const { hidingAt, length, ...extent } = measureRecords(text, dialect, false, width);
  const unclosed = isCut && extent.unclosed?.ranOut ? undefined : extent.unclosed;
  const lineAt = (at: number): number => 1 + countLineFeeds(text.slice(0, at));
  const strayAt = hidingAt ?? (mayLackQuotes(dialect) ? unclosed?.at : undefined);
  const strayLine = strayAt === undefined ? undefined : lineAt(strayAt);
  const isKnown = (cell: string): boolean => knownNames.has(looseName(cell));
  const named = knownNames.size > 0 ? records.slice(0, 30).find(({ cells }) => cells.some(isKnown)) : undefined;
  if (!partsColumns(records, width, text, dialect) || named?.cells.length === 1)
    return { ...dialect, score: 0, strayLine };

  const regular = records.filter(({ cells }) => cells.length === width);
  const lost = unclosed ? countLineFeeds(text.slice(length)) : 0;
  const cells = regular.slice(-10).flatMap(({ cells }) => cells.slice(0, 50));
  const values = cells.filter(isValue).length / Math.max(1, cells.filter(isFilled).length);
  const torn =
    regular.filter(({ cells }) => cells.slice(0, 50).some((cell) => TORN.test(cell))).length / regular.length;
  const evidence =
    regular.length / (records.length + lost) +
    values / 2 -
    torn / 4 +
    (records[0].cells.length === width ? 0.2 : 0) +
    (named ? 1 : 0) -
    (hidingAt === undefined ? 0 : 0.3) -
    (dialect.delimiter === " " && text.includes(" ") ? 0.1 : 0);
  return { ...dialect, score: 1 + evidence, strayLine };
}

/** The first lines, with the comments among them emptied unless there is nothing else. */
function linesToScore(head: string): Lines {
  const uncommented = head.replace(/^(?:#[# ]|```|% |@(?:relation|attribute|data)\b).*/gim, "");
  const text = uncommented.trim() ? uncommented : head;
  const lines = text.split("\n", text.search(/[^\n]|$/) + LINES_SCORED);
  const first = lines.join("\n");
  return { text: `${first}\n`, isCut: first.length < text.length };
}

/** Best first. A single quote or none is tried only where the text gives a reason to. */
export function rankDialects(head: string, reading: Reading, knownNames: ReadonlySet<string>): ScoredDialect[] {
  const lines = linesToScore(head);
  const { text } = lines;
  const given = reading.delimiter ? [givenDelimiter(reading.delimiter)] : undefined;
  const quote = QUOTES[reading.quote ?? "double"];
  const hasSingles = /(?:^|[,;\t| ])'.*'(?:$|[,;\t| ])/m.test(text) && !/(?:^|[,;\t|]) *"/m.test(text);
  const occurs = (separator: string): boolean =>
    text.includes(separator) || (separator === " " && hasAligningTabs(text));
  const scored = (given ?? [...SEPARATORS, " "].filter(occurs)).flatMap((delimiter) => {
    const usual = score(lines, { delimiter, quote }, knownNames);
    if (reading.quote) return [usual];
    const ways = [usual];
    if (hasSingles && delimiter !== "'") ways.push(score(lines, { delimiter, quote: "'" }, knownNames));
    if (usual.strayLine)
      ways.push({ ...score(lines, { delimiter, quote: "" }, knownNames), strayLine: usual.strayLine });
    return ways;
  });
  const ranked = scored.filter(({ score }) => given || score > 0).sort((a, b) => b.score - a.score);
  if (ranked.length > 0) return ranked;
  // One column: any separator will do that splits no row.
  const splitsNothing = (delimiter: string): boolean =>
    wholeRecords(head, { delimiter, quote }).every(({ cells }) => cells.length < 2);
  return [{ delimiter: [",", ...SEPARATORS].find(splitsNothing) ?? "\t", quote, score: 0 }];
}

/** A spreadsheet that opened a file under the wrong separator saves each whole row as one quoted cell. */
export function separatorInsideQuotes(records: CsvRecord[]): string | undefined {
  const lines = records.filter(({ cells }) => cells.length > 0).slice(0, 50);
  if (lines.length < 3 || lines.some(({ cells }) => cells.length > 1)) return undefined;
  return SEPARATORS.find((delimiter) => {
    const rows = lines.map(({ cells }) => wholeRecords(cells[0], { delimiter, quote: '"' })[0]?.cells ?? []);
    const isEven = rows.every((cells) => cells.length > 1 && cells.length === rows[0].length);
    return isEven && !isValue(lines[1].cells[0]) && rows[1].some(isValue);
  });
}
