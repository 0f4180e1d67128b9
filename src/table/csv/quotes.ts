// Where quoted cells start and end. Cutting a file between rows, mending the quotes that papaparse would misread and
// placing a cell in the editor all rest on this one scan, so they cannot disagree. Lines end in line feeds here.
import type { Dialect } from "./types";

const TAB = 9;
const LINE_FEED = 10;
const SPACE = 32;
const BACKSLASH = 92;

/**
 * `start` is where the cell starts, padding included; `open` is its first quote; `end` is just past its last character.
 * `content` is given for a cell that breaks the rules of CSV: it is what the writer meant.
 */
type QuoteVisitor = (start: number, open: number, end: number, content?: string) => void;

export interface Unclosed {
  /** The opening quote. */
  at: number;
  /** Whether more text could still close it. */
  ranOut: boolean;
}

function isPadding(code: number, separator: number): boolean {
  return (code === SPACE || code === TAB) && separator !== SPACE && code !== separator;
}

function isBoundary(code: number, separator: number): boolean {
  return code === separator || code === LINE_FEED || (code === TAB && separator === SPACE);
}

function endsCell(text: string, at: number, separator: number): boolean {
  let next = at;
  while (next < text.length && isPadding(text.charCodeAt(next), separator)) next++;
  return next === text.length || isBoundary(text.charCodeAt(next), separator);
}

/** The start of the cell that a quote would open, or -1 if text comes before it, as in `5" pipe`. */
function cellStart(text: string, quote: number, separator: number): number {
  let start = quote;
  while (start > 0 && isPadding(text.charCodeAt(start - 1), separator)) start--;
  return start === 0 || isBoundary(text.charCodeAt(start - 1), separator) ? start : -1;
}

/** The next quote that is not doubled. */
function closeByDoubling(text: string, open: number, quote: string): number {
  const code = quote.charCodeAt(0);
  let at = text.indexOf(quote, open + 1);
  while (at >= 0 && at + 1 < text.length && text.charCodeAt(at + 1) === code) at = text.indexOf(quote, at + 2);
  return at;
}

/** The next quote that no backslash escapes. */
function closeByBackslash(text: string, open: number, quote: string): number {
  for (let at = open + 1; at < text.length; at += text.charCodeAt(at) === BACKSLASH ? 2 : 1) {
    if (text[at] === quote) return at;
  }
  return -1;
}

/**
 * Visits the quoted cells in order, and stops at one that is never closed. A backslash escapes a quote only in a cell
 * that the rules of CSV cannot close, so it must be known whether more text follows.
 */
export function scanQuotes(text: string, dialect: Dialect, visit: QuoteVisitor, hasMore = false): Unclosed | undefined {
  const { quote } = dialect;
  if (!quote) return undefined;
  const separator = dialect.delimiter.charCodeAt(0);
  for (let open = text.indexOf(quote), end = 0; open >= 0; open = text.indexOf(quote, end)) {
    const start = cellStart(text, open, separator);
    end = open + 1;
    if (start < 0) continue;
    let close = closeByDoubling(text, open, quote);
    if (close >= 0 && endsCell(text, close + 1, separator)) {
      end = close + 1;
      visit(start, open, end);
      continue;
    }
    const byBackslash = (close >= 0 || !hasMore) && text.charCodeAt(text.indexOf(quote, end) - 1) === BACKSLASH;
    if (byBackslash) close = closeByBackslash(text, open, quote);
    if (close < 0) return { at: open, ranOut: true };
    end = close + 1;
    if (endsCell(text, end, separator)) {
      visit(start, open, end, text.slice(open + 1, close).replace(/\\(["'\\])/g, "$1"));
      continue;
    }
    // A quote that opens a later cell, or lies on a later line, shows that this one was left open.
    if (cellStart(text, close, separator) >= 0 || text.slice(open, close).includes("\n")) {
      return { at: open, ranOut: false };
    }
    // The quotes are part of the text, as in `"Big" Joe` or `"a 5" pipe"`.
    while (!endsCell(text, end, separator)) {
      while (isPadding(text.charCodeAt(end), separator)) end++;
      end++;
    }
    visit(start, open, end, text[end - 1] === quote ? text.slice(open + 1, end - 1) : text.slice(open, end));
  }
  return undefined;
}

/** The text as strict CSV, on the same lines: no padding around quotes, and inner quotes doubled. */
export function mendQuotes(text: string, dialect: Dialect): string {
  const { quote } = dialect;
  let mended = "";
  let done = 0;
  scanQuotes(text, dialect, (start, open, end, content) => {
    if (start === open && content === undefined) return;
    const cell =
      content === undefined ? text.slice(open, end) : quote + content.replaceAll(quote, quote + quote) + quote;
    mended += text.slice(done, start) + cell;
    done = end;
  });
  return mended + text.slice(done);
}

/** The text with its quoted cells blotted out, so that every separator and line feed left is a real one. */
export function maskQuoted(text: string, dialect: Dialect): string {
  let masked = "";
  scanQuotes(text, dialect, (_start, open, end) => {
    masked += text.slice(masked.length, open) + '"'.repeat(end - open);
  });
  masked += text.slice(masked.length);
  return dialect.delimiter === " " ? masked.replaceAll("\t", " ") : masked;
}
