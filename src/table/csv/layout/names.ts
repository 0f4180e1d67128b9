// Makes the header's cells into names that are unique and never empty.
import type { Notice } from "../../../base/errors";
import { listSome } from "../../../base/text";
import { looseName, quoted, tidyLabel } from "../../values/labels";
import { isFilled } from "../records";
import type { Body } from "./end";
import { isDeclarations, isRule, isUnit } from "./roles";

/** As NumPy writes a header, and not as in `# of rooms` or `# rooms,# baths`. */
function isCommentedOut([first, ...rest]: string[]): boolean {
  return /^# (?!of )\S/i.test(first) && !rest.some((name) => name.startsWith("#"));
}

/** A heading that spans several columns is joined with the name under it in each. Any other stands alone. */
function joinRows(upper: string[], lower: string[]): string[] {
  const spans = (at: number): boolean =>
    at > 0 && at < upper.length && isFilled(lower[at] ?? "") && (!isFilled(upper[at]) || upper[at] === upper[at - 1]);
  let heading = "";
  return upper.map((cell, at) => {
    if (!spans(at)) heading = cell.trim();
    return spans(at) || spans(at + 1) ? `${heading} ${lower[at]?.trim() ?? ""}`.trim() : cell || (lower[at] ?? "");
  });
}

/** The header's text for each field. Its first row stands alone if that gives more of the `expected` names. */
export function columnTitles(
  { header: [names, second], profile }: Body,
  shift: number,
  expected: ReadonlySet<string>,
): string[] {
  const cells = shift > 0 ? ["", ...names.cells] : names.cells.slice(-shift);
  if (isCommentedOut(cells)) cells[0] = cells[0].slice(2);
  // NumPy writes the header as it is given, often `x, y`, whatever parts the rows' cells.
  if (shift < 0 && cells.slice(0, -1).every((cell) => cell.endsWith(",")))
    return cells.map((cell) => cell.replace(/,$/, ""));
  if (!second || shift !== 0 || isRule(second)) return cells;
  const namesNothing = second.cells.filter(isFilled).every(isUnit) || isDeclarations(second, profile);
  if (namesNothing && cells.slice(1).every(isFilled)) return cells;
  const joined = joinRows(cells, second.cells);
  const found = (titles: string[]): number =>
    uniqueNames(titles, []).filter((name) => expected.has(looseName(name))).length;
  return found(cells) > found(joined) ? cells : joined;
}

export function uniqueNames(cells: string[], notices: Notice[]): string[] {
  const tidy = cells.map(tidyLabel);
  const taken = new Set(tidy);
  const lastNumber = new Map<string, number>();
  const renamed: string[] = [];
  const names = tidy.map((given, field) => {
    const stem = given || `column_${field + 1}`;
    let number = lastNumber.get(stem) ?? 0;
    let name = stem;
    if (number > 0 || (!given && taken.has(stem))) {
      for (number = Math.max(number, 1); taken.has(name); ) name = `${stem}_${++number}`;
      if (given) renamed.push(quoted(name));
    }
    lastNumber.set(stem, Math.max(number, 1));
    taken.add(name);
    return name;
  });
  if (renamed.length > 0) {
    const message = `Some columns share a name, so the later ones are called ${listSome(renamed)}.`;
    notices.push({ kind: "duplicate-names", level: "info", message });
  }
  return names;
}
