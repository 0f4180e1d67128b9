// An SVG export as a PNG, for the command line. In the editor the panel's own browser does this.
import { createRequire } from "node:module";
import { pngScale } from "../base/png-size";

/** Arimo has Helvetica's widths, which the layout assumes. Other scripts come from the system's fonts. */
const FONTS = ["400Regular", "600SemiBold"].map((face) => `@expo-google-fonts/arimo/${face}/Arimo_${face}.ttf`);

export function svgToPng(svg: string): Uint8Array {
  const [width, height] = (/viewBox="0 0 (\S+) (\S+?)"/.exec(svg) ?? []).slice(1).map(Number);
  const scale = pngScale(width, height);
  // Loaded from node_modules only now, so that neither the bundles nor the extension carry them.
  const installed = createRequire(__filename);
  const { Resvg } = installed("@resvg/resvg-js") as typeof import("@resvg/resvg-js");
  const font = { fontFiles: FONTS.map((file) => installed.resolve(file)), sansSerifFamily: "Arimo" };
  return new Resvg(svg, { font, fitTo: { mode: "zoom", value: scale }, logLevel: "off" }).render().asPng();
}
