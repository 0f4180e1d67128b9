// The Compare and Ensemble views.
import { expect, test } from "vitest";
import { drive, percent } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

/** Noise, on which trees grow large and the ensembles take far longer than a click. */
function noise() {
  let state = 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state % 9973;
  };
  const rows = Array.from({ length: 15_000 }, () => `${Array.from({ length: 8 }, next)},kind ${next() % 7}`);
  return ["a,b,c,d,e,f,g,h,kind", ...rows].join("\n");
}

const host = usePanelPage({ "noise.csv": noise() });
const panel = drive(host);
const summary = () => panel.text(panel.part(".summary"))();
const scores = async () => (await panel.cells("Models")()).map(([label, score, , leaves]) => [label, score, leaves]);

const expectedScores = (comparison) =>
  comparison.contenders.map(({ label, result: { score, standardError, leaves } }) => [
    label,
    `${percent(score)} ± ${(standardError * 100).toFixed(1)}`,
    leaves.toLocaleString("en"),
  ]);

test("the longest name of an ensemble is shown whole at 500 px", async () => {
  await host.train("iris.csv", { target: "species", ensemble: "hist-boosting", trees: 2 });
  await panel.button("All options").click();
  const chosen = host.panel.getByRole("combobox", { name: "Ensemble", exact: true }).locator(".selected-value");
  await expect.poll(panel.text(chosen)).toBe("Histogram boosting");
  expect(await chosen.evaluate((value) => value.scrollWidth - value.clientWidth)).toBe(0);
});

test("Compare scores and plots every model and gives a verdict, and a click opens one and keeps the way back", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 1 });
  await panel.open("Compare");
  const comparison = panel.dtree("compare", "iris.csv", "--max-depth", "1");
  await expect.poll(scores, { timeout: 60_000 }).toEqual(expectedScores(comparison));
  expect(await scores()).toContainEqual(["Your tree", expect.stringMatching(/^66\.7%/), "2"]);
  expect(await panel.text(panel.part(".verdict"))()).toBe(comparison.verdict);

  const places = await panel.part(".score-mark circle").evaluateAll((dots) => dots.map((dot) => dot.cx.baseVal.value));
  const plotted = comparison.contenders.slice(-places.length).map(({ result }) => result.score);
  const shares = (values) =>
    values.map((value) => (value - Math.min(...values)) / (Math.max(...values) - Math.min(...values)));
  expect(places.length).toBeGreaterThanOrEqual(11);
  expect(shares(places)).toEqual(shares(plotted).map((share) => expect.closeTo(share, 2)));
  await panel.expectSound();

  await panel.button("Open Random forest").click();
  await expect.poll(summary).toContain("Random forest of 100 trees");
  await panel.open("Compare");
  await expect.poll(scores).toEqual(expectedScores(comparison));
  expect(await panel.text(panel.part('.contenders [aria-current="true"] th'))()).toBe("Random forest");
  await panel.button("Open Your tree").press("Enter");
  await expect.poll(summary).toContain("2 leaves, depth 1");
  expect(await summary()).not.toContain("forest");
});

async function openEnsemble(name) {
  await host.train("iris.csv", "species");
  await panel.open("Compare");
  await panel.button(new RegExp(`^Open ${name}$`)).click();
  await expect.poll(summary).toContain(`${name} of`);
  await panel.open("Ensemble");
}

test("a forest shows its curve, roots and regions, and its out-of-bag scores", async () => {
  await openEnsemble("Random forest");
  const { evaluation, training, ensemble } = panel.dtree("train", "iris.csv", "--ensemble", "forest");
  await panel.open("Scores");
  await panel.button("Score out of bag instead").click();
  await expect.poll(panel.text(panel.table("Overall scores").locator("thead th").nth(1))).toBe("Out-of-bag rows");
  expect((await panel.cells("Overall scores")())[0][1]).toContain(percent(evaluation.accuracy));

  await panel.open("Ensemble");
  const readout = panel.text(panel.part(".readout"));
  await expect
    .poll(readout)
    .toBe(`100 trees out-of-bag rows ${percent(evaluation.accuracy)} training ${percent(training.accuracy)}`);
  const three = panel.dtree("train", "iris.csv", "--ensemble", "forest", "--trees", "3");
  for (const key of ["Home", "ArrowRight", "ArrowRight"])
    await panel.slider("Read the score at a number of trees").press(key);
  await expect
    .poll(readout)
    .toBe(`3 trees out-of-bag rows ${percent(three.evaluation.accuracy)} training ${percent(three.training.accuracy)}`);

  const roots = ensemble.trees.map(({ nodes }) => nodes[0].split.column);
  const shares = [...new Set(roots)].map((column) => [column, `${roots.filter((root) => root === column).length}%`]);
  expect((await panel.cells("Root splits")()).sort()).toEqual(shares.sort());
  for (const name of ["Random forest", "Single tree"]) {
    const chart = host.panel.getByRole("img", { name: `Regions of ${name}` });
    await expect.poll(() => chart.locator(".points > *").count()).toBe(150);
  }
  await panel.expectSound();
});

