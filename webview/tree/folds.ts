// Which branches are folded away. Folds are kept as routes, so they outlive retraining.
import type { Scene } from "../../src/drawing/scene";
import { lineage, nodeAt, routeTo } from "./routes";

export interface Folds {
  /** What holds where the user has said nothing: deep levels folded, nothing folded, or all below the root. */
  base: "deep" | "none" | "all";
  folded: string[];
  /** Each also opens the nodes above it. */
  opened: string[];
}

export const FIRST_FOLDS: Folds = { base: "deep", folded: [], opened: [] };
/** A tree of up to this many nodes starts unfolded; a larger one with the levels that hold `SHOWN_OF_LARGE`. */
const SMALL = 127;
const SHOWN_OF_LARGE = 15;

/** The nodes on the levels that start open. Undefined when all do. */
function openAtFirst({ nodes }: Scene): Set<number> | undefined {
  const open = new Set<number>();
  let count = 1;
  for (let level = [0]; level.length; ) {
    const next = level.flatMap((id) => nodes[id].children ?? []);
    count += next.length;
    if (count <= SHOWN_OF_LARGE || !open.size) for (const id of level) open.add(id);
    if (count > SMALL) return open;
    level = next;
  }
  return undefined;
}

export function foldTest(scene: Scene, { base, folded, opened }: Folds): (id: number) => boolean {
  const open = base === "deep" ? openAtFirst(scene) : base === "all" ? new Set([0]) : undefined;
  for (const route of opened) for (const id of lineage(scene, nodeAt(scene, route).id)) open?.add(id);
  const closed = new Set(
    folded.map((route) => nodeAt(scene, route)).flatMap(({ id, isExact }) => (isExact ? [id] : [])),
  );
  return (id) => closed.has(id) || (open !== undefined && !open.has(id));
}

function leadsTo(route: string, other: string): boolean {
  return route === "" || route === other || other.startsWith(`${route}.`);
}

export function withFolded(folds: Folds, scene: Scene, id: number): Folds {
  return { ...folds, folded: [...folds.folded, routeTo(scene, id)] };
}

/** Opens a node and all above it. */
export function withOpened({ base, folded, opened }: Folds, scene: Scene, id: number): Folds {
  const route = routeTo(scene, id);
  return {
    base,
    folded: folded.filter((other) => !leadsTo(other, route)),
    opened: [...opened.filter((other) => !leadsTo(other, route)), route],
  };
}
