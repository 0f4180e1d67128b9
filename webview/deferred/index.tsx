// Half of the panel's code is not needed to draw a tree, so it loads while the first is drawn.
import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import type { Scene } from "../../src/drawing/scene";

type TabName = `${"Changes" | "Check" | "Compare" | "Data" | "Ensemble" | "Regions" | "Scores" | "Segments"}Tab`;

interface PropsByName extends Record<TabName, object> {
  CursorWaterfall: { line: number };
  GrowthTool: { scene: Scene };
  NodeDetail: { scene: Scene; id: number };
  SizeTool: { scene: Scene };
}

export type Components = { [Name in keyof PropsByName]: FunctionComponent<PropsByName[Name]> };

/** Undefined until they have loaded, and the toolkit with them. */
export const deferredComponents = signal<Components | undefined>(undefined);

/** One of them, which draws nothing until then. */
export function deferred<Name extends keyof Components>(name: Name): FunctionComponent<PropsByName[Name]> {
  return (props) => {
    const Loaded: FunctionComponent<PropsByName[Name]> | undefined = deferredComponents.value?.[name];
    return Loaded ? <Loaded {...props} /> : null;
  };
}
