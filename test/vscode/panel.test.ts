// What the panel needs of a real editor: its state when hidden or reloaded, themes, the table's text and its rows.
import { afterEach, beforeEach, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode({
  files: { "quote.csv": "size,kind\n1,a\n2,b\n3,a\n" },
  // Or a table would reopen scrolled to where an earlier test left it.
  settings: { "workbench.editor.restoreViewState": false },
});
const { button, labels, look, node, part, region, setOptions, text, violations } = drive(vscode);
const summary = () => text(part(".summary"))();
const messages = () => text(region("Messages"))();
const press = (key) => vscode.page.keyboard.press(key);

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("keeps its zoom, folds and selection when the table is edited, the panel hidden or the window reloaded", async () => {
  vscode.write("edited.csv", vscode.read("iris.csv"));
  await vscode.train("edited.csv", "species");
  await setOptions({ Pruning: "None", "Maximum depth": 3 });
  await vscode.nodes.first().press("*");
  await node(/^petal_length ≤ 4.85/).hover();
  await node(/^petal_length ≤ 4.85/)
    .locator(".fold")
    .click();
  await node(/^petal_width ≤ 1.75/).click();
  await button("Zoom in").click();
  const before = await look();
  expect([before.folded.length, before.selected.length]).toEqual([1, 1]);

  await vscode.openFile("edited.csv");
  await vscode.goTo(2);
  await press("Control+Shift+K");
  await expect.poll(async () => (await labels())[0]).toContain("149 rows · [49, 50, 50]");
  expect(await look()).toEqual(before);
  await press("Control+s");

  await vscode.tab("Tree: edited.csv").click();
  await vscode.explorerItem("penguins.csv").dblclick();
  await vscode.page.locator("iframe.webview:visible").waitFor({ state: "detached" });
  await vscode.tab("Tree: edited.csv").click();
  await vscode.nodes.first().waitFor();
  expect(await look()).toEqual(before);

  await vscode.reload();
  await vscode.nodes.first().waitFor();
  await expect.poll(summary).toMatch(/^5 leaves, depth 3/);
  expect(await look()).toEqual(before);
});

test("follows each theme with nothing for axe to find, and stops moving when asked for reduced motion", async () => {
  await vscode.train("iris.csv", "species");
  const fills = new Set();
  for (const [theme, kind] of [
    ["dark", "dark"],
    ["high-contrast", "high-contrast"],
    ["high-contrast-light", "high-contrast-light"],
    ["light", "light"],
  ]) {
    await vscode.setTheme(theme);
    await part(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
    expect(await violations()).toEqual([]);
    fills.add(
      await part(".node > text")
        .first()
        .evaluate((title) => getComputedStyle(title).fill),
    );
  }
  expect(fills.size).toBe(4);

  const motion = () =>
    vscode.nodes.first().evaluate((node) => Number.parseFloat(getComputedStyle(node).transitionDuration));
  expect(await motion()).toBeGreaterThan(0);
  vscode.configure({ "workbench.reduceMotion": "on" });
  await expect.poll(motion).toBe(0);
});

test("an error names its line, and the panel recovers when that is mended", async () => {
  await vscode.train("quote.csv", "kind");
  await vscode.openFile("quote.csv");
  await vscode.goTo(3, 3);
  await vscode.page.keyboard.insertText('"');
  await expect.poll(messages).toMatch(/quot.*Go to line 3/);
  expect(await violations()).toEqual([]);
  await press("Control+z");
  await expect.poll(messages).not.toContain("Go to line 3");
});

test("a node's wrong predictions are highlighted in the editor, reached by their lines, and open as a CSV", async () => {
  await vscode.train("iris.csv", "species");
  await setOptions({ Pruning: "None", "Maximum depth": 2 });
  await node(/^Predicts versicolor/).click();
  await vscode.panel.getByRole("checkbox", { name: "Wrong predictions only" }).click();
  await button("Go to line 131").click();
  await expect.poll(() => vscode.page.locator("#status\\.editor\\.selection").innerText()).toContain("Ln 131,");
  await expect
    .poll(() => vscode.editor("iris.csv").locator('.view-overlays [class*="TextEditorDecorationType"]').count())
    .toBe(4);
  await button("Open as CSV").click();
  const source = vscode.read("iris.csv").split("\n");
  const opened = vscode.page.locator('.monaco-editor[data-uri^="untitled:"] .view-line');
  await expect
    .poll(async () => (await opened.allInnerTexts()).filter(Boolean))
    .toEqual([1, 108, 121, 131, 135, 136].map((line) => source[line - 1]));
});

const hiddenHeight = () =>
  vscode.hoverWidget.locator(".monaco-hover-content").evaluate(async (content) => {
    await content.querySelector("img").decode();
    return content.scrollHeight - content.clientHeight;
  });

test("a hover with missing rows needs no scrolling", async () => {
  await vscode.train("penguins.csv", "species");
  expect(await vscode.hover("penguins.csv", "bill_length_mm")).toContain("2 rows missing");
  await expect.poll(hiddenHeight).toBe(0);
});

test("a hover with a selected node needs no scrolling", async () => {
  await vscode.train("iris.csv", "species");
  await node(/^petal_width ≤ 1\.75/).click();
  await expect.poll(() => vscode.hover("iris.csv", "sepal_length")).toContain("Selected node");
  await expect.poll(hiddenHeight).toBe(0);
});

test("a page that asks to be loaded again comes back with its changes and its selection", async () => {
  await vscode.train("diabetes.csv");
  await setOptions({ Pruning: "None", "Maximum depth": 2 });
  await vscode.nodes.first().click();
  const before = await look();
  const frame = await vscode.panelFrame();
  await frame.evaluate('greeting.host.postMessage({ type: "action", action: { name: "reload" } })');
  await expect.poll(() => frame.isDetached()).toBe(true);
  await expect.poll(summary).toMatch(/^4 leaves, depth 2/);
  expect((await look()).selected).toEqual(before.selected);
  expect(before.selected).toEqual(["0"]);
});
