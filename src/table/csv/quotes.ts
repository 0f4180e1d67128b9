// Where quoted cells start and end. Cutting a file between rows, mending the quotes that papaparse would misread and
// placing a cell in the editor all rest on this one scan, so they cannot disagree. Lines end in line feeds here.

const QUOTE = 34;
const LINE_FEED = 10;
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
  return (code === 32 || code === 9) && code !== separator;
}

function endsCell(text: string, at: number, delimiter: string): boolean {
  const separator = delimiter.charCodeAt(0);
  let next = at;
  while (next < text.length && isPadding(text.charCodeAt(next), separator)) next++;
  return next === text.length || text.charCodeAt(next) === LINE_FEED || text.charCodeAt(next) === separator;
}

/** The start of the cell that a quote would open, or -1 if text comes before it, as in `5" pipe`. */
function cellStart(text: string, quote: number, separator: number): number {
  let start = quote;
  while (start > 0 && isPadding(text.charCodeAt(start - 1), separator)) start--;
  return start === 0 || text.charCodeAt(start - 1) === separator || text.charCodeAt(start - 1) === LINE_FEED
    ? start
    : -1;
}

/** The next quote that is not escaped, by doubling or by a backslash. */
function nextLoneQuote(text: string, from: number, byBackslash: boolean): number {
  if (byBackslash) {
    for (let at = from; at < text.length; at += text.charCodeAt(at) === BACKSLASH ? 2 : 1) {
      if (text.charCodeAt(at) === QUOTE) return at;
    }
    return -1;
  }
  let at = text.indexOf('"', from);
  while (at >= 0 && at + 1 < text.length && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** Visits the quoted cells in order, and stops at one that is never closed. */
export function scanQuotes(text: string, delimiter: string, visit: QuoteVisitor): Unclosed | undefined {
  const separator = delimiter.charCodeAt(0);
  for (let open = text.indexOf('"'), end = 0; open >= 0; open = text.indexOf('"', end)) {
    const start = cellStart(text, open, separator);
    end = open + 1;
    if (start < 0) continue;
    let close = nextLoneQuote(text, open + 1, false);
    const byBackslash = close >= 0 && text.charCodeAt(close - 1) === BACKSLASH && !endsCell(text, close + 1, delimiter);
    if (byBackslash) close = nextLoneQuote(text, open + 1, true);
    if (close < 0) return { at: open, ranOut: true };
    end = close + 1;
    if (endsCell(text, end, delimiter)) {
      visit(start, open, end, byBackslash ? text.slice(open + 1, close).replace(/\\(["\\])/g, "$1") : undefined);
      continue;
    }
    // A quote that opens a later cell, or lies on a later line, shows that this one was left open.
    if (cellStart(text, close, separator) >= 0 || text.slice(open, close).includes("\n")) {
      return { at: open, ranOut: false };
    }
    // The quotes are part of the text, as in `"Big" Joe` or `"a 5" pipe"`.
    while (!endsCell(text, end, delimiter)) {
      while (isPadding(text.charCodeAt(end), separator)) end++;
      end++;
    }
    visit(start, open, end, text.charCodeAt(end - 1) === QUOTE ? text.slice(open + 1, end - 1) : text.slice(open, end));
  }
  return undefined;
}

/** The text as strict CSV, on the same lines: no padding around quotes, and inner quotes doubled. */
export function mendQuotes(text: string, delimiter: string): string {
  let mended = "";
  let done = 0;
  scanQuotes(text, delimiter, (start, open, end, content) => {
    if (start === open && content === undefined) return;
    mended +=
      text.slice(done, start) + (content === undefined ? text.slice(open, end) : `"${content.replaceAll('"', '""')}"`);
    done = end;
  });
  return mended + text.slice(done);
}

/** The text with its quoted cells blotted out, so that every separator and line feed left is a real one. */
export function maskQuoted(text: string, delimiter: string): string {
  let masked = "";
  scanQuotes(text, delimiter, (_start, open, end) => {
    masked += text.slice(masked.length, open) + '"'.repeat(end - open);
  });
  return masked + text.slice(masked.length);
}
