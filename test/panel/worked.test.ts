// A node's detail down to its formulas, with gaps and weights, and the keyboard's way through a tried split.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const rows = (count, row) => Array.from({ length: count }, (_, at) => `${row(at)}\n`).join("");
const host = usePanelPage({
  "gaps.csv": `x,y\n${rows(30, (at) => (at < 12 ? `${at},10` : at < 20 ? `${at},50` : ",21"))}`,
  "days.csv": `day,kind\n${rows(20, (at) => `2023-02-${at + 9},${at < 10 ? "low" : "high"}`)}`,
  "rare.csv": `x,default\n${rows(1000, (at) => `${at < 60 ? 1 : 0},${at < 10 || at >= 990 ? "Yes" : "No"}`)}`,
});
const { button, choose, expectSound, labels, node, part, region, settled, slider, text, type } = drive(host);
const focused = () => part(":focus").evaluate((element) => element.id || element.textContent);

test("the worked gain opens down to each impurity's terms", async () => {
  await host.train("iris.csv", { target: "species", criterion: "entropy" });
  await host.nodes.first().click();
  await button("Work out each entropy").click();
  const terms = text(part('[aria-label="Each impurity, worked out"]'));
  await expect.poll(text(part(".node-facts"))).toContain("entropy = −Σ p log₂ p");
  expect(await terms()).toContain("> 2.45 −50/100 log₂(50/100) − 50/100 log₂(50/100) = 1.000");
  await expectSound();
  await choose("Criterion", "Gini");
  await expect
    .poll(terms)
    .toMatch(/^this node 1 − \(50\/150\)² − \(50\/150\)² − \(50\/150\)² = 0.667 ≤ 2.45 1 − \(50\/50\)² = 0 /);
});

test("with gaps, the search's gain has a name of its own, and the chart's sides are the children's", async () => {
  await host.train("gaps.csv", { target: "y", task: "regression", prune: "none", maxDepth: 1 });
  await host.nodes.first().click();
  await expect.poll(text(part(".ranking thead"))).toBe("Rank Best split Corrected gain");
  expect((await labels())[1]).toMatch(/^Predicts 15.00/);
  await expect
    .poll(() => part(".draggable text").allTextContents())
    .toEqual(expect.arrayContaining(["15.00", "50.00", "corrected gain"]));
});

test("a weighted share stands beside the real one", async () => {
  await host.train("rare.csv", { target: "default", classWeight: "balanced", prune: "none" });
  await node(/^Predicts Yes,\s16.7% default, 6% of rows,\s90.7% weighted/).click();
  await expect.poll(text(part(".mix"))).toContain("Yes 10 16.7% (90.7% weighted)");
});

test("a forest's pure leaf speaks only of the rows that its tree learned from", async () => {
  await host.train("iris.csv", { target: "species", ensemble: "forest", trees: 2, folds: 0 });
  await node(/pure/).first().click();
  await expect.poll(text(part(".stop"))).toContain("that this tree learned from");
});

test("a day that the month does not have is refused", async () => {
  await host.train("days.csv", "kind");
  await host.nodes.first().click();
  await type("Threshold", "2023-02-30");
  await expect.poll(text(host.panel.getByRole("alert"))).toContain("Type a date");
  expect(await region("Tried split").count()).toBe(0);
});

test("Apply is one Tab from the cut, and leaves the focus in the detail", async () => {
  await host.train("iris.csv", "species");
  await host.nodes.first().click();
  await slider("Cut of petal_length").press("ArrowRight");
  await region("Tried split").getByText("gain").waitFor();
  await host.page.keyboard.press("Tab");
  expect(await part("vscode-button:focus").textContent()).toBe("Apply");
  await host.page.keyboard.press("Enter");
  await expect.poll(async () => (await labels())[0]).toContain("split by hand");
  await settled();
  expect(await focused()).toBe("drawer");
});

test("a drag of the diagram leaves the keyboard in it", async () => {
  await host.train("iris.csv", "species");
  await host.page.mouse.move(30, 600);
  await host.page.mouse.down();
  await host.page.mouse.move(60, 640, { steps: 2 });
  await host.page.mouse.up();
  await expect.poll(() => part(":focus").getAttribute("role")).toBe("treeitem");
});