test("AdaBoost shows each round's error and vote and its heaviest rows, and a round opens", async () => {
  await openEnsemble("AdaBoost");
  // The first stump parts one class of three from the rest: its vote is ln(2) + ln(3 - 1).
  await expect.poll(async () => (await panel.cells("Trees")())[0]?.slice(1)).toEqual(["2", "0.333", "1.386"]);
  await expect.poll(async () => (await panel.cells("Heaviest rows")()).length).toBe(10);
  const heaviest = await panel.cells("Heaviest rows")();
  const weights = heaviest.map(([, weight]) => Number.parseFloat(weight));
  expect(weights).toEqual(weights.toSorted((a, b) => b - a));
  expect(weights[0]).toBeGreaterThan(100 / 150);
  expect(heaviest.map((row) => row[3])).not.toContain("setosa");
  await panel.expectSound();

  const { nodes } = panel.dtree("train", "iris.csv", "--ensemble", "adaboost").ensemble.trees[12];
  await panel.button("Next trees").click();
  await panel.button(/^Open \D+13$/).click();
  await expect.poll(summary).toContain(" 13: 2 leaves");
  expect((await panel.labels())[0]).toContain(`${nodes[0].split.column} ≤ ${nodes[0].split.threshold}`);
});

test.each([
  ["Random forest", 1],
  ["Bagging", 0],
])("a node of %s says so if only some columns were tried", async (name, notes) => {
  await openEnsemble(name);
  await panel.open("Tree");
  await panel.settled();
  await host.nodes.first().click();
  await panel.part(".ranking").waitFor();
  expect(await host.panel.getByText("tries only a few columns at each node").count()).toBe(notes);
});

test("a boosted tree's splits say that their means are of residuals", async () => {
  await openEnsemble("Gradient boosting");
  await panel.open("Tree");
  await expect.poll(async () => (await panel.labels())[0]).toContain("mean residual 0, all rows");
});

test("histogram boosting is drawn and ranks a node's columns, and only it offers early stopping", async () => {
  await openEnsemble("Histogram boosting");
  await panel.open("Tree");
  await expect.poll(async () => (await panel.labels())[0]).toContain("mean residual");
  await host.nodes.first().click();
  await panel.part(".ranking").waitFor();
  expect(await host.panel.getByText("cuts only between bins").count()).toBe(1);
  await panel.expectSound();

  const { trees } = panel.dtree("train", "iris.csv", "--ensemble", "hist-boosting", "--early-stopping").ensemble;
  const box = host.panel.getByRole("checkbox", { name: "Early stopping" });
  await panel.button("All options").click();
  await box.click();
  await expect.poll(summary).toContain(`Histogram boosting of ${trees.length} trees`);
  await panel.choose("Ensemble", "AdaBoost");
  await expect.poll(summary).toContain("AdaBoost of");
  expect(await box.count()).toBe(0);
});

test("a weighted blend shows its weights", async () => {
  await openEnsemble("Weighted blend");
  const { weights } = panel.dtree("train", "iris.csv", "--ensemble", "weighted-blend").ensemble;
  const parts = await panel.cells("Parts")();
  expect(parts.map(([name]) => name)).toEqual(["Bagging", "Random forest", "AdaBoost", "Gradient boosting"]);
  parts.forEach(([, shown], at) => {
    expect(Math.abs(Number.parseFloat(shown) - weights[at] * 100)).toBeLessThanOrEqual(0.1);
  });
});

test("a stack's importances are of the table's columns, not of its top tree's inputs", async () => {
  await openEnsemble("Stack");
  const names = (await panel.cells("Importances")()).map(([name]) => name);
  expect(names.sort()).toEqual(["petal_length", "petal_width", "sepal_length", "sepal_width"]);
});

test("a saved forest without its table keeps its scores and roots", async () => {
  const { source, ...forest } = panel.dtree(
    "train",
    "penguins.csv",
    "--target",
    "species",
    "--ensemble",
    "forest",
    "--trees",
    "10",
  );
  host.write("forest.tree.json", JSON.stringify(forest));
  await host.open("forest.tree.json");
  await panel.open("Scores");
  expect(await host.panel.getByRole("tab").allInnerTexts()).toEqual(["Tree", "Scores", "Ensemble"]);
  expect((await panel.cells("Overall scores")())[0][1]).toContain(percent(forest.evaluation.accuracy));
  await panel.open("Ensemble");
  const shares = async () => (await panel.cells("Root splits")()).map(([, share]) => Number.parseFloat(share));
  await expect.poll(async () => (await shares()).reduce((total, share) => total + share, 0)).toBe(100);
  await panel.expectSound();
});

test("results fill in as they arrive, and Cancel keeps them", async () => {
  await host.train("noise.csv", "kind");
  await host.panel.getByRole("tab", { name: "Compare" }).click();
  await expect.poll(async () => (await scores())[0]?.[1]).toMatch(/^14\.\d% ±/);
  expect((await scores()).at(-1)).toEqual(["Stack", "waiting", ""]);
  await panel.part(".outcome").getByRole("button", { name: "Cancel" }).click();
  await expect.poll(panel.text(panel.part(".outcome"))).toBe("The comparison was cancelled. Compare again");
  expect((await scores())[0][1]).toMatch(/^14\.\d% ±/);
  expect((await scores()).at(-1)).toEqual(["Stack", "not run", ""]);
  expect(host.consoleErrors).toEqual([]);
});
