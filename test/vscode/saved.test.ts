import { existsSync, readFileSync, rmSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode({
  files: {
    "new.csv": "petal_width,petal_length,sepal_length\n0.2,1.4,5\n2.3,6,7\n",
    "use.py": 'tree = load("iris.tree.json")\n',
  },
});
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];
const messages = () => panel.text(panel.region("Messages"))();
const untitled = () => vscode.page.locator('.editor-instance .monaco-editor[data-uri^="untitled:"]');

const iris = sampleTable("iris");

beforeEach(async () => {
  await vscode.reset();
  vscode.write("iris.csv", iris);
  panel.dtree("train", "iris.csv", "--max-depth", "2", "--out", vscode.path("iris.tree.json"));
});
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

/** Accepts the name that the save dialog suggests. */
async function saveAs(name: string) {
  expect(await vscode.saveAs(name)).toBe(name);
  await expect.poll(() => existsSync(vscode.path(name))).toBe(true);
}

test("a tree is saved, reopened after a reload, and predicts another table", async () => {
  rmSync(vscode.path("iris.tree.json"));
  await vscode.train("iris.csv");
  await panel.type("Maximum depth", "2");
  await expect.poll(() => vscode.nodes.count()).toBe(5);
  await vscode.page.keyboard.press("ControlOrMeta+s");
  await saveAs("iris.tree.json");
  expect(JSON.parse(vscode.read("iris.tree.json"))).toMatchObject({
    source: { path: "iris.csv" },
    options: { maxDepth: 2 },
  });
  await vscode.tab("Tree: iris.csv").waitFor({ state: "detached" });
  await vscode.reset();

  await vscode.openFile("iris.tree.json");
  await vscode.nodes.first().waitFor();
  await vscode.reload();
  await vscode.nodes.first().waitFor({ timeout: 90_000 });
  await expect.poll(root).toMatch(/petal_length ≤ 2\.45.*gain 0\.333/);

  await vscode.command("Predict with Decision Tree");
  await vscode.quickInput.getByPlaceholder(/predictions for/).waitFor();
  await vscode.pick("new.csv");
  await expect.poll(panel.text(untitled())).toMatch(/0\.2,1\.4,5,setosa.*2\.3,6,7,virginica/);
  await vscode.notification(/Predicted 2 rows of new\.csv.*sepal_width/).waitFor();
});

test("exported code and the tree select each other's branches", async () => {
  await vscode.openFile("iris.tree.json");
  await panel.button("Export").click();
  await vscode.pick("Python");
  await untitled()
    .locator(".view-line", { hasText: /return.*virginica/ })
    .click();
  await vscode.panel.getByRole("treeitem", { selected: true, name: /^Predicts virginica/ }).waitFor();

  await vscode.page.keyboard.press("ControlOrMeta+Home");
  await vscode.page.keyboard.type("\n\n\n");
  await panel.node(/^Predicts setosa/).click();
  const litText = () =>
    untitled().evaluate((editor) => {
      const tops = [...editor.querySelectorAll('.view-overlays [class*="TextEditorDecorationType"]')].map(
        (mark) => mark.parentElement.style.top,
      );
      return [...editor.querySelectorAll(".view-line")]
        .filter((line) => tops.includes(line.style.top))
        .map((line) => line.textContent)
        .join();
    });
  await expect.poll(litText).toMatch(/setosa/);
  expect(await litText()).not.toMatch(/versicolor/);
});

test("the cursor in an ensemble's code selects its tree and its node", async () => {
  const flags = ["--ensemble", "adaboost", "--trees", "3", "--out", vscode.path("iris.tree.json")];
  const { ensemble } = panel.dtree("train", "iris.csv", ...flags);
  const { column, threshold } = ensemble.trees[1].nodes[0].split;
  await vscode.openFile("iris.tree.json");
  await panel.button("Export").click();
  await vscode.pick("Rules");
  await untitled()
    .locator(".view-line", { hasText: new RegExp(`${column}\\s>\\s${threshold}`) })
    .first()
    .click();
  await expect.poll(panel.text(panel.region("Trees of the ensemble"))).toContain("Round 2");
  await expect.poll(async () => (await panel.look()).selected).toEqual(["2"]);
});

