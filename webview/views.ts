// The panel's tabs.
import type { ComponentType } from "preact";
import type { TreeView } from "../src/model/views";
import { deferred } from "./deferred";
import { TreeTab } from "./tree/tree-tab";
import { otherFile } from "./views/check/other-file";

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
    Content: deferred("ScoresTab"),
  },
  {
    id: "segments",
    label: "Segments",
    holds: "regions",
    isOffered: (view) => view !== undefined && (!view.ensemble || view.given !== undefined),
    Content: deferred("SegmentsTab"),
  },
  {
    id: "regions",
    label: "Regions",
    isOffered: (view) => !!view?.ensemble && !!view.table,
    Content: deferred("RegionsTab"),
  },
  // Also when there is no tree, since how the file is read may be why.
  {
    id: "data",
    label: "Data",
    isOffered: (view) => !view || view.table !== undefined,
    isEarly: true,
    Content: deferred("DataTab"),
  },
  {
    id: "compare",
    label: "Compare",
    isOffered: (view) => view?.table !== undefined,
    isEarly: true,
    Content: deferred("CompareTab"),
  },
  {
    id: "ensemble",
    label: "Ensemble",
    isOffered: (view) => view?.ensemble !== undefined,
    Content: deferred("EnsembleTab"),
  },
  { id: "check", label: "Check", isOffered: () => otherFile.value?.method === "check", Content: deferred("CheckTab") },
  {
    id: "diff",
    label: "Changes",
    isOffered: () => otherFile.value?.method === "diff",
    Content: deferred("ChangesTab"),
  },
];
