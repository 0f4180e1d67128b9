// The drawing as it leaves for machines whose fonts we do not know.
import { treeSvg } from "../drawing/tree-svg";
import type { SavedModel } from "../model/format";

/** The boxes are sized for Helvetica. Where a wider font stands in, this scales its digits to Helvetica's width. */
const FIT_ANY_FONT = "<style>.chart{font-size-adjust:ch-width 0.556}</style>";

export function portableSvg(tree: SavedModel): string {
  return treeSvg(tree).replace(/<\/svg>$/, `${FIT_ANY_FONT}$&`);
}
