import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { grownTo, growthOf } from "../../../src/drawing/growth";
import { layOut } from "../../../src/drawing/layout";
import { outlineOf, ROW_HEIGHT } from "../../../src/drawing/outline";
import { sceneOf } from "../../../src/drawing/scene";
import {
  fitted,
  opening,
  project,
  revealing,
  shows,
  tethered,
  toLayout,
  toScreen,
  zoomed,
} from "../../../webview/diagram/camera";
import { byImportance, firstView } from "../../../webview/tree/first-view";
import { FIRST_FOLDS, foldTest, withFolded, withOpened } from "../../../webview/tree/folds";
import { nodeAt, routeTo } from "../../../webview/tree/routes";
import { makeTree } from "../../bench/make-tree.mjs";

const treeOf = (splits) => sceneOf(makeTree({ splits }));
const [small, large] = [treeOf(7), treeOf(1500)];
const shown = (scene, folds) => layOut(scene, "down", foldTest(scene, folds, new Set([0, 1, 2, 3, 4, 5, 6])));

describe("the first view", () => {
  const viewOf = (scene, room, asked = null) => firstView(scene, byImportance(scene), room, "down", asked);
  const rooms = fc.record({ width: fc.integer({ min: 480, max: 2000 }), height: fc.integer({ min: 300, max: 1400 }) });

  test("is the whole diagram where that fits, else an outline, or with much room a folded diagram", () => {
    const panel = { width: 500, height: 600 };
    expect(viewOf(treeOf(1), panel)).toEqual({ look: "diagram", open: new Set([0]) });
    expect(viewOf(treeOf(40), panel).look).toBe("outline");
    expect(viewOf(treeOf(40), { width: 1800, height: 900 }).look).toBe("diagram");
  });

  test("of a diagram has the root's branches, and all else that it shows, whole and at full size", () => {
    fc.assert(
      fc.property(rooms, (room) => {
        const { open } = viewOf(large, room, "diagram");
        const stage = { layout: layOut(large, "down", (id) => !open.has(id)), ...room };
        expect(stage.layout.placed.length).toBeGreaterThanOrEqual(3);
        expect(opening(stage).zoom).toBeGreaterThanOrEqual(1);
        expect(shows(opening(stage), stage.layout.bounds, stage)).toBe(true);
      }),
      { numRuns: 20 },
    );
  });

  test("of an outline fills the room without scrolling", () => {
    fc.assert(
      fc.property(rooms, (room) => {
        const { open } = viewOf(large, room, "outline");
        const spare = room.height / ROW_HEIGHT - 1 - outlineOf(large, (id) => !open.has(id)).placed.length;
        return spare >= 0 && spare < 2;
      }),
      { numRuns: 20 },
    );
  });

  test("opens the split that matters more", () => {
    const split = { column: "x", threshold: 0, gain: 0 };
    const nodes = [
      { rows: 100, impurity: 10, value: 0, split, children: [1, 2] },
      { rows: 50, impurity: 5, value: 0, split, children: [3, 4] },
      { rows: 50, impurity: 5, value: 0, split, children: [5, 6] },
      ...[4, 4, 1, 1].map((impurity) => ({ rows: 25, impurity, value: 0 })),
    ];
    const { open } = viewOf(sceneOf({ nodes, columns: [] }), { width: 500, height: 6 * ROW_HEIGHT }, "outline");
    expect(open).toEqual(new Set([0, 2]));
  });
});

describe("folds", () => {
  test("start as the first view has them, and can all be opened or closed", () => {
    expect(shown(large, FIRST_FOLDS).placed).toHaveLength(15);
    expect(shown(large, { ...FIRST_FOLDS, base: "none" }).placed).toHaveLength(3001);
    expect(shown(large, { ...FIRST_FOLDS, base: "all" }).placed).toHaveLength(3);
  });

  test("opening a node opens the way to it, through what the user folded", () => {
    const folds = withOpened(withFolded(withFolded(FIRST_FOLDS, large, 1), large, 2), large, large.parents[3000]);
    const { byId } = shown(large, folds);
    expect(byId.has(3000)).toBe(true);
    expect([1, 2].filter((id) => byId.get(id).folded)).toHaveLength(1);
  });

  test("a fold that retraining took away folds nothing else", () => {
    expect(shown(small, withFolded(FIRST_FOLDS, large, 100)).placed).toHaveLength(15);
  });

  test("a route finds its node again, or the nearest one above it", () => {
    expect(nodeAt(large, routeTo(large, 2345))).toEqual({ id: 2345, isExact: true });
    expect(nodeAt(small, "1.0.1.1.0")).toEqual({ id: 12, isExact: false });
  });
});

