import { appendFileSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const iris = readFileSync("media/samples/iris.csv", "utf8");
const steps = (count: number, cut: number) =>
  Array.from({ length: count }, (_, at) => `${at % 100},${at % 100 < cut ? "low" : "high"}\n`).join("");
const markup = "[a](command:x) <b>$(zap)|*www.example.com*";

const vscode = useVsCode({
  files: {
    "empty.csv": "",
    "lone.csv": "size\n1\n2\n",
    "latin.csv": Buffer.from("größe,art\n1,süß\n2,süß\n8,sauer\n9,sauer\n", "latin1"),
    "latin-large.csv": Buffer.from(`größe,art\n${`1,${"süß".repeat(30)}\n9,sauer\n`.repeat(25_000)}`, "latin1"),
    "live.csv": "size,kind\n1,a\n2,a\n10,b\n",
    "100% (odd) #1.csv": `${markup},kind\n1,&lt;\n2,&lt;\n8,\`b\`\n`,
    "target.csv": iris,
    "typed.csv": iris,
    "large.csv": `size,kind,note\n${steps(20_000, 50).replaceAll("\n", `,${"x".repeat(110)}\n`)}`,
  },
});
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];
const litLines = (name: string) => vscode.editor(name).locator('.view-overlays [class*="TextEditorDecorationType"]');

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("the panel loads behind the list of targets, takes no key from it, and goes again on Escape", async () => {
  const hint = vscode.panel.getByText("Choose the column to predict");
  await vscode.contextMenu(vscode.explorerItem("typed.csv"), "Train Decision Tree");
  await hint.waitFor();
  await vscode.page.keyboard.press("Escape");
  await expect.poll(() => vscode.page.locator(".tab", { hasText: "Tree:" }).count()).toBe(0);

  await vscode.reset();
  await vscode.contextMenu(vscode.explorerItem("typed.csv"), "Train Decision Tree");
  const box = vscode.quickInput.getByPlaceholder(/column to predict/);
  await box.waitFor();
  await vscode.page.keyboard.type("petal_wi", { delay: 150 });
  await hint.waitFor();
  expect(await box.inputValue()).toBe("petal_wi");
  await vscode.page.keyboard.press("Enter");
  await expect.poll(root).toMatch(/^petal_length ≤ .*mean/);
  // The guess was no step.
  expect(await vscode.panel.getByRole("button", { name: "Undo" }).count()).toBe(0);
});

