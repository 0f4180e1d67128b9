// The Tree tab's detail and tools: why this split, what if, how big, and how it learned.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";
import { weather } from "../support/tables";

const visits = `day,renewed\n${Array.from({ length: 20 }, (_, at) => `2024-03-${10 + at},${at < 8 ? "no" : "yes"}`).join("\n")}\n`;

const host = usePanelPage({ "weather.csv": weather, "visits.csv": visits });
const { button, choose, labels, node, part, region, setOptions, settled, slider, text, type, violations } = drive(host);
const summary = () => text(part(".summary"))();
const worked = () => text(part(".worked"))();
const tried = () => text(region("Tried split"))();
const ranking = () => text(part(".ranking tbody tr"))();

test("the root says why it splits there", async () => {
  await host.train("iris.csv", "species");
  await node(/^petal_length ≤ 2.45/).click();
  await expect
    .poll(worked)
    .toBe("gini before 0.667 gini after 50/150 × 0 + 100/150 × 0.500 = 0.333 gain 0.667 − 0.333 = 0.333");
  await expect
    .poll(ranking)
    .toMatch(
      /^1 petal_length ≤ 2.45 in use tied 0.333 \| 1 petal_width ≤ 0.8 tied 0.333 \| 3 sepal_length ≤ 5.45 0.228 \| 4 sepal_width/,
    );
  await region("The cut").getByRole("img", { name: "Gain against threshold" }).waitFor();
  expect(await text(region("Missing values"))()).toContain(
    "petal_width ≤ 0.8 1.000 1.000 sepal_length ≤ 5.45 0.920 0.760",
  );
  expect(await violations()).toEqual([]);
});

test("a leaf gives its rule, with ranges merged, and why it stopped", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 });
  await node(/^Predicts versicolor.*48 rows/).click();
  await expect.poll(text(part(".rule"))).toBe("Rows where 2.45 < petal_length ≤ 4.95 and petal_width ≤ 1.75");
  expect(await text(part(".stop"))()).toBe("A leaf with gini 0.041. It is at the maximum depth.");
});

test("a leaf can be split and a branch pruned, and both undone and redone", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 }, { height: 1200 });
  await node(/^Predicts versicolor.*48 rows/).click();
  await button("Split this leaf").click();
  await expect.poll(labels).toContainEqual(expect.stringMatching(/^petal_width ≤ 1.65, split by hand/));
  expect(await summary()).toMatch(/^6 leaves, depth 4 .*\(without your edits\)/);
  await node(/^petal_width ≤ 1.75/).click();
  await button("Prune this branch").click();
  await expect.poll(summary).toMatch(/^2 leaves, depth 1 training accuracy 66.7%/);
  expect(await text(part(".stop"))()).toContain("You pruned the branch below it.");
  await host.page.keyboard.press("Control+z");
  await expect.poll(summary).toMatch(/^6 leaves/);
  await button(/^Redo$/).click();
  await expect.poll(summary).toMatch(/^2 leaves/);
  await button("Remove my edit").click();
  await expect.poll(summary).toMatch(/^5 leaves, depth 3 training accuracy 97.3% [^(]*$/);
});

test("dragging, stepping or typing a threshold shows its gain", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 });
  await node(/^petal_length ≤ 2.45/).click();
  const cut = slider("Cut of petal_length");
  await cut.hover({ position: { x: 130, y: 60 } });
  const box = await cut.boundingBox();
  await host.page.mouse.down();
  await host.page.mouse.move(box.x + box.width + 10, box.y + 60, { steps: 5 });
  await host.page.mouse.up();
  await expect
    .poll(tried)
    .toMatch(
      /^petal_length ≤ 6.8 gain 0.0045 \(now 0.333\) ≤ 6.8: 149 rows · \[50, 50, 49\] > 6.8: 1 row · \[0, 0, 1\]/,
    );
  await cut.press("ArrowLeft");
  await expect.poll(tried).toMatch(/^petal_length ≤ 6.65 gain 0.014 /);
  await type("Threshold", "99");
  await expect.poll(tried).toContain("This leaves no rows on one side.");
  await type("Threshold", "wide");
  await expect.poll(text(host.panel.getByRole("alert"))).toBe("Type a number, such as 2.5.");
  await type("Threshold", "4.75");
  await expect.poll(tried).toMatch(/^petal_length ≤ 4.75 gain 0.273 .*\[50, 44, 1\].*\[0, 6, 49\]/);
  expect(await violations()).toEqual([]);
  await button("Discard").click();
  await region("Tried split").waitFor({ state: "detached" });
});

