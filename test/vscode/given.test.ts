import { readFileSync, rmSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const [iris, penguins] = [sampleTable("iris"), sampleTable("penguins")];
const lightGbm = readFileSync(new URL("../fixtures/boosters/lightgbm.txt", import.meta.url), "utf8");
const withTwoTargets = penguins.replace(
  /^(\w+),.*/gm,
  (line, first) => `${line},${first === "species" ? "guess" : first}`,
);
const vscode = useVsCode({
  files: {
    "lightgbm.txt": lightGbm,
    "other.txt": lightGbm,
    "birds.csv": penguins,
    "two.csv": withTwoTargets.replace("species", "kind"),
  },
});
const panel = drive(vscode);
const bar = () => panel.text(panel.region("Given table"))();
const target = async () =>
  (await vscode.panel.getByRole("combobox", { name: "Target" }).locator(".selected-value").innerText()).trim();
const summary = () => panel.text(panel.part(".summary"))();

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

async function give(model, table) {
  await vscode.contextMenu(vscode.explorerItem(model), "Open LightGBM or XGBoost Model");
  await panel.button("Give It a Table").click();
  await vscode.pick(table);
}

test("a LightGBM file is given a table, which has paths and hovers, and is followed through edits, a move and a reload", async () => {
  await give("lightgbm.txt", "birds.csv");
  await expect.poll(bar).toMatch(/birds\.csv 344 rows/);
  await expect.poll(target).toBe("species");
  await expect.poll(summary).toMatch(/accuracy on this table 9\d\.\d%/);

  await panel.button("Open birds.csv").click();
  await vscode.editor("birds.csv").click();
  await vscode.goTo(2);
  await expect.poll(panel.text(panel.region("Row at the cursor"))).toMatch(/^Line 2: predicts Adelie .*rightly/);
  expect(await vscode.hover("birds.csv", "bill_length_mm")).toMatch(
    /^Best: bill_length_mm ≤ 42\.35 · gain [\d.]+ .*Model: ≤ [\d.]+ \(gain [\d.]+\)/,
  );
  await vscode.setTheme("dark");
  await vscode.hover("birds.csv", "island");

  await vscode.goTo(2);
  await vscode.command("Delete Line");
  await expect.poll(bar).toContain("343 rows");
  await vscode.command("File: Save");
  await vscode.rename("birds.csv", "moved.csv");
  await expect.poll(bar).toContain("moved.csv 343 rows");
  await vscode.reload();
  await expect.poll(bar, { timeout: 60_000 }).toContain("moved.csv 343 rows");
  expect([vscode.read("lightgbm.txt"), await vscode.unsavedTabs()]).toEqual([lightGbm, []]);

  await vscode.tab("moved.csv").click({ button: "middle" });
  rmSync(vscode.path("moved.csv"));
  await expect.poll(bar).toContain("Its table, moved.csv, was not found.");
});

test("the target is asked for only when two columns could be it", async () => {
  await give("other.txt", "two.csv");
  await vscode.quickInput.getByPlaceholder(/column that the model predicts/).waitFor();
  await vscode.pick("guess");
  await expect.poll(target).toBe("guess");
  await panel.choose("Target", "None");
  await expect.poll(summary).not.toContain("on this table");
  await panel.button("Take the table away").click();
  await panel.button("Give It a Table").waitFor();
});

test("our own tree is shown on its changed table, and saving it leaves its file as it was", async () => {
  panel.dtree("train", "iris.csv", "--out", vscode.path("iris.tree.json"));
  const saved = vscode.read("iris.tree.json");
  vscode.write("iris.csv", iris.split("\n").slice(0, 121).join("\n"));
  await vscode.openFile("iris.tree.json");
  await panel.button("Show this tree on it").click();
  await expect.poll(bar).toContain("iris.csv 120 rows");
  await panel.button("Give it another table").click();
  await vscode.pick("penguins.csv");
  await expect.poll(bar).toContain("penguins.csv has none of the model's columns");
  await vscode.command("File: Save As...");
  await vscode.saveAs("copy.tree.json");
  await vscode.tab("copy.tree.json").waitFor();
  expect([vscode.read("iris.tree.json"), vscode.read("copy.tree.json")]).toEqual([saved, saved]);
});
