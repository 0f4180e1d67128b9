// Tables that are not CSV, from a right-click to a saved tree.
import { readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const stored = (name) => readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url));
const sizes = Array.from({ length: 40 }, (_, size) => JSON.stringify({ size, kind: size < 20 ? "low" : "high" }));

const vscode = useVsCode({
  files: {
    "years.xlsx": stored("years.xlsx"),
    "orders.parquet": stored("orders-spark-snappy.parquet"),
    "sizes.jsonl": sizes.join("\n"),
  },
});
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];
const train = (name) => vscode.contextMenu(vscode.explorerItem(name), "Train Decision Tree");

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("a workbook's sheet is asked for, changed in the Data view, saved, and another is predicted", async () => {
  await train("years.xlsx");
  await vscode.pick("2024");
  await vscode.chooseTarget("kind");
  await expect.poll(root).toMatch(/^size ≤ 29\.5/);
  await panel.open("Data");
  await panel.choose("Sheet", "2023");
  await panel.open("Tree");
  await expect.poll(root).toMatch(/^size ≤ 19\.5/);
  await vscode.command("Save Decision Tree");
  await vscode.saveAs("years.tree.json");
  await expect.poll(() => JSON.parse(vscode.read("years.tree.json")).reading.sheet).toBe("2023");

  await vscode.reset();
  await vscode.explorerItem("years.tree.json").click();
  await expect.poll(root).toMatch(/^size ≤ 19\.5/);
  await vscode.command("Predict with Decision Tree");
  await vscode.pick("years.xlsx");
  await vscode.pick("2024");
  await vscode.notification("Predicted 60 rows of years.xlsx (2024)").waitFor();
});

test("a tree is checked on one sheet, and is given and retrained on it", async () => {
  panel.dtree("train", "years.xlsx", "--sheet", "2023", "--out", vscode.path("lost.tree.json"));
  vscode.write("lost.tree.json", vscode.read("lost.tree.json").replace('"years.xlsx"', '"gone.xlsx"'));
  await vscode.explorerItem("lost.tree.json").click();
  await panel.button("Give It a Table").click();
  await vscode.pick("years.xlsx");
  await vscode.pick("2024");
  await expect.poll(panel.text(panel.region("Given table"))).toContain("years.xlsx (2024) 60 rows");
  await vscode.command("Check Decision Tree on Another Table");
  await vscode.pick("years.xlsx");
  await vscode.pick("2023");
  await expect.poll(panel.text(panel.part("#view"))).toMatch(/years\.xlsx \(2023\).*40 rows/);
  await panel.open("Tree");
  await panel.button("Retrain on this table").click();
  await expect.poll(root).toMatch(/^size ≤ 29\.5/);
  await vscode.command("File: Revert File");
});

test("a Parquet file shows its rows and their paths in the panel, and opens no editor", async () => {
  await train("orders.parquet");
  await vscode.chooseTarget("price");
  await vscode.nodes.first().waitFor();
  await panel.open("Data");
  await expect.poll(panel.text(panel.part(".section h3 .muted"))).toBe("40 rows, 7 columns");
  expect(await vscode.panel.getByLabel("Separator").count()).toBe(0);
  await panel.open("Tree");
  await vscode.panel.getByRole("treeitem").first().click();
  await expect.poll(panel.text(panel.part(".row-table thead"))).toMatch(/^Row/);
  await panel.button("Follow row 3").click();
  await expect.poll(panel.text(panel.region("Row at the cursor"))).toMatch(/^Row 3: predicts .* because /);
  expect(await vscode.editor("orders.parquet").count()).toBe(0);
});

test("a key of JSON Lines has its column's hover", async () => {
  await vscode.train("sizes.jsonl", "kind");
  expect(await vscode.hover("sizes.jsonl", "size")).toContain("19.5");
});