test("the sepals' 47-row node shows a tie, and its runner-up is an edit that lasts while it applies", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 3 });
  await setOptions({ Criterion: "Entropy", Features: ["sepal_length", "sepal_width"] });
  await node(/47 rows/).click();
  await expect.poll(ranking).toMatch(/^1 sepal_length ≤ 5.35 in use tied (\S+) \| 1 sepal_width ≤ 3.05 tied \1$/);
  await button(/^sepal_width ≤ 3.05/).click();
  await button("Apply").click();
  await node(/^sepal_width ≤ 3.05, split by hand/).waitFor();
  const leaves = (await labels()).filter((label) => label.endsWith("3.05"));
  expect(leaves.map((label) => label.match(/\[.*\]/)[0])).toEqual(["[7, 1, 0]", "[39, 0, 0]"]);

  await type("Maximum depth", "4");
  await expect.poll(summary).toMatch(/depth 4/);
  expect(await node(/^sepal_width ≤ 3.05, split by hand/).count()).toBe(1);
  await choose("Criterion", "Gini");
  await expect.poll(text(region("Messages"))).toContain("1 edit by hand no longer applies to this tree.");
  await button("Forget it").click();
  await expect.poll(text(region("Messages"))).not.toContain("by hand");
});

test("the size slider redraws the tree along the pruning path", async () => {
  await host.train("iris.csv", { target: "species", criterion: "entropy", maxDepth: 1 });
  await button("All options").click();
  await button("Reset to the defaults").click();
  await button("All options").click();
  await settled();
  const recommended = (await summary()).match(/^\d+ leaves/)[0];
  await button(/^Size/).click();
  const facts = text(part(".facts"));
  await slider("Tree size").press("Home");
  await expect.poll(summary).toMatch(/^1 leaf, depth 0/);
  expect(await facts()).toMatch(/^1 leaf training AUC 0.500 held out 0.500/);
  await slider("Tree size").press("ArrowRight");
  await slider("Tree size").press("ArrowRight");
  await expect.poll(summary).toMatch(/^3 leaves, depth 2 training accuracy 96%/);
  expect(await facts()).toMatch(/^3 leaves training AUC 0.980 /);
  await slider("Tree size").press("End");
  const largest = await slider("Tree size").getAttribute("aria-valuetext");
  expect(Number.parseInt(largest, 10)).toBeGreaterThan(Number.parseInt(recommended, 10));
  await expect.poll(summary).toContain(largest);
  expect(await violations()).toEqual([]);
  await button(recommended).click();
  await expect.poll(summary).toContain(recommended);
});

test("the simplest tree within one standard error is one click away, and one Undo back", async () => {
  await host.train("diabetes.csv", "progression");
  const { steps, recommended, simplest } = await host.ask("sizeCurve");
  expect(simplest).toBeLessThan(recommended);
  const leaves = async () => Number.parseInt(await summary(), 10);
  await button("Simplest tree").click();
  await expect.poll(leaves).toBe(steps[simplest].leaves);
  expect(await text(region("Size"))()).toContain("within one standard error of the best has this size");
  expect(await text(region("Messages"))()).toBe("");
  await button(/^Undo$/).click();
  await expect.poll(leaves).toBe(steps[recommended].leaves);
});

