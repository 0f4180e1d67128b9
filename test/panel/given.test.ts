import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sampleTable, train } from "../support/engine";
import { drive, percent } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const [iris, penguins] = [sampleTable("iris"), sampleTable("penguins")];
const host = usePanelPage({
  "lightgbm.txt": readFileSync(new URL("../fixtures/boosters/lightgbm.txt", import.meta.url)),
  "iris.tree.json": JSON.stringify(await train(iris, { maxDepth: 2, prune: "none" })),
  // Twenty setosa, and every other versicolor.
  "few.csv": iris
    .split("\n")
    .filter((_, line) => line <= 20 || (line > 50 && line <= 100 && line % 2))
    .join("\n"),
  "unlabelled.csv": penguins.replace(/^[^,\n]*,/gm, ""),
});
const panel = drive(host);
const bar = () => panel.text(panel.region("Given table"))();
const summary = () => panel.text(panel.part(".summary"))();
const tabs = () => host.page.getByRole("tab").allInnerTexts();

async function give(name, target = undefined) {
  await host.give(name, target);
  await expect.poll(bar).toContain(name);
  await panel.settled();
}

test("a tree without its table is given one, and shows that table's figures beside its own", async () => {
  await host.open("iris.tree.json");
  await panel.button("Give It a Table").click();
  await expect.poll(() => host.actions).toEqual([{ name: "giveTable" }]);
  await give("few.csv");
  expect((await panel.labels())[0]).toMatch(
    /gini 0\.667 · gain 0\.333, 150 rows.*table: 45 rows · \[20, 25, 0\], table: gini 0\.494 · gain 0\.494/,
  );
  await expect.poll(summary).toContain("accuracy on this table 97.8%");
  expect(await tabs()).not.toContain("Compare");

  await host.nodes.first().click();
  await expect.poll(panel.text(panel.part(".on-table"))).toContain("gain 0.494 − 0 = 0.494");
  await expect.poll(panel.text(panel.part(".row-list b"))).toBe("45 rows");
  await expect.poll(panel.text(panel.part(".ranking tbody tr").first())).toMatch(/petal_length.*0\.494/);
  expect(await panel.button(/Prune this branch|Explore/).count()).toBe(0);
  await panel.expectSound();

  await panel.open("Segments");
  await expect.poll(panel.text(panel.part(".all-segments"))).toMatch(/table 45 100%.*training 150 100%/);
  await panel.expectSound();
});

test("a booster's scores are those of the table, with the rows behind each count", async () => {
  await host.open("lightgbm.txt");
  await give("penguins.csv");
  expect(await panel.text(panel.region("Messages"))()).toContain('0 is "Adelie", 1 is "Chinstrap", 2 is "Gentoo"');
  await panel.open("Scores");
  const { scores } = panel.dtree("check", "lightgbm.txt", host.path("penguins.csv"));
  await expect
    .poll(async () => (await panel.cells("Overall scores")())[0])
    .toEqual(["Accuracy", percent(scores.accuracy), "44.2%"]);
  expect(await panel.text(panel.part("#view"))()).not.toMatch(/held.out/i);
  await panel.part("#view").getByText(String(scores.confusion[1][1]), { exact: true }).first().click();
  await expect.poll(panel.text(panel.part(".row-list b"))).toBe(`${scores.confusion[1][1]} rows`);
  await panel.expectSound();

  await panel.open("Segments");
  await expect.poll(panel.text(panel.part(".segment-actions b"))).toMatch(/segments, with their rates of Adelie/);
  await panel.choose("Target", "None");
  await panel.button("Take the table away").click();
  await expect.poll(() => host.actions).toEqual([{ name: "setGivenTarget", target: null }, { name: "takeTableAway" }]);
});

test("a table with no target gives rows and regions, and one that does not suit says why", async () => {
  await host.open("lightgbm.txt");
  await give("unlabelled.csv");
  expect(await summary()).not.toContain("on this table");
  await host.nodes.first().click();
  await expect.poll(panel.text(panel.part(".on-table"))).toContain("Without a target");
  await expect.poll(panel.text(panel.part(".row-list b"))).toBe("344 rows");
  await panel.open("Segments");
  await panel.button("Regions").click();
  await expect.poll(() => panel.part(".points circle").count()).toBe(342);
  await panel.expectSound();

  await give("iris.csv");
  expect(await bar()).toContain("iris.csv has none of the model's columns");
  await host.nodes.first().waitFor();
  await panel.expectSound();
});
