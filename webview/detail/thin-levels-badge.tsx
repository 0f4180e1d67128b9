import type { VNode } from "preact";
import type { Candidate } from "../../src/model/views";
import { thinLevelsNote } from "../../src/model/words";

export function ThinLevelsBadge({ split: { thinLevels } }: { split: Candidate }): VNode | null {
  if (!thinLevels) return null;
  return (
    <span class="badge" title={`${thinLevelsNote(thinLevels)}.`}>
      {thinLevels.arePooled ? "thin levels pooled" : "thin levels"}
    </span>
  );
}
