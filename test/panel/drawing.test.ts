// The drawing and its frame: the camera, options, messages, big trees and keys.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { decisionOptionNames } from "../../src/model/decisions/costs";
import { optionSpecs } from "../../src/model/options";
import { makeTree } from "../bench/make-tree.mjs";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const longName = "顧客の年間購入金額（税込・送料別）の過去三年間の平均値";
const markup = '<img src=x onerror="alert(1)">';
const classes = Array.from({ length: 64 }, (_, at) => (at ? `class ${at}` : markup));
const files = {
  "big.tree.json": JSON.stringify(makeTree({ splits: 15_000 })),
  "names.tree.json": JSON.stringify(makeTree({ splits: 5, classes, columns: [longName] })),
};

const host = usePanelPage(files);
const { button, choose, labels, look, node, part, region, setOptions, settled, slider, text, type, violations } =
  drive(host);
const summary = () => text(part(".summary"))();
const messages = () => text(region("Messages"))();
const zoom = async () => Number.parseInt(await text(part(".zoom"))(), 10);
const press = async (...keys) => {
  for (const key of keys) await host.page.keyboard.press(key);
};

/** As the browser has drawn them, in its real font. */
function faultsInDrawing() {
  return host.panel.getByRole("tree").evaluate((tree) => {
    const boxOf = (element) => element.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const parts = [...tree.querySelectorAll(".outline, .edge text")];
    const overlapping = parts.filter((a) => parts.some((b) => a !== b && meet(boxOf(a), boxOf(b))));
    const texts = [...tree.querySelectorAll(".node > text")];
    const spilling = texts.filter((text) => boxOf(text).right > boxOf(text.parentNode.querySelector(".outline")).right);
    return [...overlapping, ...spilling].map((element) => element.outerHTML);
  });
}

test("is drawn with each split's numbers, a legend and its scores", async () => {
  await host.train("iris.csv", "species");
  await settled();
  expect(await host.nodes.first().locator("> text").allTextContents()).toEqual([
    "petal_length ≤ 2.45",
    "33% setosa, all rows",
    "gini 0.667 · gain 0.333",
    "150 rows · [50, 50, 50]",
  ]);
  expect(
    await node(/^Predicts setosa/)
      .locator("> text")
      .allTextContents(),
  ).toEqual(["setosa", "100% setosa, 33% of rows", "gini 0 · pure", "50 rows · [50, 0, 0]"]);
  expect((await part(".edge text").allTextContents()).slice(0, 2)).toEqual(["≤ 2.45", "> 2.45"]);
  const [third, twoThirds] = await part(".edge path").evaluateAll((paths) =>
    paths.map((path) => path.getAttribute("stroke-width")),
  );
  expect(twoThirds / third).toBeCloseTo(2, 1);
  expect(await text(part(".legend"))()).toBe("setosa versicolor virginica");
  expect(await summary()).toMatch(/^\d leaves, depth \d training accuracy 9[\d.]+% 5-fold cross-validation 9[\d.]+%$/);
  expect(await faultsInDrawing()).toEqual([]);
});

test("retrains in place for another target, criterion or depth, and refuses a depth that is none", async () => {
  await host.train("iris.csv", "species");
  await choose("Criterion", "Entropy");
  expect((await labels())[0]).toContain("entropy 1.585 · gain 0.918");
  await type("Maximum depth", "-2");
  await expect.poll(text(host.panel.getByRole("alert"))).toContain("must be a whole number of at least 0");
  await type("Maximum depth", "1");
  await expect.poll(summary).toMatch(/^2 leaves, depth 1 training accuracy 66.7%/);
  await choose("Target", "petal_width");
  expect((await labels())[0]).toMatch(/^petal_length ≤ 2.45, mean 1.199, all rows, mse 0.577 · gain 0.454, 150 rows$/);
  for (let step = 0; step < 3; step++) await button(/^Undo$/).click();
  await expect.poll(async () => (await labels())[0]).toContain("gini 0.667");
});

