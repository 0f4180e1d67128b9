// The panel's entry point.
import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/tree.css";
import "./styles/drawer.css";
import { render } from "preact";
import { measureGlyphsIn } from "./glyphs";
import { startSession } from "./session";
import { App } from "./shell/app";

measureGlyphsIn(getComputedStyle(document.body).fontFamily);
startSession();
render(<App />, document.getElementById("root") as HTMLElement);
