import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { edgeLabelBox, layOut, overlaps, within } from "../../../src/drawing/layout";
import { LABEL_SIZE } from "../../../src/drawing/marks";
import { describeNode, MARK_WIDTH, mixOf, nodeText, PADDING, TITLE_SIZE } from "../../../src/drawing/node-text";
import { outlineColumns } from "../../../src/drawing/outline";
import { classColor, classShape } from "../../../src/drawing/palette";
import { sceneOf } from "../../../src/drawing/scene";
import { fitText, textWidth } from "../../../src/drawing/text";
import { makeTree } from "../../bench/make-tree.mjs";

const name = fc.oneof(
  fc.string({ minLength: 1, maxLength: 8 }),
  fc.string({ unit: "grapheme", minLength: 1, maxLength: 60, size: "max" }),
  fc.constant("顧客の年間購入金額（税込・送料別）の過去三年間の平均値"),
);
const rule = fc.oneof(
  fc.record({ column: name, threshold: fc.option(fc.double({ noNaN: true, noDefaultInfinity: true })) }),
  fc.record({ column: name, categories: fc.array(fc.array(name, { maxLength: 5 }), { minLength: 2, maxLength: 6 }) }),
);
const step = fc.record({ leaf: fc.nat(), rule, rows: fc.nat(1e7), manual: fc.boolean(), hasRatio: fc.boolean() });

/** Any shape, with boxes and labels of every size. */
const scenes = fc
  .tuple(fc.array(step, { maxLength: 40, size: "max" }), fc.uniqueArray(name, { maxLength: 7 }), fc.boolean())
  .map(([steps, classes, hasHoldout]) => {
    const leaf = (rows) => ({
      rows,
      impurity: rows / 7,
      ...(classes.length ? { counts: classes.map((_, at) => rows % (10 ** at + 3)) } : { value: rows / 3 }),
    });
    const nodes = [leaf(1e7)];
    const leaves = [0];
    for (const { leaf: pick, rule, rows, manual, hasRatio } of steps) {
      const node = nodes[leaves.splice(pick % leaves.length, 1)[0]];
      node.split = { ...rule, gain: 0.1, manual, ...(hasRatio && { gainRatio: 0.2, splitInformation: 1 }) };
      node.children = (rule.categories ?? [0, 1]).map((_, at) => nodes.push(leaf(rows >> (3 * at))) - 1);
      leaves.push(...node.children);
    }
    return sceneOf({ nodes, classes, columns: [] }, undefined, hasHoldout ? nodes : undefined);
  });
const direction = fc.constantFrom("down", "right");

describe("a random tree", () => {
  test("has no box or label over another, or outside its bounds, however it is folded", () => {
    fc.assert(
      fc.property(scenes, direction, fc.uniqueArray(fc.nat(60)), (scene, direction, folded) => {
        const { placed, bounds } = layOut(scene, direction, (id) => folded.includes(id));
        const boxes = [...placed, ...placed.slice(1).map((node) => edgeLabelBox(node, direction))];
        const clashes = boxes.filter((box, at) => boxes.slice(at + 1).some((other) => overlaps(box, other)));
        expect(clashes).toHaveLength(0);
        const beyond = ({ x, y, width, height }) =>
          Math.max(
            bounds.x - x,
            bounds.y - y,
            x + width - bounds.x - bounds.width,
            y + height - bounds.y - bounds.height,
          );
        expect(Math.max(...boxes.map(beyond))).toBeLessThan(1e-6);
      }),
      { numRuns: 200 },
    );
  });

  test("keeps each text inside its box, and each node's branches in order", () => {
    fc.assert(
      fc.property(scenes, direction, (scene, direction) => {
        const { placed, byId } = layOut(scene, direction);
        expect(placed).toHaveLength(scene.nodes.length);
        for (const { id, text, width } of placed) {
          const { split, children = [] } = scene.nodes[id];
          const title = textWidth(text.title, TITLE_SIZE, true) + (!split || split.manual ? MARK_WIDTH : 0);
          const widest = Math.max(title, ...text.lines.map((line) => textWidth(line, LABEL_SIZE)));
          expect(widest + 2 * PADDING).toBeLessThanOrEqual(width);
          expect(width).toBeLessThanOrEqual(340);
          const places = children.map((child) => byId.get(child)[direction === "down" ? "x" : "y"]);
          expect(places).toEqual(places.toSorted((a, b) => a - b));
        }
      }),
    );
  });
});

