// The Scores and Regions views, and the lists of rows that they open.
import { expect, test } from "vitest";
import { drive, percent } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

/** Each class has a value of its own, but for three rows of class 63, which look like class 5. */
function manyClasses() {
  const name = (index) => `class ${String(index).padStart(2, "0")}`;
  const rows = Array.from({ length: 640 }, (_, row) => `${row % 64},${name(row % 64)}`);
  return ["code,kind", ...rows, ...Array(3).fill(`5,${name(63)}`)].join("\n");
}

const host = usePanelPage({ "many.csv": manyClasses() });
const panel = drive(host);
const matrix = () => host.panel.getByRole("grid");

test("scores stand beside the training score and the baseline", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 2 });
  await panel.open("Scores");
  const { evaluation, importances } = panel.dtree("train", "iris.csv", "--max-depth", "2");
  await expect.poll(panel.cells("Overall scores")).toEqual([
    ["Accuracy", `${percent(evaluation.accuracy)} ± ${(evaluation.standardError * 100).toFixed(1)}`, "96.0%", "33.3%"],
    ["Balanced accuracy", percent(evaluation.balancedAccuracy), "96.0%", "33.3%"],
    ["AUC", evaluation.auc.toFixed(3), "0.980", "0.500"],
    ["Rows scored", "150", "150", "150"],
  ]);
  expect(await panel.table("Overall scores").locator("thead th").allInnerTexts()).toEqual([
    "Score",
    "5-fold cross-validation",
    "Training",
    "Baseline",
  ]);
  const [, versicolor] = await panel.cells("Scores by class")();
  expect(versicolor).toEqual([
    "versicolor",
    percent(evaluation.precision[1]),
    "90.7%",
    "–",
    percent(evaluation.recall[1]),
    "98.0%",
    "0.0%",
  ]);
  const [first] = await panel.cells("Importances")();
  expect(first).toEqual([
    "petal_length",
    percent(importances.petal_length),
    (evaluation.permutationImportances.petal_length * 100).toFixed(1),
  ]);
  expect((await panel.cells(matrix())()).map((row) => row.slice(1).map(Number))).toEqual(evaluation.confusion);
  await panel.expectSound();
});

test("a cell of the confusion matrix, reached by keys, lists its rows", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 2 });
  await panel.open("Scores");
  await panel.choose("Rows counted", "Training");
  await expect.poll(panel.cells(matrix())).toEqual([
    ["setosa", "50", "0", "0"],
    ["versicolor", "0", "49", "1"],
    ["virginica", "0", "5", "45"],
  ]);
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await host.page.keyboard.press(key);
  const lines = async () => (await panel.cells("Rows of the cell")()).map((row) => row.slice(0, 3).join());
  await expect.poll(lines).toEqual([108, 121, 131, 135, 136].map((line) => `${line},versicolor,virginica`));
  await panel.expectSound();
  await panel.button("Go to line 121").click();
  await expect.poll(() => host.actions).toEqual([{ name: "revealLine", line: 121 }]);
});

test("a region selects its leaf, and lists its rows a page at a time", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 2 });
  await panel.open("Segments");
  await panel.button("Regions").click();
  const regions = host.panel.getByRole("listbox", { name: "Regions" }).getByRole("option");
  await expect
    .poll(() => regions.evaluateAll((all) => all.map((region) => region.ariaLabel)))
    .toEqual([
      "setosa, 50 rows: petal_length ≤ 2.45",
      "versicolor, 54 rows: petal_length > 2.45 and petal_width ≤ 1.75",
      "virginica, 46 rows: petal_length > 2.45 and petal_width > 1.75",
    ]);
  expect(await panel.part(".points > *").count()).toBe(150);
  expect(await panel.text(panel.part("#view .badge"))()).toBe("Exact");
  await regions.first().click();
  await host.page.keyboard.press("ArrowRight");
  await expect.poll(panel.text(panel.part(".selection"))).toContain("54 rows · [0, 49, 5]");
  await expect.poll(panel.text(panel.part(".pager"))).toBe("1–10 of 54 rows");
  await panel.button("Last rows").click();
  await expect
    .poll(async () => (await panel.cells("Rows of the node")()).map(([line]) => line))
    .toEqual(["121", "131", "135", "136"]);
  await panel.expectSound();

  await panel.choose("Up", "sepal_width");
  await expect
    .poll(panel.text(panel.part("#view p:has(.badge)")))
    .toContain("Slice The tree uses other columns too, held here at petal_width = 1.3.");
  await panel.button("Train on only these two").click();
  await expect.poll(panel.text(panel.part("#view .badge"))).toBe("Exact");
  await panel.button("Undo").click();
  await panel.settled();
  await panel.button("Show in the tree").click();
  await expect
    .poll(() => host.panel.getByRole("treeitem", { selected: true, name: /versicolor.*54 rows/ }).count())
    .toBe(1);
});

