// A branch's condition in limited room. Names and lists give way; a threshold or a count never does.
import type { ColumnType } from "../base/reading";
import { type Ruler, shorten } from "../base/shorten";
import { countOf } from "../base/text";
import type { Rule } from "./format/schema";
import { branchLabel } from "./words";

const MAX_LEVELS = 6;
/** A column's name keeps this share of the room, however long the rest is. */
const NAME_SHARE = 0.5;

export interface Branch {
  rule: Rule;
  branch: number;
  type?: ColumnType;
}

/** `≤ 2.45`; or as many levels as fit, down to `Bisc…e and 12 more` and then `13 levels`. */
export function shortLabel({ rule, branch, type }: Branch, room: number, widthOf: Ruler): string {
  const levels = rule.categories?.[branch];
  if (!levels?.length) return branchLabel(rule, branch, type);
  for (let shown = Math.min(levels.length, MAX_LEVELS); shown > 0; shown--) {
    const label = branchLabel(rule, branch, type, shown);
    if (widthOf(label) <= room) return label;
  }
  const more = branchLabel(rule, branch, type, 1).slice(levels[0].length);
  const left = room - widthOf(more);
  if (more && left < widthOf("abcd…ef")) return countOf(levels.length, "level");
  return shorten(levels[0], left, widthOf, rule.categories?.flat()) + more;
}

/** The column's name, kept apart from the other `columns`, and the branch's label. They share the room. */
export function shortCondition(
  of: Branch,
  room: number,
  widthOf: Ruler,
  columns: readonly string[],
): { name: string; label: string } {
  const leastLabel = widthOf(branchLabel(of.rule, of.branch, of.type, 1));
  const nameRoom = Math.max(room - leastLabel, room * (of.rule.categories ? NAME_SHARE : NAME_SHARE / 2));
  const name = shorten(of.rule.column, nameRoom, widthOf, columns);
  return { name, label: shortLabel(of, room - widthOf(name), widthOf) };
}
