// Lets drawings measure text in the page's own font.
import { measureGlyphsWith } from "../src/drawing/text";

export function measureGlyphsIn(fontFamily: string): void {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return;
  measureGlyphsWith((glyph, bold) => {
    pen.font = `${bold ? 600 : 400} 100px ${fontFamily}`;
    return pen.measureText(glyph).width / 100;
  });
}