test("64 classes keep their names, and their one mistake is easy to find", async () => {
  await host.train("many.csv", "kind");
  await panel.open("Scores");
  await expect.poll(panel.cells("Commonest mistakes")).toEqual([["class 63", "class 05", "3"]]);
  await panel.button("List 3 of class 63 predicted as class 05").click();
  await expect
    .poll(async () => (await panel.cells("Rows of the cell")()).map(([line]) => line))
    .toEqual(["642", "643", "644"]);
  const chosen = matrix().locator('[aria-selected="true"]');
  expect(await chosen.innerText()).toBe("3");
  const frame = await panel.part(".confusion-frame").boundingBox();
  for (const heading of [
    matrix().getByRole("rowheader", { name: "class 63" }),
    matrix().getByRole("columnheader", { name: "class 05" }),
    chosen,
  ]) {
    const { x, y, width, height } = await heading.boundingBox();
    expect(
      Math.min(x - frame.x, y - frame.y, frame.x + frame.width - x - width, frame.y + frame.height - y - height),
    ).toBeGreaterThan(-1);
  }
});

test("two classes get an AUC, and edits by hand are said not to be covered", async () => {
  await host.train("penguins.csv", "sex");
  await host.nodes.nth(1).click();
  await panel.button(/^Prune/).click();
  await panel.open("Scores");
  const { evaluation } = panel.dtree("train", "penguins.csv", "--target", "sex");
  await expect.poll(panel.text(panel.region("Overall"))).toContain("Your edits by hand are not covered");
  expect(await panel.table("Overall scores").locator("thead th").nth(1).innerText()).toBe(
    "5-fold cross-validation, before edits",
  );
  expect((await panel.cells("Overall scores")())[2].slice(0, 2)).toEqual(["AUC", evaluation.auc.toFixed(3)]);
});

test("a number gets R², RMSE and MAE on held-out rows", async () => {
  await host.train("diabetes.csv");
  await panel.setOptions({ "Held-out share": 0.3 });
  await panel.open("Scores");
  const { evaluation, training } = panel.dtree("train", "diabetes.csv", "--holdout", "0.3");
  const sets = [evaluation, training, evaluation.baseline];
  await expect.poll(panel.cells("Overall scores")).toEqual([
    [
      "R²",
      `${evaluation.r2.toFixed(3)} ± ${evaluation.standardError.toFixed(3)}`,
      training.r2.toFixed(3),
      evaluation.baseline.r2.toFixed(3),
    ],
    ["RMSE", ...sets.map(({ rmse }) => rmse.toFixed(2))],
    ["MAE", ...sets.map(({ mae }) => mae.toFixed(2))],
    ["Rows scored", ...sets.map(({ rows }) => String(rows))],
  ]);
  expect(await panel.text(panel.region("Overall"))()).toContain("Held-out rows");
  await panel.expectSound();
});

test("a node's rows can be narrowed to its wrong predictions", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 2 });
  await panel.node(/^Predicts versicolor/).click();
  await host.panel.getByRole("checkbox", { name: "Wrong predictions only" }).click();
  await expect.poll(async () => (await panel.cells("Rows of the node")()).length).toBe(5);
});
