// The panel's entry point.
import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/tree.css";
import "./styles/drawer.css";
import { render } from "preact";
import { measureGlyphsWith } from "../src/drawing/text";
import { startSession } from "./session";
import { App } from "./shell/app";

const pen = new OffscreenCanvas(1, 1).getContext("2d");
if (pen) {
  const { fontFamily } = getComputedStyle(document.body);
  measureGlyphsWith((glyph, bold) => {
    pen.font = `${bold ? 600 : 400} 100px ${fontFamily}`;
    return pen.measureText(glyph).width / 100;
  });
}

startSession();
render(<App />, document.getElementById("root") as HTMLElement);