test("offers every option for some model", async () => {
  await host.train("iris.csv", "species");
  await button("All options").click();
  const offered = new Set();
  for (const [label, choice] of [
    ["Ensemble", "AdaBoost"],
    ["Ensemble", "Histogram boosting"],
    ["Ensemble", "None"],
    ["Algorithm", "C4.5"],
    ["Algorithm", "CART"],
    ["Pruning", "One standard error"],
  ]) {
    await choose(label, choice);
    for (const name of await part(".field > .caption, vscode-checkbox").allInnerTexts()) offered.add(name);
  }
  // These have their places in other views, or need a table with duplicate rows.
  const elsewhere = [...decisionOptionNames, "where", "derive", "include", "splitCopies"];
  const wanted = Object.entries(optionSpecs).flatMap(([name, { label }]) => (elsewhere.includes(name) ? [] : label));
  expect(wanted.filter((label) => !offered.has(label))).toEqual([]);
  expect(await violations()).toEqual([]);
  await button("All options").click();
});

test("steps through an ensemble's trees, with each one's vote", async () => {
  await host.train("iris.csv", "species");
  await setOptions({ Ensemble: "AdaBoost", Trees: 5 });
  const stepper = text(region("Trees of the ensemble"));
  expect(await stepper()).toMatch(/1 · vote 1.386 · error 0.333$/);
  await button("Next tree").click();
  await expect.poll(stepper).toMatch(/2 · vote 2.209 · error 0.180$/);
  await slider("Tree").press("ArrowRight");
  await expect.poll(async () => (await labels())[0]).toMatch(/^petal_width ≤ 1.65/);
  expect(await violations()).toEqual([]);
});

test("shows held-out counts beside training counts", async () => {
  await host.train("iris.csv", "species");
  await setOptions({ "Held-out share": 0.3 });
  expect((await labels())[0]).toMatch(/105 rows · \[35, 35, 35\], 45 held out · \[15, 15, 15\]$/);
  expect(await summary()).toContain("held-out rows");
});

test("lights the path of the row at the cursor", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 }, { width: 800 });
  const moveCursor = async (line) => host.post({ type: "cursor", explanation: await host.ask("explainRow", { line }) });
  await moveCursor(52);
  await expect
    .poll(text(region("Row at the cursor")))
    .toMatch(/^Line 52: predicts versicolor \(97.9%\), rightly .*petal_length 4.7 > 2.45/);
  expect(await part(".node.lit > text:first-of-type").allTextContents()).toEqual([
    "petal_length ≤ 2.45",
    "petal_width ≤ 1.75",
    "petal_length ≤ 4.95",
    "versicolor",
  ]);
  await moveCursor(1);
  await region("Row at the cursor").waitFor({ state: "detached" });
});

test("is walked, folded and zoomed by keys", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 }, { width: 800 });
  await button(/^Growth/).focus();
  const focused = () =>
    part(":focus > title")
      .textContent()
      .then((name) => name.replaceAll("\n", " "));
  await press("Tab", "ArrowDown");
  await expect.poll(focused).toMatch(/^Predicts setosa/);
  await press("ArrowDown", "ArrowLeft");
  await expect.poll(() => host.nodes.count()).toBe(3);
  await press("ArrowRight", "ArrowRight");
  await expect
    .poll(focused)
    .toMatch(/^petal_length ≤ 4.95, 91% versicolor, 36% of rows, gini 0.168 · gain 0.082, 54 rows/);
  expect(await part(":focus").getAttribute("aria-level")).toBe("3");
  await settled();
  const before = await zoom();
  await press("+");
  await expect.poll(zoom).toBeGreaterThan(before * 1.3);
  await press("Enter");
  await expect.poll(() => part(":focus").getAttribute("id")).toBe("drawer");
  await press("Escape", "0");
  await region("Selected node").waitFor({ state: "detached" });
  expect(await part(":focus").getAttribute("role")).toBe("treeitem");
});

test("zooms, pans, fits and folds by mouse", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 }, { width: 800 });
  await settled();
  const root = part(".outline").first();
  const fitted = await root.boundingBox();
  await host.nodes.first().hover();
  await host.page.mouse.wheel(0, -100);
  await expect.poll(async () => (await root.boundingBox()).width).toBeGreaterThan(fitted.width * 1.2);
  const from = await root.boundingBox();
  await host.page.mouse.move(from.x + 20, from.y + 20);
  await host.page.mouse.down();
  await host.page.mouse.move(from.x - 30, from.y + 50, { steps: 3 });
  await host.page.mouse.up();
  await expect.poll(async () => Math.round((await root.boundingBox()).x - from.x)).toBe(-50);
  expect((await look()).selected).toEqual([]);
  await button(/^Fit$/).click();
  await expect.poll(() => root.boundingBox()).toEqual(fitted);
  await node(/^petal_length ≤ 4.85/).hover();
  await node(/^petal_length ≤ 4.85/)
    .locator(".fold")
    .click();
  await expect.poll(() => part(".folded .fold text").allTextContents()).toEqual(["+2"]);
});

