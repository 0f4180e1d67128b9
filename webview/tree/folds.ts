// Which branches are folded away. Folds are kept as routes, so they outlive retraining.
import type { Scene } from "../../src/drawing/scene";
import { lineage, nodeAt, routeTo } from "./routes";

export interface Folds {
  /** What holds where the user has said nothing: the first view's folds, nothing folded, or all below the root. */
  base: "deep" | "none" | "all";
  folded: string[];
  /** Each also opens the nodes above it. */
  opened: string[];
}

export const FIRST_FOLDS: Folds = { base: "deep", folded: [], opened: [] };

/** `openAtFirst` has the splits that the first view shows the branches of. */
export function foldTest(
  scene: Scene,
  { base, folded, opened }: Folds,
  openAtFirst: ReadonlySet<number>,
): (id: number) => boolean {
  const open = base === "deep" ? new Set(openAtFirst) : base === "all" ? new Set([0]) : undefined;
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
