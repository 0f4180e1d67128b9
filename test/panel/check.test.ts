import { expect, test } from "vitest";
import { claims, days, visits } from "../support/dependent-tables";
import { sampleTable, train } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const iris = sampleTable("iris");
const inMillimetres = iris.replace(
  /^([\d.]+,[\d.]+,)([\d.]+)/gm,
  (_, before, length) => before + Math.round(10 * length),
);
const host = usePanelPage({
  "mm.csv": inMillimetres,
  "visits.csv": visits().csv,
  "days.csv": days().csv,
  "claims.csv": claims().csv,
});
const panel = drive(host);
const open = (method, name) => host.post({ type: "otherFile", file: { method, uri: name, name } });
const verdict = () => panel.text(panel.part(".finding"))();
const tabs = () => host.page.getByRole("tab").allInnerTexts();
const DEPTH_2 = { target: "species", maxDepth: 2, prune: "none" };

test("another table is checked in a tab that follows the tree, lasts through a reload, and closes", async () => {
  await host.train("iris.csv", DEPTH_2);
  expect(await tabs()).not.toContain("Check");
  await panel.open("Scores");
  await panel.button("Check on Another Table").click();
  await expect.poll(() => host.actions).toEqual([{ name: "check" }]);
  await open("check", "mm.csv");
  await expect.poll(verdict).toMatch(/does worse here.*"petal_length" has shifted/);
  expect((await panel.cells("Shifted columns")())[0].slice(0, 3)).toEqual(["petal_length is above 6.9", "0%", "100%"]);
  expect((await panel.cells("Nodes, then and now")())[1]).toEqual([
    "petal_length ≤ 2.45 · setosa",
    "33.3% 0% (moved)",
    "100% –",
  ]);
  const lefts = await panel
    .part(".node-check tbody button")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().x));
  expect(lefts.map((left) => left - lefts[0])).toEqual([0, 10, 10, 20, 20]);
  await panel.expectSound();

  await panel.type("Maximum depth", "1");
  await expect.poll(panel.cells("Nodes, then and now")).toHaveLength(3);
  await host.reload();
  await panel.button("petal_length ≤ 2.45").click();
  await host.page.getByRole("treeitem", { selected: true, name: /setosa/ }).waitFor();
  await panel.open("Check");
  await panel.button("Close this view").click();
  await expect.poll(tabs).not.toContain("Check");
});

test("the changes since an older tree are its splits and the rows with another answer", async () => {
  host.write("old.tree.json", JSON.stringify(await train(iris, { ...DEPTH_2, maxDepth: 1 })));
  await host.train("iris.csv", DEPTH_2);
  await open("diff", "old.tree.json");
  await expect.poll(verdict).toBe("1 split changed. 46 of 150 rows of iris.csv (30.7%) get another answer.");
  expect(await panel.text(panel.part(".split-changes"))()).toMatch(
    /^New split where petal_length > 2.45.*petal_width ≤ 1.75/,
  );
  expect(await panel.cells("Moves")()).toEqual([["46", "versicolor", "virginica"]]);
  await panel.table("Changed rows").getByRole("button").first().click();
  await expect.poll(() => host.actions).toEqual([{ name: "revealLine", line: 72 }]);
  await panel.expectSound();
});

test("a table that lacks the tree's columns is refused in the tab", async () => {
  await host.train("iris.csv", DEPTH_2);
  await open("check", "penguins.csv");
  await expect.poll(panel.text(panel.part("#view"))).toMatch(/penguins.csv has none of the model's columns/);
});

test.each([
  ["visits.csv", "Keep groups together", { group: "customer" }, /same customer were held out together/],
  ["days.csv", "Score on later rows", { time: "day" }, /only from rows earlier by day/],
])("%s is pointed out, and %s sets the option", async (name, button, option, explanation) => {
  await host.train(name, "y");
  await panel.button(button).click();
  await panel.button(button).waitFor({ state: "detached" });
  expect(host.showing.recipe.options).toMatchObject(option);
  await panel.open("Scores");
  expect(await panel.text(panel.part("#view"))()).toMatch(explanation);
});

test("an exposure is chosen among the options, and the tree then gives rates", async () => {
  await host.train("claims.csv", "claims");
  await panel.setOptions({ Exposure: "years" });
  expect((await panel.labels())[0]).toMatch(/rate.*poisson/i);
});
