// A notebook as it was saved, with no kernel: its outputs were made by the real `show_tree`.
import { mkdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { ensurePython } from "../../scripts/programs.mjs";
import { scikitLearnSnippet } from "../../src/export/scikit-learn";
import { output } from "../integration/export/runners";
import { MIME_TYPE, showModels } from "../support/python/save-tree";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode();
let shown: Record<string, Record<string, object>>;

beforeAll(() => {
  mkdirSync(vscode.path("study"));
  shown = showModels(ensurePython(), vscode.path("study")).printed;
});

function cellOf(source: string, data?: object) {
  const outputs = data ? [{ output_type: "display_data", metadata: {}, data }] : [];
  return { cell_type: "code", execution_count: null, metadata: {}, source: [source], outputs };
}

/** Opens a new notebook in the folder that the outputs were made in, and returns the page of its outputs. */
async function openNotebook(name: string, ...cells: object[]) {
  await vscode.reset();
  const metadata = { language_info: { name: "python" } };
  vscode.write(`study/${name}`, JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  await vscode.command("Refresh Explorer");
  const folder = vscode.explorerItem("study");
  if ((await folder.getAttribute("aria-expanded")) === "false") await folder.click();
  await vscode.openFile(name);
  return vscode.page.frameLocator(".notebookOverlay iframe.webview:visible").frameLocator("#active-frame");
}

const panel = () =>
  vscode.page.frameLocator('iframe.webview[src*="decision-tree"]:visible').frameLocator("#active-frame");
const changed = (data: Record<string, object>, fields: object) => ({ [MIME_TYPE]: { ...data[MIME_TYPE], ...fields } });

test("a stored pipeline is drawn, folds by mouse and keys, and opens in the panel", async () => {
  const page = await openNotebook("pipeline.ipynb", cellOf("show_tree(model)", shown.pipeline));
  const nodes = page.getByRole("treeitem");
  await expect.poll(() => nodes.first().textContent()).toContain("flipper_length_mm ≤ 206.5");
  expect(await nodes.allTextContents()).toContainEqual(expect.stringContaining("island is Dream"));
  const count = await nodes.count();
  await nodes.first().hover();
  await nodes.first().locator(".fold").click();
  await expect.poll(() => nodes.count()).toBe(1);
  await vscode.page.keyboard.press("ArrowRight");
  await expect.poll(() => nodes.count()).toBe(count);
  await vscode.page.keyboard.press("ArrowDown");
  await expect.poll(() => nodes.nth(1).getAttribute("aria-selected")).toBe("true");

  await page.getByRole("button", { name: "Open in panel" }).click();
  await vscode.tab("DecisionTreeClassifier.tree.json").waitFor();
  await expect.poll(() => panel().getByRole("treeitem").first().textContent()).toContain("344");
  expect(await vscode.unsavedTabs()).toEqual([]);
});

test.each([
  ["LightGBM", "12 trees", "Round 1, class 1"],
  ["XGBoost", "12 trees", "Round 1, class 1"],
  ["large forest", "30 trees", "Tree 2"],
])("%s steps through its trees and opens in the panel", async (name, size, second) => {
  const page = await openNotebook(`${name}.ipynb`, cellOf("show_tree(model)", shown[name]));
  await page.getByText(size).waitFor();
  await page.getByRole("button", { name: "Next tree" }).click();
  await page.getByRole("status").getByText(second).waitFor();
  await page.getByRole("button", { name: "Open in panel" }).click();
  await panel().getByRole("treeitem").first().waitFor();
});

test("without its file, a large model shows its stored top and does not open", async () => {
  const moved = changed(shown["large forest"], { path: "gone.tree.json" });
  const page = await openNotebook("shared.ipynb", cellOf("show_tree(model)", moved));
  await page.getByText("Only the top of the first trees is stored").waitFor();
  await page.getByRole("treeitem").first().waitFor();
  await page.getByRole("button", { name: "Open in panel" }).click();
  await vscode.notification("gone.tree.json is not here. Run the cell again.").waitFor();
});

test("an output's text stays text, damage is named, and no file outside the project is read unasked", async () => {
  vscode.write("../outside.tree.json", vscode.read("study/penguins.tree.json"));
  const page = await openNotebook(
    "odd.ipynb",
    cellOf("a", changed(shown.pipeline, { model: "AAAA" })),
    cellOf("b", changed(shown.file, { model: undefined, path: "../../outside.tree.json" })),
    cellOf("c", changed(shown.markup, { name: "<b>../../x" })),
  );
  await expect
    .poll(async () => (await page.getByRole("alert").allInnerTexts()).sort())
    .toEqual([
      "The model that this output stores is damaged. Run the cell again.",
      "penguins.tree.json is drawn only in the panel.",
    ]);
  await expect.poll(() => page.getByRole("treeitem").first().textContent()).toContain("<img src=x");
  expect(await page.locator(".inline-model img").count()).toBe(0);
});

test("a file's name in a cell has its hover, from the notebook's folder", async () => {
  await openNotebook("hover.ipynb", cellOf('show_tree("penguins.tree.json")'));
  const name = vscode.page.locator(".notebookOverlay .view-line", { hasText: "penguins.tree.json" });
  const hover = async () => {
    await vscode.page.mouse.move(0, 0);
    await name.getByText("penguins.tree.json").hover();
    return vscode.hoverWidget.innerText({ timeout: 3000 });
  };
  await expect.poll(hover).toMatch(/predicts species.*First split: flipper_length_mm ≤ 206\.5/s);
});

test("the module goes beside the code and is imported, and one that differs is replaced only if agreed", async () => {
  await vscode.reset();
  vscode.write("fit.py", "fit()\n");
  await vscode.openFile("fit.py");
  const add = () => vscode.command("Add save_tree.py to Save and Show Python's Tree Models");
  await add();
  await vscode.editor("fit.py").getByText("show_tree").waitFor();
  expect(vscode.read("save_tree.py")).toBe(scikitLearnSnippet);

  vscode.write("save_tree.py", "mine = 1\n");
  await add();
  await vscode.answer("Replace it?", "Cancel");
  expect(vscode.read("save_tree.py")).toBe("mine = 1\n");
  await add();
  await vscode.answer("Replace it?", "Replace");
  await expect.poll(() => vscode.read("save_tree.py")).toBe(scikitLearnSnippet);
  expect(await vscode.editor("fit.py").getByText("show_tree").count()).toBe(1);
});

test("inserted in a function, the code runs and takes none of its names", async () => {
  await vscode.reset();
  const code = `from sklearn.tree import DecisionTreeRegressor
np = os = "mine"
def main():
    print(np, os)
    save_tree(DecisionTreeRegressor().fit([[1], [2]], [3, 4]), "inserted.tree.json")
main()
`;
  vscode.write("inserted.py", code);
  await vscode.openFile("inserted.py");
  await vscode.goTo(5, 9);
  await vscode.command("Insert Function to Save a scikit-learn Tree");
  // It is folded, so its first line and the user's own are in view together.
  await vscode.editor("inserted.py").locator(".inline-folded").waitFor();
  await vscode.editor("inserted.py").getByText("inserted.tree.json").waitFor();
  await vscode.command("File: Save");
  await expect.poll(() => vscode.read("inserted.py")).toContain("def save_tree(");
  expect(output(ensurePython(), ["inserted.py"], { cwd: vscode.folder })).toBe("mine mine\n");
  expect(JSON.parse(vscode.read("inserted.tree.json")).nodes[0].split.threshold).toBe(1.5);
});
