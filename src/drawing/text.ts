// Measures and shortens text without a DOM, so that a layout is the same on a worker and in a page.
import { type Ruler, shorten } from "../base/shorten";

/**
 * Advance widths in hundredths of an em, from the space to the tilde. A file may be drawn in Helvetica, or on a bare
 * Linux in DejaVu Sans, so each is the wider of the two.
 */
// biome-ignore format: a table
const ASCII_WIDTHS = [
  32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34, 84, 84, 84, 56,
  102, 69, 69, 73, 78, 67, 62, 78, 76, 30, 50, 67, 56, 87, 75, 79, 67, 79, 73, 67, 62, 74, 69, 99, 69, 67, 69, 40, 34, 40, 84, 56,
  50, 62, 64, 55, 64, 62, 36, 64, 64, 28, 28, 58, 28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84,
];

/** A character's width in ems. */
type GlyphMeasure = (glyph: string, bold: boolean) => number;

function estimate(glyph: string, bold: boolean): number {
  const code = glyph.codePointAt(0) ?? 0;
  if (/\p{Mark}|\p{Format}/u.test(glyph)) return 0;
  if (/\p{Emoji_Presentation}/u.test(glyph)) return 1.3;
  if (glyph === "·") return 0.34;
  if (glyph === "…" || code >= 0x2e80 || (code >= 0x1100 && code < 0x1200)) return 1.02;
  return ((ASCII_WIDTHS[code - 32] ?? (glyph === "≤" || glyph === "≥" ? 84 : 72)) / 100) * (bold ? 1.15 : 1);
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

export function rulerOf(size: number, bold: boolean = false): Ruler {
  return (text) => textWidth(oneLine(text), size, bold);
}

/** The text on one line, shortened to a width if need be, and then still unlike `others`. */
export function fitText(text: string, width: number, size: number, bold = false, others?: readonly string[]): string {
  return oneLine(shorten(text, width, rulerOf(size, bold), others));
}

/** A coordinate without the digits that nobody sees. */
export function round(value: number): number {
  return Math.round(value * 10) / 10;
}
