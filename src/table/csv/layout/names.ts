// Makes the header's cells into names that are unique and never empty.
import type { Notice } from "../../../base/errors";
import { listSome } from "../../../base/text";
import { quoted, tidyLabel } from "../../values/labels";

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