test("a chain 5,000 deep is laid out without recursion", () => {
  const nodes = Array.from({ length: 10_001 }, (_, id) => ({
    rows: 1,
    impurity: 0,
    value: id,
    ...(id % 2 === 0 && id < 10_000 && { split: { column: "x", threshold: id, gain: 0 }, children: [id + 1, id + 2] }),
  }));
  expect(layOut(sceneOf({ nodes, columns: [] })).byId.get(10_000).depth).toBe(5000);
});

test("an area of a large tree holds few nodes, and the edges that only cross it", () => {
  const layout = layOut(sceneOf(makeTree({ splits: 2000 })));
  const [root, child] = layout.placed;
  const between = { x: child.x / 2, y: root.height + 5, width: 50, height: 10 };
  expect(within(layout, between)).toEqual({ nodes: [], edges: [child] });
  const last = layout.placed.at(-1);
  const { nodes } = within(layout, { x: last.x - 250, y: last.y - 350, width: 500, height: 700 });
  expect(nodes).toContain(last);
  expect(nodes.length).toBeLessThan(40);
});

test("a long name is shortened in its middle, before the threshold is, and stays whole in the description", () => {
  const column = "average_monthly_spend_over_the_last_three_years_in_euro";
  const scene = sceneOf(makeTree({ splits: 1, columns: [column] }));
  const { threshold } = scene.nodes[0].split;
  expect(nodeText(scene, 0).title).toMatch(new RegExp(`^average_\\w*…\\w*euro ≤ ${threshold}$`));
  expect(describeNode(scene, 0)[0]).toBe(`${column} ≤ ${threshold}`);
});

test("shortened text fits, and never breaks a character", () => {
  fc.assert(
    fc.property(name, fc.integer({ min: 20, max: 200 }), (text, width) => {
      const fitted = fitText(text, width, 12);
      expect(textWidth(fitted, 12)).toBeLessThanOrEqual(width + 1e-9);
      expect(fitted.isWellFormed()).toBe(true);
    }),
  );
});

test("small weights keep their digits, and a mean that is zero but for rounding is zero", () => {
  const scene = { classes: ["a", "b", "c"], criterion: "mse" };
  expect(mixOf({ counts: [0.00417, 0, 12345.67] }, scene)).toBe("[0.0042, 0, 12345.7]");
  expect(mixOf({ value: -1.81e-17, impurity: 0.159 }, scene)).toBe("mean 0");
  expect(mixOf({ value: 1.81e-17, impurity: 1e-36 }, scene)).toBe("mean 1.81e-17");
});

test.each([
  { gains: [0.14, 0.0123, 0.0002, 0, 12.3], cells: ["0.140", "0.012", "0.0002", "0", "12.30"] },
  { gains: [0.0123, 0.14, 0.00003], cells: ["0.0123", "0.1400", "0.00003"] },
  { gains: [0.000078, 0.00097, 0.0000101, 2e-12], cells: ["0.000078", "0.000970", "0.000010", "2.00e-12"] },
])("the outline's gains share the decimals that $gains.0 needs, and none becomes zero", ({ gains, cells }) => {
  const tree = makeTree({ splits: gains.length });
  for (const [id, gain] of gains.entries()) tree.nodes[id].split.gain = gain;
  const ids = [...gains.keys()];
  const { cell } = outlineColumns(sceneOf(tree), ids).find(({ kind }) => kind === "gain");
  expect(ids.map(cell)).toEqual(cells);
});

test("64 classes each have a mark of their own", () => {
  expect(new Set(Array.from({ length: 64 }, (_, at) => classColor(at) + classShape(at))).size).toBe(64);
});