test("long training shows its progress and can be cancelled", async () => {
  execFileSync(process.execPath, ["test/bench/make-data.mjs", "numeric", "60000", host.path("large.csv")]);
  await host.train("large.csv", { target: "y", maxDepth: 6 });
  await button("All options").click();
  await host.panel.getByRole("combobox", { name: "Ensemble" }).click();
  await host.panel.getByRole("option", { name: "Stack" }).click();
  await part(".foot").getByRole("progressbar").waitFor();
  await part(".foot").getByRole("button", { name: "Cancel" }).click();
  await expect.poll(messages).toContain("Training was cancelled. The tree below is the previous one.");
  await button("Undo the last change").click();
  await settled();
  expect((await labels())[0]).toContain("60,000 rows");
  await host.post({ type: "stale" });
  await button("Retrain").click();
  await expect.poll(() => host.actions).toEqual([{ name: "refresh" }]);
});

test("30,001 nodes open folded, and only what is in view is drawn", async () => {
  await host.open("big.tree.json");
  await expect.poll(summary).toBe("15,001 leaves, depth 31");
  await button("Give It a Table").waitFor();
  await button("Show as a diagram").click();
  await settled();
  expect(await zoom()).toBeGreaterThanOrEqual(100);
  await button("Unfold all").click();
  await part('[data-detail="silhouette"] .silhouette').waitFor();
  expect(await host.nodes.count()).toBe(1);
  await host.panel.getByRole("tree").click({ position: { x: 300, y: 200 } });
  await region("Selected node").waitFor();
  await part('[data-detail="full"], [data-detail="brief"]').waitFor();
  const [clicked] = (await look()).selected;
  expect(await part(":focus").getAttribute("data-node")).toBe(clicked);
  await press("Escape");
  await region("Selected node").waitFor({ state: "detached" });
  await settled();
  expect(await part(":focus").getAttribute("data-node")).toBe(clicked);
});

test("search steps to each split on a column, and the minimap moves the view", async () => {
  await host.open("big.tree.json");
  await button("Show as a diagram").click();
  await button("Unfold all").click();
  const count = JSON.parse(files["big.tree.json"]).nodes.filter(({ split }) => split?.column === "x13").length;
  await button(/^Find/).click();
  await part(".search vscode-text-field:focus").waitFor();
  await host.page.keyboard.type("X13");
  await expect.poll(text(part(".search .note"))).toBe(`${count} found`);
  await press("Shift+Enter");
  await expect.poll(text(part(".search .note"))).toBe(`${count} of ${count}`);
  await part('[data-detail="full"]').waitFor();
  expect(await part('.node[aria-selected="true"] > title').textContent()).toMatch(/^x13 ≤/);
  expect(await text(part(".worked"))()).toContain("gini before");
  expect(await host.nodes.count()).toBeLessThan(150);
  const before = await labels();
  await part(".minimap").click({ position: { x: 30, y: 26 } });
  await expect.poll(labels).not.toEqual(before);
  expect(await faultsInDrawing()).toEqual([]);
});

test("long names and 64 classes stay readable, and markup stays text, from left to right too", async () => {
  await host.open("names.tree.json");
  await button("Show as a diagram").click();
  await expect.poll(() => part(".legend li").count()).toBe(64);
  expect(await part(".legend li").allInnerTexts()).toContain(markup);
  expect(await part("img").count()).toBe(0);
  expect(await part(".node > text").first().textContent()).toMatch(/^顧客の.*….*平均値 ≤ [\d.]+$/);
  expect(await part(".node > title").first().textContent()).toContain(longName);
  await settled();
  expect(await faultsInDrawing()).toEqual([]);
  await button("Left to right").click();
  await settled();
  const [root, child] = [await host.nodes.nth(0).boundingBox(), await host.nodes.nth(1).boundingBox()];
  expect(child.x).toBeGreaterThan(root.x + root.width);
  expect(await faultsInDrawing()).toEqual([]);
  expect(await violations()).toEqual([]);
});
