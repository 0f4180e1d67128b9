// LightGBM's and XGBoost's own files in a real VS Code.
import { existsSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const stored = (name) => readFileSync(new URL(`../fixtures/boosters/${name}`, import.meta.url));

const vscode = useVsCode({
  files: {
    "penguins.csv": sampleTable("penguins"),
    "species.txt": stored("lightgbm.txt"),
    bare: stored("lightgbm.txt"),
    "species.json": stored("xgboost.json"),
    "species.ubj": stored("xgboost.ubj"),
    "fitted.pkl": Buffer.from("\x80\x04\x8c\x10lightgbm.sklearn", "latin1"),
    "notes.txt": "Nothing to draw.\n",
    "package.json": "{}\n",
    "use.py": 'path = "species.txt"\nlgb.Booster(model_file="bare")\njoblib.load("fitted.pkl")\n',
  },
});
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];
const OPEN = "Open LightGBM or XGBoost Model";

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

async function openFromHover() {
  await vscode.openFile("use.py");
  const hover = await vscode.hover("use.py", "species.txt");
  await vscode.hoverWidget.getByText("Open the model").click();
  await vscode.nodes.first().waitFor();
  return hover;
}

test("a LightGBM file opens beside the code from a hover on its name, is given a table, and explains a row", async () => {
  expect(await openFromHover()).toMatch(/^LightGBM gradient boosting that predicts one of 3 classes · 12 trees/);
  expect(await root()).toMatch(/bill_length_mm ≤ 42\.25\b.*gain 183\.6/);
  expect(await vscode.editor("use.py").isVisible()).toBe(true);
  // The hover may still lie over the button.
  await panel.button("Give It a Table").press("Enter");
  await vscode.pick("penguins.csv");
  await expect.poll(root).toContain("table: 344 rows · [152, 68, 124]");

  await vscode.openFile("penguins.csv");
  await vscode.goTo(200);
  const row = panel.region("Row at the cursor");
  await row.getByRole("button", { name: "Waterfall" }).click();
  const { output, steps, total } = panel.dtree("explain", "species.txt", vscode.path("penguins.csv"), "--line", "200");
  const told = await row.getByRole("img", { name: `Contributions to the ${output.name}.` }).getAttribute("aria-label");
  const figureOf = (name) => Number(new RegExp(`${name}: ([^;]+)`).exec(told)[1]);
  expect(output.name).toBe("raw score for Chinstrap");
  expect(figureOf(`${steps[0].column} = ${steps[0].value}`)).toBeCloseTo(steps[0].contribution, 2);
  expect(figureOf("this row")).toBeCloseTo(total, 2);
});

test("a model is summarised as one tree on a table that it asks for, and Save keeps a copy", async () => {
  await vscode.contextMenu(vscode.explorerItem("species.json"), OPEN);
  await panel.open("Ensemble");
  await panel.button("Summarise as One Tree").click();
  await vscode.pick("penguins.csv");
  await vscode.pick("Up to 6 leaves");
  await expect.poll(panel.text(panel.part(".notice"))).toMatch(/summarises species\.json.*model's class for \d/);
  expect(existsSync(vscode.path("species-summary.tree.json"))).toBe(false);
  await panel.button("Save tree").click();
  expect(await vscode.saveAs("species-summary.tree.json")).toBe("species-summary.tree.json");
  await expect.poll(() => existsSync(vscode.path("species-summary.tree.json"))).toBe(true);
  expect(JSON.parse(vscode.read("species-summary.tree.json")).target).toBe("predicted species");
});

test("a model with no ending has a hover, and a pickled one's says how to save it", async () => {
  await vscode.openFile("use.py");
  expect(await vscode.hover("use.py", "bare")).toContain("12 trees");
  expect(await vscode.hover("use.py", "fitted")).toMatch(/never loaded.*save_model/);
});

test("a right-click opens XGBoost's file, and says when a file is no model", async () => {
  await vscode.contextMenu(vscode.explorerItem("species.json"), OPEN);
  await expect.poll(root).toMatch(/bill_length_mm < 4/);
  await vscode.contextMenu(vscode.explorerItem("notes.txt"), OPEN);
  await vscode.tab("notes.txt").waitFor();
  await expect
    .poll(panel.text(panel.region("Messages")))
    .toMatch(/notes\.txt is not a saved tree or model\. .* LightGBM's or XGBoost's save_model/);

  await vscode.explorerItem("package.json").click({ button: "right" });
  await vscode.page.getByRole("menuitem", { name: "Rename" }).waitFor();
  expect(await vscode.page.getByRole("menuitem", { name: OPEN }).count()).toBe(0);
  await vscode.page.keyboard.press("Escape");
});

test("the palette lists the workspace's models, and one is still shown after a reload", async () => {
  await vscode.command(OPEN);
  await vscode.quickInput.getByText("species.txt").waitFor();
  const listed = (await vscode.choices.allInnerTexts()).map((text) => text.trim());
  expect(listed).toEqual(["species.json", "species.txt", "species.ubj", "Browse…"]);
  await vscode.pick("species.txt");
  await vscode.nodes.first().waitFor();
  await vscode.reload();
  await vscode.nodes.first().waitFor({ timeout: 90_000 });
});

test("saving writes a .tree.json, and never the library's file", async () => {
  await vscode.openFile("species.ubj");
  await vscode.nodes.first().click();
  await vscode.page.keyboard.press("ControlOrMeta+s");
  expect(await vscode.saveAs("species.tree.json")).toBe("species.tree.json");
  await expect.poll(() => existsSync(vscode.path("species.tree.json"))).toBe(true);
  expect(JSON.parse(vscode.read("species.tree.json")).origin.library).toBe("XGBoost");

  await vscode.command("File: Save As...");
  await vscode.saveAs("species.json", { replacing: true });
  await vscode.notification(/another library's model/).waitFor();
  expect(readFileSync(vscode.path("species.ubj"))).toEqual(stored("xgboost.ubj"));
  expect(readFileSync(vscode.path("species.json"))).toEqual(stored("xgboost.json"));
});