test("pictures are written to files", async () => {
  await vscode.contextMenu(vscode.explorerItem("iris.tree.json"), "Export Decision Tree");
  await vscode.pick("PNG");
  await saveAs("iris.png");
  expect(readFileSync(vscode.path("iris.png")).toString("latin1", 1, 4)).toBe("PNG");
  await vscode.command("Export Decision Tree");
  await vscode.quickInput.getByPlaceholder(/Export the tree/).waitFor();
  await vscode.pick("SVG");
  await saveAs("iris.svg");
  expect(vscode.read("iris.svg")).toContain("≤ 2.45");
});

test("a picture for a slide is copied, or saved", async () => {
  const exportSlide = async (label) => {
    await panel.button("Export").click();
    await vscode.pick(label);
    await vscode.quickInput.getByPlaceholder("The slide's title").fill("Petals tell them apart");
    await vscode.page.keyboard.press("Enter");
  };
  await vscode.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await vscode.openFile("iris.tree.json");
  await exportSlide("Copy for a slide");
  await vscode.notification("Copied the picture").waitFor();
  const copied = await vscode.page.evaluate(async () => {
    const [item] = await navigator.clipboard.read();
    const { width, height } = await createImageBitmap(await item.getType("image/png"));
    return [width, height];
  });
  expect(copied).toEqual([2560, 1440]);
  await exportSlide("Save for a slide");
  expect(await vscode.saveAs("petals.svg")).toBe("iris-slide.png");
  await expect.poll(() => existsSync(vscode.path("petals.svg"))).toBe(true);
  expect(vscode.read("petals.svg")).toContain(">Petals tell them apart<");
});

test("the export menu has switches for probabilities and the plain form", async () => {
  await vscode.openFile("iris.tree.json");
  await panel.button("Export").click();
  await vscode.pick("Plain form");
  await vscode.choices.filter({ hasText: /Python.*plain/ }).waitFor();
  await vscode.pick("Add probabilities and the leaf");
  await vscode.choices.filter({ hasText: /Python.*plain, with probabilities/ }).waitFor();
  await vscode.pick("Python");
  const code = panel.text(vscode.editor("iris_tree.py"));
  await expect.poll(code).toMatch(/Plain\sform.*def\sprobabilities/s);
});

test("a string in code opens its tree beside the code", async () => {
  await vscode.openFile("use.py");
  expect(await vscode.hover("use.py", "iris.tree")).toContain("predicts species · 3 leaves");
  await vscode.hoverWidget.getByText("Open the tree").click();
  await expect.poll(root).toMatch(/petal_length ≤ 2\.45/);
  expect(await vscode.editor("use.py").isVisible()).toBe(true);
});

test("an absent table, a changed table and a damaged file are each noticed", async () => {
  await vscode.openFile("iris.tree.json");
  await vscode.nodes.first().waitFor();
  rmSync(vscode.path("iris.csv"));
  await expect.poll(panel.text(panel.region("Given table"))).toContain("iris.csv, was not found");
  expect(await root()).toMatch(/≤ 2\.45/);
  await vscode.command("Compare Models");
  await vscode.notification(/needs the table/).waitFor();

  vscode.write("iris.csv", iris.replace("5.1,3.5,1.4", "5.1,3.5,2.8"));
  await expect.poll(messages).toContain("has changed since this tree was saved");
  expect(await root()).toMatch(/≤ 2\.45/);
  await panel.button("Retrain").click();
  await expect.poll(root).toMatch(/≤ 2\.9,/);

  vscode.write("iris.tree.json", vscode.read("iris.tree.json").replace('"version": 1', '"version": 99'));
  await expect.poll(messages).toContain("newer format (version 99)");
});

test("Compare Models opens the comparison, and starts it again after Cancel", async () => {
  await vscode.contextMenu(vscode.explorerItem("penguins.csv"), "Compare Models");
  await vscode.chooseTarget("species");
  await panel.part(".outcome").getByRole("button", { name: "Cancel" }).click();
  await panel.button("Compare again").waitFor();
  await vscode.command("Compare Models");
  await panel.button("Compare again").waitFor({ state: "detached" });
  await expect
    .poll(panel.text(vscode.panel.getByRole("tabpanel")), { timeout: 60_000 })
    .toMatch(/Random forest.*9\d(\.\d)?%/);
});
