// The panel's tabs.
import "./views/page.css";
import type { ComponentType } from "preact";
import type { TreeView } from "../src/model/views";
import { TreeTab } from "./tree/tree-tab";
import { ChangesTab } from "./views/check/changes-tab";
import { CheckTab } from "./views/check/check-tab";
import { otherFile } from "./views/check/other-file";
import { CompareTab } from "./views/compare/compare-tab";
import { DataTab } from "./views/data/data-tab";
import { EnsembleTab } from "./views/ensemble/ensemble-tab";
import { RegionsTab } from "./views/regions/regions-tab";
import { ScoresTab } from "./views/scores/scores-tab";
import { SegmentsTab } from "./views/segments/segments-tab";

export interface Tab {
  id: string;
  /** One short word: six of them share 500 px with the buttons. */
  label: string;
  /** Another view that this tab shows, while that has no tab of its own. */
  holds?: string;
  /** `view` is undefined before the first tree, and when it could not be trained. */
  isOffered(view: TreeView | undefined): boolean;
  /** It has something to show while the tree is still growing or being scored. */
  isEarly?: boolean;
  /** It fills an area that scrolls. It reads what it needs from state.ts and `useQuery`. */
  Content: ComponentType;
}

export const tabs: Tab[] = [
  { id: "tree", label: "Tree", isOffered: () => true, isEarly: true, Content: TreeTab },
  {
    id: "scores",
    label: "Scores",
    isOffered: (view) =>
      view?.stage === "preview" || (view?.model.training ?? view?.model.importances ?? view?.given) !== undefined,
    Content: ScoresTab,
  },
  {
    id: "segments",
    label: "Segments",
    holds: "regions",
    isOffered: (view) => view !== undefined && (!view.ensemble || view.given !== undefined),
    Content: SegmentsTab,
  },
  { id: "regions", label: "Regions", isOffered: (view) => !!view?.ensemble && !!view.table, Content: RegionsTab },
  // Also when there is no tree, since how the file is read may be why.
  {
    id: "data",
    label: "Data",
    isOffered: (view) => !view || view.table !== undefined,
    isEarly: true,
    Content: DataTab,
  },
  {
    id: "compare",
    label: "Compare",
    isOffered: (view) => view?.table !== undefined,
    isEarly: true,
    Content: CompareTab,
  },
  { id: "ensemble", label: "Ensemble", isOffered: (view) => view?.ensemble !== undefined, Content: EnsembleTab },
  { id: "check", label: "Check", isOffered: () => otherFile.value?.method === "check", Content: CheckTab },
  { id: "diff", label: "Changes", isOffered: () => otherFile.value?.method === "diff", Content: ChangesTab },
];
