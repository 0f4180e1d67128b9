// A branch's condition in limited room. Names and lists give way; a threshold or a count never does.
import type { ColumnType } from "../base/reading";
import { type Ruler, shorten } from "../base/shorten";
import { countOf } from "../base/text";
import type { Rule } from "./format/schema";
import { branchLabel } from "./words";

const MAX_LEVELS = 6;
/** A column's name keeps this share of the room, however long the rest is. */
const NAME_SHARE = 0.6;

export interface Branch {
  rule: Rule;
  branch: number;
  type?: ColumnType;
}

/** The one level that a branch lacks. `not No` would read as a slip, so a level that negates is quoted. */
function soleOther({ rule, branch }: Branch): string | undefined {
  const sides = rule.categories;
  if (sides?.length !== 2 || sides[branch].length < 2 || sides[1 - branch].length !== 1) return undefined;
  const [other] = sides[1 - branch];
  return /^no[nt]?\b/i.test(other) ? `"${other}"` : other;
}

/** Ways to name a branch's levels, the fullest first: all, `not Dream` for all but one, then ever fewer. */
function listings(of: Branch): string[] {
  const { rule, branch, type } = of;
  const sides = rule.categories;
  if (!sides?.[branch].length) return [branchLabel(rule, branch, type)];
  // "and 1 more" is rarely shorter than the level that it hides.
  const most = sides[branch].length > MAX_LEVELS + 1 ? MAX_LEVELS : sides[branch].length;
  const lists = Array.from({ length: most }, (_, fewer) => branchLabel(rule, branch, type, most - fewer));
  const other = soleOther(of);
  return other === undefined ? lists : lists.toSpliced(sides[branch].length > most ? 0 : 1, 0, `not ${other}`);
}

/** `≤ 2.45`; or as many levels as fit, down to `Bisc…e and 12 more` and then `13 levels`. */
export function shortLabel(of: Branch, room: number, widthOf: Ruler): string {
  const { rule, branch, type } = of;
  const levels = rule.categories?.[branch];
  const ways = listings(of);
  const fitting = levels?.length ? ways.find((label) => widthOf(label) <= room) : ways[0];
  if (fitting !== undefined || !levels) return fitting ?? "";
  const other = soleOther(of);
  if (other !== undefined) return `not ${shorten(other, room - widthOf("not "), widthOf, levels)}`;
  const more = branchLabel(rule, branch, type, 1).slice(levels[0].length);
  // A whole name says more than a piece of the first, and among a few levels more than their count.
  for (const rest of more && levels.length <= MAX_LEVELS ? [more, ", …"] : [more]) {
    const whole = levels.find((level) => widthOf(level + rest) <= room);
    if (whole !== undefined) return whole + rest;
  }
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
  const leastLabel = Math.min(...listings(of).map(widthOf));
  const nameRoom = Math.max(room - leastLabel, room * (of.rule.categories ? NAME_SHARE : NAME_SHARE / 2));
  const name = shorten(of.rule.column, nameRoom, widthOf, columns);
  return { name, label: shortLabel(of, room - widthOf(name), widthOf) };
}
