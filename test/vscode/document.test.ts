// A tree as a document: its unsaved mark, the question on closing, saving, reverting, Undo and hot exit.
import { chmodSync, existsSync, rmSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode();
const panel = drive(vscode);
const nodeCount = () => vscode.nodes.count();
const press = (key: string) => vscode.page.keyboard.press(key);
const savedDepth = (name: string) => JSON.parse(vscode.read(name)).options.maxDepth;
const depthField = () => vscode.panel.getByRole("textbox", { name: "Maximum depth", exact: true });

beforeEach(async () => {
  await vscode.reset();
  for (const name of ["iris.tree.json", "copy.tree.json", "kept.tree.json"]) rmSync(vscode.path(name), { force: true });
  panel.dtree("train", "iris.csv", "--max-depth", "2", "--out", vscode.path("kept.tree.json"));
});
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

async function openAndCut(name: string) {
  await vscode.openFile(name);
  await vscode.nodes.first().waitFor();
  await expect.poll(nodeCount).toBe(5);
  await panel.type("Maximum depth", "1");
  await expect.poll(nodeCount).toBe(3);
  await expect.poll(vscode.unsavedTabs).toEqual([name]);
}

async function pruneByHand() {
  await panel.node(/^petal_width ≤ 1\.75/).click();
  await panel.button("Prune this branch").click();
  await expect.poll(nodeCount).toBe(3);
}

test("a tree with nothing to lose closes with no question, and one edited by hand asks", async () => {
  await vscode.train("iris.csv");
  await panel.setOptions({ Ignore: "sepal_width" });
  await vscode.command("View: Close Editor");
  await vscode.tab("Tree: iris.csv").waitFor({ state: "detached" });

  await vscode.train("iris.csv");
  await pruneByHand();
  await expect.poll(vscode.unsavedTabs).toEqual(["Tree: iris.csv"]);
  await vscode.command("View: Close Editor");
  await vscode.answer(/save the changes/, "Cancel");
  expect(await nodeCount()).toBe(3);

  await vscode.command("View: Close Editor");
  await vscode.answer(/save the changes/, "Save");
  expect(await vscode.saveAs("iris.tree.json")).toBe("iris.tree.json");
  await expect.poll(() => existsSync(vscode.path("iris.tree.json"))).toBe(true);
  expect(JSON.parse(vscode.read("iris.tree.json"))).toMatchObject({
    source: { path: "iris.csv" },
    edits: [{ action: "prune" }],
  });
  await expect.poll(vscode.unsavedTabs).toEqual([]);
});

test("Ctrl+Z after an entered depth undoes it once, in the field and in the tree", async () => {
  await vscode.train("iris.csv");
  const grown = await nodeCount();
  await panel.type("Maximum depth", "2");
  await expect.poll(nodeCount).toBe(5);
  await panel.type("Maximum depth", "1");
  await expect.poll(nodeCount).toBe(3);
  await press("ControlOrMeta+z");
  await expect.poll(nodeCount).toBe(5);
  expect(await depthField().inputValue()).toBe("2");
  await press("ControlOrMeta+z");
  await expect.poll(nodeCount).toBe(grown);
  await expect.poll(vscode.unsavedTabs).toEqual([]);
  await press("ControlOrMeta+Shift+z");
  await expect.poll(nodeCount).toBe(5);
});

test("a saved tree is saved with no question, undone past the save, reverted, and saved with the rest", async () => {
  await openAndCut("kept.tree.json");
  await press("ControlOrMeta+s");
  await expect.poll(vscode.unsavedTabs).toEqual([]);
  expect(savedDepth("kept.tree.json")).toBe(1);

  await panel.button(/^Undo$/).click();
  await expect.poll(nodeCount).toBe(5);
  await expect.poll(vscode.unsavedTabs).toEqual(["kept.tree.json"]);
  await vscode.command("File: Revert File");
  await expect.poll(nodeCount).toBe(3);
  await expect.poll(vscode.unsavedTabs).toEqual([]);

  await panel.type("Maximum depth", "2");
  await expect.poll(vscode.unsavedTabs).toEqual(["kept.tree.json"]);
  await vscode.command("File: Save All Files");
  await expect.poll(() => savedDepth("kept.tree.json")).toBe(2);
  await expect.poll(vscode.unsavedTabs).toEqual([]);
});

test("Save As leaves the first file alone, and neither a table nor a read-only file is replaced", async () => {
  const [iris, kept] = [vscode.read("iris.csv"), vscode.read("kept.tree.json")];
  await openAndCut("kept.tree.json");
  await vscode.command("File: Save As...");
  await vscode.saveAs("iris.csv", { replacing: true });
  await vscode.notification(/would replace iris\.csv/).waitFor();
  chmodSync(vscode.path("kept.tree.json"), 0o444);
  await panel.button("Save tree").click();
  await vscode.notification(/read-only/).waitFor();
  expect([vscode.read("iris.csv"), await vscode.unsavedTabs()]).toEqual([iris, ["kept.tree.json"]]);

  await vscode.command("File: Save As...");
  await vscode.saveAs("copy.tree.json");
  await vscode.tab("copy.tree.json").waitFor();
  await expect.poll(nodeCount).toBe(3);
  expect([savedDepth("copy.tree.json"), vscode.read("kept.tree.json")]).toEqual([1, kept]);
  await expect.poll(vscode.unsavedTabs).toEqual([]);
});

test("unsaved changes come back after a hot exit, with or without a file, and can be undone", async () => {
  await vscode.train("iris.csv");
  const grown = await nodeCount();
  await pruneByHand();
  await vscode.explorerItem("kept.tree.json").dblclick();
  await expect.poll(nodeCount).toBe(5);
  await panel.type("Maximum depth", "1");
  await expect.poll(vscode.unsavedTabs).toEqual(["Tree: iris.csv", "kept.tree.json"]);

  await vscode.reload();
  await expect.poll(nodeCount, { timeout: 90_000 }).toBe(3);
  // Until it is shown, a tab has its document's name.
  await expect.poll(vscode.unsavedTabs).toEqual(["iris.tree.json", "kept.tree.json"]);
  expect([savedDepth("kept.tree.json"), existsSync(vscode.path("iris.tree.json"))]).toEqual([2, false]);
  await panel.button(/^Undo$/).click();
  await expect.poll(nodeCount).toBe(5);

  await vscode.tab("iris.tree.json").click();
  await expect.poll(nodeCount).toBe(3);
  await panel.button(/^Undo$/).click();
  await expect.poll(nodeCount).toBe(grown);
});

test("after a hot exit, a tree that has not been shown again still asks on closing, and is saved", async () => {
  await openAndCut("kept.tree.json");
  await vscode.openFile("iris.csv");
  await vscode.reload();
  await expect.poll(vscode.unsavedTabs).toEqual(["kept.tree.json"]);
  await vscode.tab("kept.tree.json").click({ button: "middle" });
  await expect.poll(nodeCount, { timeout: 90_000 }).toBe(3);
  await vscode.answer(/save the changes/, "Save");
  await expect.poll(() => savedDepth("kept.tree.json")).toBe(1);
  await expect.poll(vscode.unsavedTabs).toEqual([]);
});
