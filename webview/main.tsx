// The panel's entry point.
import "./styles/index.css";
import { render } from "preact";
import { deferredComponents } from "./deferred";
import { measureGlyphsIn } from "./glyphs";
import { startSession } from "./session";
import { App } from "./shell/app";
import { LoadFailure } from "./shell/load-failure";

measureGlyphsIn(getComputedStyle(document.body).fontFamily);
startSession();
const root = document.getElementById("root") as HTMLElement;
render(<App />, root);
import("./deferred/components").then(
  ({ components }) => {
    deferredComponents.value = components;
  },
  (fault) => {
    console.error(fault);
    render(<LoadFailure />, root);
  },
);
