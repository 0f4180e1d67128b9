// Things that happen on many lines of a file, and how a message lists them.
import { formatCount } from "../../base/text";
import { quoted } from "./labels";

export const MAX_FLAWS = 1000;

/** Something that happened on many lines, of which the first `MAX_FLAWS` are kept. */
export interface Occurrences {
  count: number;
  first: { line: number; text: string }[];
}

export function noOccurrences(): Occurrences {
  return { count: 0, first: [] };
}

export function addOccurrence(list: Occurrences, line: number, text: string): void {
  if (list.count++ < MAX_FLAWS) list.first.push({ line, text: text.slice(0, 200) });
}

export function addOccurrences(sum: Occurrences, later: Occurrences): void {
  sum.count += later.count;
  for (const item of later.first) if (sum.first.length < MAX_FLAWS) sum.first.push(item);
}

export function firstLines({ first }: Occurrences): number[] {
  return [...new Set(first.map(({ line }) => line))].slice(0, 5);
}

/** `line 4`, `lines 4, 9, 12, 13, 20 and 3 more`. */
export function onLines(list: Occurrences): string {
  const lines = firstLines(list);
  const others = list.count - list.first.filter(({ line }) => lines.includes(line)).length;
  const more = others > 0 ? ` and ${formatCount(others)} more` : "";
  return `${lines.length === 1 && !more ? "line" : "lines"} ${lines.join(", ")}${more}`;
}

export function examplesOf({ first }: Occurrences): string {
  return [...new Set(first.map(({ text }) => quoted(text)))].slice(0, 3).join(", ");
}
