// What passes between a notebook's renderer and the editor. The renderer reads no model: it sends the cell's output,
// and is sent one tree to draw.
import type { TreeView } from "../model/views";

/** `output` is as the notebook stores it, and so may be anything. */
export type FromRenderer =
  { type: "draw"; id: number; output: unknown; member: number } | { type: "open"; output: unknown };

export interface InlineTree extends Pick<TreeView, "model" | "criterion" | "heldOut" | "ensemble"> {
  name: string;
  /** Only the start of the model is at hand. */
  isPreview: boolean;
}

export type DrawReply = { id: number } & ({ tree: InlineTree } | { failure: string });
