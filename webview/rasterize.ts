// Turns an SVG into a PNG, which only a page can do.

const SHARPNESS = 2;
/** Chromium draws nothing on a larger canvas. */
const MAX_SIDE = 32_000;
const MAX_PIXELS = 64_000_000;
/** Below this the text could not be read, and failing is kinder than a smear. */
const MIN_SCALE = 0.5;

export async function rasterize(svg: string): Promise<Uint8Array> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  try {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const scale = Math.min(SHARPNESS, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
    if (scale < MIN_SCALE) throw new RangeError("The tree is too large for a PNG.");
    const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Uint8Array(await (await canvas.convertToBlob({ type: "image/png" })).arrayBuffer());
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
