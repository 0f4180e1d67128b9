// Which of a table's texts an answer may repeat: its columns' names, and labels that many rows share.
import { shorten } from "../../base/shorten";
import { countOf, formatCount } from "../../base/text";
import { isCommonLevel, MANY_LEVELS } from "../../model/disclosure";
import type { SavedColumn, SavedModel } from "../../model/format/schema";
import type { PathStep } from "../../model/nodes";
import type { TableSummary } from "../../model/views";
import { excludedLevels, mergedConditions } from "../../model/words";
import { inCharacters } from "../escape";

const NAME_LENGTH = 60;
const SENTENCE_LENGTH = 400;
const LEVELS_NAMED = 6;
const CONDITIONS_NAMED = 8;
/** A message quotes a cell in double quotes, or as a filter spells it. An apostrophe follows a letter. */
const QUOTED = /"[^"]*"|(?<![\p{L}\p{N}"])'(?:[^']|'')*'/gu;
/** Messages cut a quoted name here. */
const QUOTED_LENGTH = 40;

/** One line of limited length, without the invisible characters that could carry text past a person who reads it. */
export function clipped(text: string, length: number = SENTENCE_LENGTH): string {
  const visible = text.slice(0, 10 * length).replace(/[\s\p{Cc}]+/gu, " ");
  return shorten(visible.replace(/(?![\u200c\u200d])[\p{Cf}\p{Cs}]/gu, ""), length, inCharacters);
}

export function clippedName(name: string): string {
  return clipped(name, NAME_LENGTH);
}

export class Discretion {
  private readonly levels = new Map<string, Set<string> | "all">();
  /** The usual marks of a gap tell nothing about a row. */
  private readonly quotable = new Set(["NA", "N/A", "NaN", "NULL", "null", "?", "-"]);

  /** The caller's own words may be said back to it. */
  constructor(private readonly asked: string) {}

  learnTable({ columns }: TableSummary, common: [column: string, levels: string[]][]): void {
    for (const { name, type, distinct, leftOut } of columns) {
      this.allow(name, type !== "category" && distinct <= MANY_LEVELS && !leftOut ? "all" : []);
    }
    for (const [column, levels] of common) this.allow(column, levels);
  }

  /** For the columns that no table has told about: by the counts that the model records, or else if it lists few levels. */
  learnModel({ columns, target, classes = [], profile = [], nodes }: SavedModel): void {
    const listed = new Map<string, Set<string>>();
    for (const { split } of nodes) {
      if (!split?.categories) continue;
      const levels = listed.get(split.column) ?? new Set();
      for (const level of split.categories.flat()) levels.add(level);
      listed.set(split.column, levels);
    }
    const profiles = new Map(profile.map((each) => [each.column, each]));
    for (const { name } of columns.filter(({ name }) => !this.levels.has(name))) {
      const seen = [...(listed.get(name) ?? [])];
      const { levels = [], counts = [] } = profiles.get(name) ?? {};
      const rows = counts.reduce((total, count) => total + count, 0);
      const common = levels.filter((_, at) => isCommonLevel(counts[at], seen.length, rows));
      this.allow(name, profiles.has(name) ? common : seen.length <= MANY_LEVELS ? seen : []);
    }
    if (!this.levels.has(target)) this.allow(target, classes.length <= MANY_LEVELS ? classes : []);
    for (const label of classes) if (this.mayName(target, label)) this.quotable.add(label);
  }

  private allow(column: string, levels: string[] | "all"): void {
    this.levels.set(column, levels === "all" ? levels : new Set(levels));
    for (const text of [column, ...(levels === "all" ? [] : levels)]) {
      this.quotable.add(text).add(`${text.slice(0, QUOTED_LENGTH - 1)}…`);
    }
  }

  private mayName(column: string, level: string): boolean {
    const levels = this.levels.get(column);
    return levels === "all" || levels?.has(level) === true;
  }

  label(column: string, level: string): string {
    return this.mayName(column, level) ? clippedName(level) : "(a rare label)";
  }

  private levelCondition(column: string, levels: string[], isExcluded: boolean): string {
    const [name, not] = [clippedName(column), isExcluded ? "not " : ""];
    const named = levels.filter((level) => this.mayName(column, level)).slice(0, LEVELS_NAMED);
    if (levels.length === 0) return `${name} is ${not}missing`;
    if (named.length === 0) return `${name} is ${not}among ${countOf(levels.length, "rare label")}`;
    const list = named.map((level) => `'${clipped(level, QUOTED_LENGTH).replaceAll("'", "''")}'`).join(", ");
    if (levels.length === 1) return `${name} is ${not}${list}`;
    const more = levels.length - named.length;
    return `${name} ${not}in (${list}${more > 0 ? ` and ${formatCount(more)} more` : ""})`;
  }

  /** What a path asks of each column, joined by "and". */
  rule(path: PathStep[], columns: readonly SavedColumn[]): string {
    const names = [...new Set(path.map(({ column }) => column))];
    const conditions = names.slice(0, CONDITIONS_NAMED).map((column) => {
      const steps = path.filter((step) => step.column === column);
      if (!steps.some(({ categories }) => categories))
        return clipped(mergedConditions(steps, columns)[0], 2 * NAME_LENGTH);
      const excluded = new Set(steps.flatMap((step) => excludedLevels(step, step.branch) ?? []));
      const lists = steps.flatMap((step) =>
        step.categories && !excludedLevels(step, step.branch) ? [step.categories[step.branch]] : [],
      );
      if (lists.length === 0) return this.levelCondition(column, [...excluded], true);
      const sets = lists.map((list) => new Set(list));
      const shared = lists[0].filter((level) => !excluded.has(level) && sets.every((set) => set.has(level)));
      return this.levelCondition(column, shared, false);
    });
    if (names.length > CONDITIONS_NAMED) conditions.push(countOf(names.length - CONDITIONS_NAMED, "more condition"));
    return clipped(conditions.join(" and ") || "all rows", 2 * SENTENCE_LENGTH);
  }

  /** A message without the cells that it quotes. A cell may hold quotes itself, so all between two cells goes too. */
  sentence(message: string): string {
    const isCell = ({ 0: quoted }: RegExpExecArray): boolean => {
      const text = quoted.slice(1, -1);
      const isKnown = this.quotable.has(text) || this.quotable.has(text.replaceAll("''", "'"));
      return text === "" || !(isKnown || this.asked.includes(text));
    };
    const cells = [...message.matchAll(QUOTED)].filter(isCell);
    const isUnpaired = message.split('"').length % 2 === 0;
    if (cells.length === 0 && !isUnpaired) return clipped(message);
    const last = cells.at(-1);
    const start = cells[0]?.index ?? message.indexOf('"');
    const end = Math.max(last ? last.index + last[0].length : 0, isUnpaired ? message.lastIndexOf('"') + 1 : 0);
    // The notices on a number's notation go on to give its value.
    const rest = message.slice(end).replace(/^( on line \d+) is \S+?(?=\. |\.?$)/, "$1");
    return clipped(`${message.slice(0, start)}(cells withheld)${rest}`);
  }
}
