// How large a drawing becomes as a PNG, whichever program draws it.
import { InputError } from "./errors";
import { formatCount } from "./text";

/** Twice the drawing's size is sharp on any screen, and below half its text cannot be read. */
const SCALE = { best: 2, least: 0.5 };
/** Chromium draws nothing on a canvas with a longer side. */
const MAX_SIDE = 32_000;
const MAX_PIXELS = 100_000_000;

/** Pixels for each unit of a drawing of this size. One that could not be read is refused. */
export function pngScale(width: number, height: number): number {
  const scale = Math.min(SCALE.best, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / width / height));
  if (scale >= SCALE.least) return scale;
  throw new InputError(
    `This tree's picture is ${formatCount(Math.ceil(width))} by ${formatCount(Math.ceil(height))} pixels, ` +
      "which is too large for a PNG. Export it as SVG, or train a smaller tree.",
    { settings: ["maxDepth"] },
  );
}
