// Turns an SVG into a PNG, and copies one, which only a page can do.
import { pngScale } from "../src/base/png-size";

const FOCUS_WAIT_MS = 2000;

export async function rasterize(svg: string): Promise<Uint8Array<ArrayBuffer>> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  try {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const scale = pngScale(width, height);
    const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Uint8Array(await (await canvas.convertToBlob({ type: "image/png" })).arrayBuffer());
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** The clipboard refuses a page without the focus, which comes a moment after its panel is revealed. */
export async function copyPng(png: Uint8Array<ArrayBuffer>): Promise<boolean> {
  if (!document.hasFocus()) {
    await new Promise((resolve) => {
      addEventListener("focus", resolve, { once: true });
      setTimeout(resolve, FOCUS_WAIT_MS);
    });
  }
  const item = new ClipboardItem({ "image/png": new Blob([png], { type: "image/png" }) });
  return navigator.clipboard.write([item]).then(
    () => true,
    () => false,
  );
}
