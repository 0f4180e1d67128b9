// What could be typed at the caret: the names of columns, and of functions.
import { functionParameters } from "./function-names";
import { spellName } from "./spelling";

export interface Completion {
  label: string;
  /** A column's type, or a function's parameters. */
  detail: string;
  /** The whole text once it is taken, and where the caret then stands. */
  text: string;
  caret: number;
}

const MOST_COMPLETIONS = 50;
const CLOSED = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]/g;
const WORD_START = /(?<![\p{L}\p{N}_])[\p{L}\p{N}_]/gu;
/** A name's words seldom take more. */
const LONGEST_NAME = 100;

/** Where what is being typed may start, earliest first: at an open quote, or at any of the last few words. */
function startsOf(before: string): { starts: number[]; isQuoted: boolean } {
  const open = before.replace(CLOSED, (closed) => "\0".repeat(closed.length));
  const quote = open.search(/['"`[]/);
  if (quote >= 0) return { starts: open[quote] === "'" ? [] : [quote], isQuoted: true };
  const least = Math.max(open.lastIndexOf("\0"), before.length - LONGEST_NAME);
  return {
    starts: [...open.matchAll(WORD_START)].map(({ index }) => index).filter((at) => at >= least),
    isQuoted: false,
  };
}

/**
 * Names that start with what is typed come before those that only hold it. A name with spaces is found from its first
 * words, with no quotes. With `isAsked`, everything is offered where nothing has been typed.
 */
export function completionsAt(
  text: string,
  caret: number,
  columns: readonly { name: string; type: string }[],
  isAsked: boolean = false,
): Completion[] {
  const before = text.slice(0, caret);
  const { starts, isQuoted } = startsOf(before);
  const isInWord = /[\p{L}\p{N}_]$/u.test(before);
  if (isAsked && !isQuoted && !isInWord) starts.push(caret);
  const rest = text.slice(caret).replace(isQuoted ? /^[\p{L}\p{N}_ ]*["`\]]/u : /^[\p{L}\p{N}_]*/u, "");
  const found = new Map<string, Completion>();
  const offer = (start: number, label: string, detail: string, inserted: string): void => {
    const head = text.slice(0, start) + inserted;
    if (!found.has(inserted)) found.set(inserted, { label, detail, text: head + rest, caret: head.length });
  };
  const typedAt = (start: number): string => before.slice(isQuoted ? start + 1 : start).toLowerCase();
  for (const start of starts) {
    const typed = typedAt(start);
    if (!isQuoted && /^[\d.]+$/.test(typed)) continue;
    for (const { name, type } of columns) {
      if (name.toLowerCase().startsWith(typed)) offer(start, name, type, spellName(name));
    }
  }
  const last = starts.at(-1);
  const typed = last === undefined ? undefined : typedAt(last);
  if (last !== undefined && typed !== undefined && (isQuoted || /^(?:\p{L}[\p{L}\p{N}_]*)?$/u.test(typed))) {
    // What may be a keyword on its way, such as `an` or `is`, is inside too many names.
    const isTelling = isQuoted || (typed.length > 2 && spellName(typed) === typed);
    for (const { name, type } of isTelling ? columns : []) {
      if (name.toLowerCase().includes(typed)) offer(last, name, type, spellName(name));
    }
    for (const [name, parameters] of isQuoted ? [] : Object.entries(functionParameters)) {
      if (name.startsWith(typed) && spellName(typed || name) === (typed || name)) {
        offer(last, name, `(${parameters})`, rest.startsWith("(") ? name : `${name}(`);
      }
    }
  }
  return [...found.values()].slice(0, MOST_COMPLETIONS);
}
