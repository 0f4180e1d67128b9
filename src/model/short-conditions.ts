// A branch's condition in limited room. Names and lists give way; a threshold or a count never does.
import type { ColumnType } from "../base/reading";
import { type Ruler, shorten } from "../base/shorten";
import { countOf } from "../base/text";
import type { StatedRule } from "./nodes";
import { branchLabel, excludedLevels, negatable } from "./words";

/** The most levels that a condition lists until the rest are asked for. */
export const MAX_LEVELS = 6;
/** The edge beside it names the levels that these are not. */
const OTHERS = "other levels";
/** A column's name keeps this share of the room, however long the rest is. */
const NAME_SHARE = 0.6;

export interface Branch {
  rule: StatedRule;
  branch: number;
  type?: ColumnType;
}

/** The one level that a branch lacks. */
function soleOther({ rule, branch }: Branch): string | undefined {
  const sides = rule.categories;
  if (sides?.length !== 2 || sides[branch].length < 2 || sides[1 - branch].length !== 1) return undefined;
  return negatable(sides[1 - branch][0]);
}

/** A threshold's bound, with separators from seven digits, which cannot be counted at a glance: `≤ 69,440,000`. */
export function withSeparators(bound: string): string {
  return bound.replace(/(?<![\d.])\d{7,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** Ways to name a branch's levels, the fullest first: all, `not Dream` for all but one, then ever fewer. */
function listings(of: Branch): string[] {
  const { rule, branch, type } = of;
  const sides = rule.categories;
  const excluded = excludedLevels(rule, branch);
  if (excluded && excluded.length > 1)
    return excluded.length > MAX_LEVELS ? [OTHERS] : [branchLabel(rule, branch), OTHERS];
  const levels = excluded ? [] : sides?.[branch];
  if (!levels?.length) {
    const label = branchLabel(rule, branch, type);
    return [sides ? label : withSeparators(label)];
  }
  // "and 1 more" is rarely shorter than the level that it hides.
  const most = levels.length > MAX_LEVELS + 1 ? MAX_LEVELS : levels.length;
  const lists = Array.from({ length: most }, (_, fewer) => branchLabel(rule, branch, type, most - fewer));
  const other = soleOther(of);
  return other === undefined ? lists : lists.toSpliced(levels.length > most ? 0 : 1, 0, `not ${other}`);
}

/** `≤ 2.45`; or as many levels as fit, down to `Bisc…e and 12 more` and then `13 levels`. */
export function shortLabel(of: Branch, room: number, widthOf: Ruler): string {
  const { rule, branch, type } = of;
  const levels = rule.categories?.[branch];
  const ways = listings(of);
  const excluded = excludedLevels(rule, branch);
  if (excluded?.length === 1) return `not ${shorten(negatable(excluded[0]), room - widthOf("not "), widthOf)}`;
  if (excluded) return ways.find((label) => widthOf(label) <= room) ?? ways[ways.length - 1];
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
