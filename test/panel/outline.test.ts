// The outline, and keeping one's place in a tree of any layout.
import { expect, test } from "vitest";
import { makeTree } from "../bench/make-tree.mjs";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const big = makeTree({ splits: 15_000 });
const host = usePanelPage({ "big.tree.json": JSON.stringify(big) });
const { button, expectSound, labels, look, part, region, setOptions, settled, text } = drive(host);
const bushy = { target: "progression", prune: "none", maxLeaves: 40, folds: 0 };
const cellsOf = (line) => line.locator("> span").allTextContents();

/** The nodes that a click on their middle would reach. */
function inSight(selector) {
  return part(selector).evaluateAll((nodes) =>
    nodes.flatMap((node) => {
      const { left, right, top, bottom } = node.getBoundingClientRect();
      return node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2)) ? node.dataset.node : [];
    }),
  );
}

test("a tree too wide for the panel opens as an outline that fills it, and the choice of a diagram is kept", async () => {
  await host.train("diabetes.csv", bushy);
  await settled();
  expect(await text(part(".outline-head"))()).toBe("mean rows mse gain");
  expect(await cellsOf(host.nodes.first())).toEqual(["All 442 rows", "", "152.1", "100%", "5930", "1729"]);
  expect((await cellsOf(host.nodes.nth(1))).join(" ")).toMatch(/^\w+ ≤ [\d.]+ {2}110.0 49% 3241 680.5$/);
  expect((await inSight(".line")).length).toBe(await host.nodes.count());
  expect(await host.nodes.count()).toBeGreaterThan(22);
  const overflowing = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length;
  expect(await part(".question").evaluateAll(overflowing)).toBe(0);
  await expectSound();

  await button("Show as a diagram").click();
  await host.reload();
  await part(".node").first().waitFor();
  await settled();
  expect((await inSight(".node")).length).toBe(await host.nodes.count());
  expect(Number.parseInt(await text(part(".zoom"))(), 10)).toBeGreaterThanOrEqual(100);
});

test.each(["outline", "diagram"])("selecting a node keeps its path in view in the %s", async (layout) => {
  await host.train("diabetes.csv", bushy);
  if (layout === "diagram") await button("Show as a diagram").click();
  const before = await look();
  await host.nodes.last().click({ position: { x: 100, y: 10 } });
  await region("Selected node").waitFor();
  const depth = Number(await part('[role="treeitem"][aria-selected="true"]').getAttribute("aria-level"));
  expect(depth).toBeGreaterThan(2);
  await expect.poll(async () => (await inSight(".on-path")).length).toBe(depth);
  expect((await look()).folded).toEqual(before.folded);
  await expectSound();
  await host.page.keyboard.press("Escape");
  await expect.poll(look).toEqual(before);
});

test("the outline folds by mouse and by keys, and holds only the lines near the view", async () => {
  await host.open("big.tree.json");
  await host.nodes.first().locator(".fold").click();
  await expect.poll(() => cellsOf(host.nodes).then(([question]) => question)).toMatch(/\+15,001$/);
  await button("Unfold all").click();
  await host.nodes.first().press("End");
  await expect.poll(() => part(":focus").getAttribute("aria-selected")).toBe("true");
  await expect.poll(() => inSight(":focus")).toHaveLength(1);
  expect(await part('[role="tree"]').evaluate((tree) => tree.clientHeight)).toBe(30_001 * 22);
  expect(await host.nodes.count()).toBeLessThan(200);
});

test("Find dims what hides no match, and goes on from where the detail was closed", async () => {
  await host.open("big.tree.json");
  await button("Unfold all").click();
  await button(/^Find/).click();
  const box = host.panel.getByRole("textbox", { name: "Column or class" });
  await box.fill("x13");
  for (let step = 0; step < 3; step++) await box.press("Enter");
  const position = text(part(".search .note"));
  await expect.poll(position).toMatch(/^3 of/);
  const [found] = (await look()).selected;
  await button("Close").click();
  await expect.poll(() => part(":focus").getAttribute("data-node")).toBe(found);
  await box.press("Enter");
  await expect.poll(position).toMatch(/^4 of/);

  await button("Fold all").click();
  await expect.poll(() => part(".folded:not(.dim)").count()).toBe(2);
  await box.fill("no such column");
  await expect.poll(() => part(".folded.dim").count()).toBe(2);
});

test("another kind of model opens at its root", async () => {
  await host.train("diabetes.csv", bushy);
  await host.nodes.last().click();
  await setOptions({ Ensemble: "Random forest" });
  expect((await look()).selected).toEqual([]);
  expect(await inSight('[data-node="0"]')).toEqual(["0"]);
});

test("Escape in an open list keeps the choice", async () => {
  await host.train("iris.csv", "species");
  const list = host.panel.getByRole("combobox", { name: "Criterion" });
  await list.click();
  await list.press("ArrowDown");
  await list.press("Escape");
  await settled();
  expect(await list.evaluate(({ open, displayValue }) => [open, displayValue])).toEqual([false, "Gini"]);
  expect((await labels())[0]).toContain("gini 0.667");
});