describe("the camera", () => {
  const layouts = [treeOf(0), small, large].flatMap((scene) => [layOut(scene, "down"), layOut(scene, "right")]);
  const side = fc.integer({ min: 300, max: 2000 });
  const stages = fc.record({ layout: fc.nat(5).map((at) => layouts[at]), width: side, height: side });

  test("fits the whole tree, and opens on its root", () => {
    fc.assert(fc.property(stages, (stage) => shows(fitted(stage), stage.layout.bounds, stage)));
    fc.assert(fc.property(stages, (stage) => shows(opening(stage), stage.layout.placed[0], stage)));
  });

  test("opens with the root's branches whole wherever they fit at a readable size", () => {
    const layout = layOut(treeOf(15), "down");
    const top = layout.placed.filter(({ depth }) => depth <= 1);
    const span = Math.max(...top.map(({ x, width }) => x + width)) - Math.min(...top.map(({ x }) => x));
    for (const zoom of [0.65, 0.7, 0.75, 0.85]) {
      const stage = { layout, width: span * zoom, height: 800 };
      expect(top.map((box) => shows(opening(stage), box, stage))).toEqual([true, true, true]);
    }
  });

  test("zooms about the pointer", () => {
    fc.assert(
      fc.property(
        stages,
        fc.double({ min: 0.01, max: 100, noNaN: true }),
        fc.nat(300),
        fc.nat(300),
        (stage, factor, x, y) => {
          const under = (camera) => toLayout({ x, y, width: 0, height: 0 }, project(camera, stage));
          const [before, after] = [under(fitted(stage)), under(zoomed(fitted(stage), factor, { x, y }, stage))];
          expect(Math.hypot(after.x - before.x, after.y - before.y)).toBeLessThan(1e-6);
        },
      ),
    );
  });

  test("brings a node's path into view with it", () => {
    const stage = { layout: layOut(small, "down"), width: 500, height: 270 };
    const leaf = stage.layout.placed.at(-1);
    const camera = revealing({ x: 0, y: 0, zoom: 1 }, leaf, stage);
    for (let node = leaf; node; node = node.parent) expect(shows(camera, node, stage)).toBe(true);
    expect(revealing(camera, leaf, stage, 1)).toBe(camera);
  });

  test("brings any node into view, and never loses the tree", () => {
    const cameras = fc.record({ x: fc.integer(), y: fc.integer(), zoom: fc.constantFrom(0.001, 0.4, 1) });
    fc.assert(
      fc.property(stages, cameras, fc.nat(), (stage, camera, pick) => {
        const node = stage.layout.placed[pick % stage.layout.placed.length];
        expect(shows(revealing(camera, node, stage), node, stage)).toBe(true);
        const { x, y, width, height } = toScreen(stage.layout.bounds, project(tethered(camera, stage), stage));
        expect(x < stage.width && x + width > 0 && y < stage.height && y + height > 0).toBe(true);
      }),
    );
  });
});

describe("growth", () => {
  const split = { column: "x", threshold: 0, gain: 0 };
  const nodes = [
    { rows: 100, impurity: 10, value: 0, split, children: [1, 2] },
    { rows: 10, impurity: 9, value: 0, split, children: [3, 4] },
    { rows: 90, impurity: 4, value: 0, split, children: [5, 6] },
    ...[5, 5].map((rows) => ({ rows, impurity: 0, value: 0 })),
    ...[45, 45].map((rows) => ({ rows, impurity: 2, value: 0 })),
  ];

  test("takes first the split that lowers the total most, not the one with the largest gain", () => {
    const { order, totals } = growthOf(nodes);
    expect(order).toEqual([0, 2, 1]);
    expect(totals).toEqual([10, 4.5, 2.7, 1.8].map((total) => expect.closeTo(total, 12)));
  });

  test("draws the nodes not yet split as leaves", () => {
    const grown = grownTo(sceneOf({ nodes, columns: [] }), growthOf(nodes), 2);
    expect(layOut(grown).placed.map(({ id }) => id)).toEqual([0, 1, 2, 5, 6]);
  });

  test("ends at exactly nothing when every leaf is pure", () => {
    expect(growthOf(large.nodes).totals.at(-1)).toBe(0);
  });
});
