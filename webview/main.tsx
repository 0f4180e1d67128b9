// The panel's entry point.
import "./styles/index.css";
import { render } from "preact";
import { deferredComponents } from "./deferred";
import { measureGlyphsIn } from "./glyphs";
import { startSession } from "./session";
import { App } from "./shell/app";

measureGlyphsIn(getComputedStyle(document.body).fontFamily);
startSession();
render(<App />, document.getElementById("root") as HTMLElement);
import("./deferred/components").then(({ components }) => {
  deferredComponents.value = components;
});
