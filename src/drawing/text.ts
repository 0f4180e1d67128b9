// Measures and shortens text without a DOM, so that a layout is the same on a worker and in a page.

/** Helvetica's advance widths in hundredths of an em, rounded up, from the space to the tilde. */
// biome-ignore format: a table
const ASCII_WIDTHS = [
  28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28, 28, 59, 59, 59, 56,
  102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67, 62, 73, 67, 95, 67, 67, 62, 28, 28, 28, 47, 56,
  34, 56, 56, 50, 56, 56, 28, 56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 73, 50, 50, 50, 34, 26, 34, 59,
];

/** A character's width in ems. */
type GlyphMeasure = (glyph: string, bold: boolean) => number;

function estimate(glyph: string, bold: boolean): number {
  const code = glyph.codePointAt(0) ?? 0;
  if (/\p{Mark}|\p{Format}/u.test(glyph)) return 0;
  if (/\p{Emoji_Presentation}/u.test(glyph)) return 1.3;
  if (glyph === "·") return 0.34;
  if (glyph === "…" || code >= 0x2e80 || (code >= 0x1100 && code < 0x1200)) return 1.02;
  return ((ASCII_WIDTHS[code - 32] ?? 72) / 100) * (bold ? 1.1 : 1);
}

let measure: GlyphMeasure = estimate;
let known: [regular: number[], bold: number[]] = [[], []];

/** A page knows its real font, and can do better than the estimate. */
export function measureGlyphsWith(measureGlyph: GlyphMeasure): void {
  measure = measureGlyph;
  known = [[], []];
}

export function textWidth(text: string, size: number, bold: boolean = false): number {
  const widths = known[bold ? 1 : 0];
  let ems = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    if (code > 0xffff) at++;
    widths[code] ??= measure(String.fromCodePoint(code), bold);
    ems += widths[code];
  }
  return ems * size;
}

/** Text on one line, without the characters that XML forbids. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Control}\p{Surrogate}\uFFFE\uFFFF]+/gu, " ");
}

const graphemes = new Intl.Segmenter();

/** The text, or as much of it as fits. The cut is in the middle, since long names often differ only at the end. */
export function fitText(text: string, width: number, size: number, bold: boolean = false): string {
  const line = oneLine(text);
  if (textWidth(line, size, bold) <= width) return line;
  // No character that takes room is narrower than a fifth of an em, so the middle of a long text cannot show.
  const reach = Math.ceil((width / size) * 5) + 8;
  const ends = line.length > 2 * reach ? line.slice(0, reach) + line.slice(-reach) : line;
  const parts = Array.from(graphemes.segment(ends), ({ segment }) => segment);
  let room = width - textWidth("…", size, bold);
  let head = 0;
  let tail = 0;
  while (head + tail < parts.length) {
    const fromHead = head <= 2 * tail + 1;
    room -= textWidth(parts[fromHead ? head : parts.length - 1 - tail], size, bold);
    if (room < 0) break;
    if (fromHead) head++;
    else tail++;
  }
  return `${parts.slice(0, head).join("")}…${parts.slice(parts.length - tail).join("")}`;
}

/** A coordinate without the digits that nobody sees. */
export function round(value: number): number {
  return Math.round(value * 10) / 10;
}