test.each([
  ["a diagram", "iris.csv", "species"],
  ["an outline", "diabetes.csv", "progression"],
])("the first screen of %s has no more controls than the 22 of the first release", async (_, file, target) => {
  await host.train(file, target);
  const roles = ["button", "tab", "combobox", "textbox", "slider", "link"];
  const counts = await Promise.all(roles.map((role) => host.panel.getByRole(role).count()));
  expect(counts.reduce((all, count) => all + count)).toBeLessThanOrEqual(22);
});

test("growth steps and plays through the splits, best first", async () => {
  await host.train("iris.csv", { target: "species", prune: "none" });
  await expect.poll(summary).toMatch(/^9 leaves/);
  await button(/^Growth/).click();
  const caption = text(part(".growth-caption"));
  await expect.poll(caption).toMatch(/150 rows.*starts at 0.667/);
  expect(await host.nodes.count()).toBe(1);
  await button("Next split").click();
  await button("Next split").click();
  await expect
    .poll(caption)
    .toBe("petal_width ≤ 1.75 gains 0.390 on 100 of 150 rows. The total gini falls from 0.333 to 0.074.");
  expect(await host.nodes.count()).toBe(5);
  await host.panel
    .getByRole("img", { name: /share of versicolor. The node is at 50%, and its children at 90.7% and 2.2%/ })
    .waitFor();
  expect(await violations()).toEqual([]);
  await slider("Splits made").fill("6");
  await button("Play").click();
  await expect.poll(caption).toMatch(/ to 0\.$/);
  expect(await host.nodes.count()).toBe(17);
});

test("ID3 has outlook at the root, with a branch for each level", async () => {
  await host.train("weather.csv", "play");
  await setOptions({ Algorithm: "ID3" });
  expect((await labels())[0]).toBe("outlook, 36% not play, all rows, entropy 0.940 · gain 0.247, 14 rows · [5, 9]");
  await button("Show as a diagram").click();
  expect(await part(".edge text").allTextContents()).toEqual(expect.arrayContaining(["overcast", "rainy", "sunny"]));
  await node(/^outlook/).click();
  await expect.poll(worked).toContain("4/14 × 0 + 5/14 × 0.971 + 5/14 × 0.971 = 0.694");
});

test("C4.5 shows the gain ratio and the split information", async () => {
  await host.train("weather.csv", "play");
  await host.nodes.first().click();
  await setOptions({ Algorithm: "C4.5" });
  expect((await labels())[0]).toContain("gain 0.247, gain ratio 0.156, split information 1.577");
  await expect.poll(worked).toContain("split information 1.577 gain ratio 0.247 / 1.577 = 0.156");
  await expect.poll(ranking).toMatch(/^1 outlook in use 0.247 1.577 0.156 \| 2 humidity 0.152 1.000 0.152/);
  await choose("Column", "temperature");
  await button("Apply").click();
  await node(/^temperature, split by hand/).waitFor();
  expect(await part('[aria-level="2"]').count()).toBe(3);
});

test("levels can be moved between the branches of a two-way split", async () => {
  await host.train("weather.csv", "play");
  await host.nodes.first().click();
  await host.panel.getByRole("checkbox", { name: "rainy" }).click();
  await expect.poll(tried).toMatch(/gain 0.066 \(now 0.102\)/);
});

test("a date's threshold is shown and typed as a date", async () => {
  await host.train("visits.csv", "renewed");
  await node(/^day ≤ 2024-03-17/).click();
  await type("Threshold", "2024-03-19");
  await expect.poll(tried).toMatch(/^day ≤ 2024-03-19 gain 0.320 \(now 0.480\).*\[8, 2\].*\[0, 10\]/);
});

test("a numeric target's split shows a scatter with the two means", async () => {
  await host.train("diabetes.csv");
  await host.nodes.first().click();
  const scatter = region("The cut").getByRole("img", { name: /^Scatter/ });
  await expect
    .poll(() => scatter.locator("text").allTextContents())
    .toEqual(expect.arrayContaining(["110.0", "193.2"]));
  expect(await worked()).toMatch(
    /^mse before 5930 mse after 218\/442 × 3241 \+ 224\/442 × 5136 = 4201 gain 5930 − 4201 = 1729$/,
  );
});