test("from the palette, one Enter gives the tree; hovers and highlights follow it; it survives a reload", async () => {
  await vscode.openFile("iris.csv");
  expect(await vscode.hover("iris.csv", "sepal_length")).toMatch(/≤ 5\.45 · gain 0\.228.*target species \(guessed\)/);
  await expect.poll(() => vscode.hoverWidget.locator("img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);

  await vscode.command("Train Decision Tree");
  const preselected = vscode.quickInput.locator(".monaco-list-row.focused");
  await expect.poll(panel.text(preselected)).toMatch(/^species ?category · 3 classes/);
  await vscode.page.keyboard.press("Enter");
  await expect.poll(root).toMatch(/petal_length ≤ 2\.45.*gini 0\.667.*gain 0\.333/);
  expect(await vscode.editor("iris.csv").isVisible()).toBe(true);

  await panel.choose("Criterion", "Entropy");
  await panel.node(/^petal_width ≤ 1\.75/).click();
  await expect
    .poll(() => vscode.hover("iris.csv", "sepal_length"))
    .toMatch(/Selected node: ≤ 6\.15 .*≤ 5\.55 · gain 0\.557/);
  expect(await litLines("iris.csv").count()).toBe(0);
  await panel.node(/^Predicts setosa/).click();
  await expect.poll(() => litLines("iris.csv").count()).toBeGreaterThan(20);

  await vscode.editor("iris.csv").getByText("4.9,3,1.4,0.2").click();
  await expect
    .poll(panel.text(panel.region("Row at the cursor")))
    .toMatch(/Line 3: predicts setosa.*petal_length 1\.4 ≤ 2\.45/);

  await vscode.reload();
  await vscode.nodes.first().waitFor({ timeout: 90_000 });
  await expect.poll(root).toMatch(/entropy 1\.585/);
  await expect.poll(() => litLines("iris.csv").count()).toBeGreaterThan(20);
});

test("the explorer's, the editor's and the tab's menus and the title bar's button all train", async () => {
  await vscode.contextMenu(vscode.explorerItem("penguins.csv"), "Train Decision Tree");
  await vscode.chooseTarget("species");
  await expect.poll(root).toMatch(/flipper_length_mm ≤ 206\.5/);

  await vscode.contextMenu(vscode.editor("penguins.csv"), "Train Decision Tree");
  await vscode.chooseTarget("body_mass_g");
  await expect.poll(root).toMatch(/mse/);

  await vscode.contextMenu(vscode.tab("penguins.csv"), "Train Decision Tree");
  await vscode.chooseTarget("island");
  await expect.poll(root).toMatch(/^species/);

  await vscode.tab("penguins.csv").click();
  await vscode.page.locator(".editor-actions").getByRole("button", { name: "Train Decision Tree" }).click();
  await vscode.chooseTarget("species");
  await expect.poll(root).toMatch(/flipper_length_mm ≤ 206\.5/);
  expect(await vscode.page.locator(".tabs-container .tab").count()).toBe(2);
});

test("with no table at hand it offers the workspace's, and the samples with their credit", async () => {
  await vscode.command("Train Decision Tree");
  await expect.poll(panel.text(vscode.choices)).toMatch(/diabetes\.csv.*iris.*R\. A\. Fisher/);
  await vscode.pick("penguins");
  await vscode.chooseTarget();
  await expect.poll(root).toMatch(/flipper_length_mm ≤ 206\.5/);
});

test("the hover's link changes the target, which is remembered", async () => {
  await vscode.openFile("target.csv");
  await vscode.hover("target.csv", "sepal_length");
  await vscode.hoverWidget.getByText("Change").click();
  await vscode.chooseTarget("petal_width");
  await expect.poll(() => vscode.hover("target.csv", "sepal_length")).toMatch(/mse .*target petal_width ·/);
  await vscode.hoverWidget.getByText("Train").click();
  await vscode.chooseTarget();
  await expect.poll(root).toMatch(/mse 0\.577/);
});

test("markup in names and labels stays text, and links carry an odd file name", async () => {
  const name = "100% (odd) #1.csv";
  await vscode.openFile(name);
  // A long name is shortened in its middle.
  expect(await vscode.hover(name, "8,")).toContain("[a](command:x) <b>$(zap)|*….example.com* ≤ 5");
  expect(await vscode.hoverWidget.innerText()).toMatch(/&lt;.*`b`/);
  expect(await vscode.hoverWidget.locator("a").allInnerTexts()).toEqual(["Change", "Train"]);
  await vscode.hoverWidget.getByText("Train").click();
  await expect.poll(panel.text(vscode.choices)).toContain(markup);
  await vscode.chooseTarget();
  await expect.poll(root).toContain(`${markup} ≤ 5`);
});

test("an edit retrains, in an untitled document too, and so does a change on disk", async () => {
  await vscode.train("live.csv");
  appendFileSync(vscode.path("live.csv"), "4,b\n");
  await expect.poll(root).toMatch(/size ≤ 3,/);
  await vscode.reset();

  await vscode.command("File: New Untitled Text File");
  await vscode.editor("Untitled-1").click();
  await vscode.page.keyboard.type("size;kind\n1;a\n9;b\n");
  await vscode.command("Train Decision Tree");
  await vscode.chooseTarget();
  await expect.poll(root).toMatch(/size ≤ 5,/);
  await vscode.editor("Untitled-1").click();
  await vscode.page.keyboard.type("7;a\n");
  await expect.poll(root).toMatch(/size ≤ 8,/);
  expect(await vscode.hover("Untitled-1", "size")).toContain("size ≤ 8");

  // The tree outlives its document, and does not follow the next one of that name.
  await vscode.command("View: Revert and Close Editor");
  await vscode.command("File: New Untitled Text File");
  await vscode.editor("Untitled-1").waitFor();
  await vscode.tab("Tree: Untitled-1").click();
  await panel.button("Export").click();
  await vscode.pick("Rules");
  await expect.poll(panel.text(vscode.editor("Untitled-1-rules.txt"))).toContain("size ≤ 8");
  await panel.choose("Criterion", "Entropy");
  await expect.poll(root).toMatch(/size ≤ 8,.*entropy/);
});

test("an edit to a large table marks the tree stale until asked", async () => {
  await vscode.train("large.csv", "kind");
  await vscode.editor("large.csv").getByText("size,kind").click();
  await vscode.page.keyboard.press("Home");
  await vscode.page.keyboard.type("shoe_");
  await vscode.panel.getByText("this tree is stale").waitFor();
  expect(await root()).toMatch(/^size ≤ 49\.5/);
  await panel.button("Retrain").click();
  await expect.poll(root).toMatch(/^shoe_size ≤ 49\.5/);
});

test("a file over 50 MB trains from a right-click and from the palette, and its columns are ranked in the panel", async () => {
  vscode.write(
    "huge.csv",
    `size,kind,note\n${steps(100, 30)
      .replaceAll("\n", `,${"x".repeat(500)}\n`)
      .repeat(1100)}`,
  );
  await vscode.command("Refresh Explorer");
  await vscode.contextMenu(vscode.explorerItem("huge.csv"), "Train Decision Tree");
  await vscode.chooseTarget("kind");
  await expect.poll(root).toMatch(/size ≤ 29\.5.*110,000/);
  await vscode.reset();
  await vscode.train("huge.csv", "kind");
  expect(await root()).toMatch(/size ≤ 29\.5/);
  await vscode.panel.getByRole("tab", { name: "Data" }).click();
  await expect
    .poll(panel.text(vscode.panel.getByRole("table", { name: "Best splits" })))
    .toContain("size ≤ 29.5 0.420");
});

test("predicting a table that has the target states the score by the model's metric first", async () => {
  await vscode.train("live.csv");
  await panel.setOptions({ Metric: "Log loss" });
  await panel.button("Predict another table").click();
  await vscode.pick("live.csv");
  await vscode.notification(/rows of live\.csv: log loss \S+, accuracy 100%\./).waitFor();
});

test("an empty file and a lone column get a message", async () => {
  await vscode.contextMenu(vscode.explorerItem("empty.csv"), "Train Decision Tree");
  await vscode.notification(/empty\.csv is empty/).waitFor();
  await vscode.contextMenu(vscode.explorerItem("lone.csv"), "Train Decision Tree");
  await expect.poll(panel.text(panel.region("Messages"))).toMatch(/one column/);
});

test("text that did not decode offers Reopen with Encoding, which is remembered after its tab is closed", async () => {
  await vscode.contextMenu(vscode.explorerItem("latin.csv"), "Train Decision Tree");
  await vscode.notification("did not decode").getByRole("button", { name: "Reopen with Encoding" }).click();
  await vscode.pick("Reopen with Encoding");
  await vscode.quickInput.getByPlaceholder(/Encoding to Reopen/).waitFor();
  await vscode.pick("Western (Windows 1252)");
  await vscode.chooseTarget();
  await expect
    .poll(panel.labels)
    .toEqual([/^größe ≤ 5/, /^Predicts süß/, /^Predicts sauer/].map((label) => expect.stringMatching(label)));
  await vscode.tab("latin.csv").click({ button: "middle" });
  await vscode.reload();
  await expect.poll(root, { timeout: 90_000 }).toMatch(/^größe ≤ 5/);
});

test("a large file that is not open has its own list of encodings", async () => {
  await vscode.contextMenu(vscode.explorerItem("latin-large.csv"), "Train Decision Tree");
  await vscode.notification("did not decode").getByRole("button", { name: "Reopen with Encoding" }).click();
  await vscode.pick("Western (Windows 1252)");
  await vscode.chooseTarget("art");
  await expect.poll(root).toMatch(/^größe ≤ 5/);
});

test("the walkthrough leads from a sample to an explained split", async () => {
  await vscode.command("Welcome: Open Walkthrough...");
  await vscode.quickInput.getByPlaceholder(/walkthrough/i).waitFor();
  await vscode.pick("Getting Started with Decision Trees");
  // If this profile has trained before, the first step is ticked, and the walkthrough opens on the next.
  await vscode.page.locator(".getting-started-step.expanded").waitFor();
  const trySample = vscode.page.getByRole("button", { name: "Try a Sample Table" });
  // While the page settles it may take the focus back, which closes a quick pick.
  const samplesStayOpen = async () => {
    if (await vscode.choices.first().isVisible()) return true;
    if (!(await trySample.isVisible())) await vscode.page.locator(".step-title", { hasText: "Train a tree" }).click();
    await trySample.click();
    return false;
  };
  await expect.poll(samplesStayOpen, { interval: 2000 }).toBe(true);
  await vscode.pick("iris");
  await vscode.chooseTarget();
  await vscode.editor("iris.csv").waitFor();
  await panel.node(/^petal_length ≤ 2\.45/).click();
  await vscode.tab("Welcome").click();
  const ticked = vscode.page.locator(".getting-started-step:has(.codicon.complete) .step-title");
  await expect
    .poll(() => ticked.allInnerTexts())
    .toEqual(expect.arrayContaining(["Train a tree", "Ask why a split was chosen"]));
});

test("a column's use is remembered for its file after the panel is closed, and forgotten with the column", async () => {
  vscode.write("kept.csv", iris);
  await vscode.train("kept.csv");
  await panel.setOptions({ Ignore: "petal_length" });
  await expect.poll(root).toMatch(/^petal_width ≤ 0\.8/);
  await vscode.reset();
  await vscode.train("kept.csv");
  expect(await root()).toMatch(/^petal_width ≤ 0\.8/);
  await vscode.reset();
  vscode.write("kept.csv", iris.replace("petal_length", "petal"));
  await vscode.train("kept.csv");
  await expect.poll(root).toMatch(/^petal ≤ 2\.45/);
});
