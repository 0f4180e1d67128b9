// The one place where a view joins the panel: as a tab, or as a section of the selected node's detail.
import type { ComponentType } from "preact";
import type { TreeView } from "../src/model/views";
import { TreeTab } from "./tree/tree-tab";

export interface Tab {
  id: string;
  /** One short word: six of them share 500 px with the buttons. */
  label: string;
  /** `view` is undefined before the first tree, and when it could not be trained. */
  isOffered(view: TreeView | undefined): boolean;
  /** It fills an area that scrolls. It reads what it needs from state.ts and `useQuery`. */
  Content: ComponentType;
}

export const tabs: Tab[] = [{ id: "tree", label: "Tree", isOffered: () => true, Content: TreeTab }];

/** Shown last in a node's detail, when the table is at hand. Each brings its own `Section`. */
export const nodeSections: ComponentType<{ node: number }>[] = [];
