// A tree follows its table, and its own file, wherever they go.
import { existsSync, renameSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const iris = sampleTable("iris");
const vscode = useVsCode({ files: { "first.csv": iris, "source.csv": iris, "base.csv": iris } });
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];
const nodeCount = () => vscode.nodes.count();
const messages = () => panel.text(panel.region("Messages"))();
const saved = (name: string) => JSON.parse(vscode.read(name));

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("a table keeps its tree, edits and choices when it is renamed, its folder is, or another program moves it", async () => {
  await vscode.train("first.csv");
  await panel.setOptions({ Ignore: "petal_length" });
  await panel.node(/^petal_width ≤ 1\.75/).click();
  await panel.button("Prune this branch").click();
  await expect.poll(nodeCount).toBe(3);

  await vscode.rename("first.csv", "raw/second.csv");
  await vscode.tab("Tree: second.csv").waitFor();
  await vscode.rename("raw", "data");
  vscode.write("data/second.csv", iris.replace(/5\.1,.*\n/, ""));
  await expect.poll(root).toMatch(/^petal_width ≤ 0\.8.*149 rows/);
  renameSync(vscode.path("data/second.csv"), vscode.path("data/third.csv"));
  await vscode.tab("Tree: third.csv").waitFor();
  await panel.settled();
  expect([await nodeCount(), await messages()]).toEqual([3, ""]);

  await panel.button("Save tree").click();
  expect(await vscode.saveAs("data/third.tree.json")).toBe("data/third.tree.json");
  await vscode.tab("Tree: third.csv").waitFor({ state: "detached" });
  expect(saved("data/third.tree.json")).toMatchObject({ source: { path: "third.csv" }, edits: [{ action: "prune" }] });

  await vscode.reset();
  await vscode.rename("third.csv", "fourth.csv");
  await vscode.train("fourth.csv");
  expect(await root()).toMatch(/^petal_width ≤ 0\.8/);
});

test("a saved tree finds its renamed table, and records the new place when it is saved", async () => {
  panel.dtree("train", "source.csv", "--max-depth", "2", "--out", vscode.path("source.tree.json"));
  await vscode.openFile("source.tree.json");
  await expect.poll(nodeCount).toBe(5);
  await vscode.rename("source.csv", "flowers.csv");
  await expect.poll(messages).toContain("Its table has moved to flowers.csv.");
  await vscode.screenshot("table-moved");
  await panel.button("Save the new place").click();
  await expect.poll(() => saved("source.tree.json").source.path).toBe("flowers.csv");
  await expect.poll(messages).toBe("");
});

test("a saved tree that is moved keeps its unsaved changes and its table", async () => {
  panel.dtree("train", "base.csv", "--max-depth", "2", "--out", vscode.path("base.tree.json"));
  await vscode.openFile("base.tree.json");
  await panel.type("Maximum depth", "1");
  await expect.poll(vscode.unsavedTabs).toEqual(["base.tree.json"]);
  await vscode.rename("base.tree.json", "models/stump.tree.json");
  await expect.poll(vscode.unsavedTabs).toEqual(["stump.tree.json"]);
  await expect.poll(nodeCount).toBe(3);
  await panel.button("Save tree").click();
  await expect.poll(() => saved("models/stump.tree.json").options.maxDepth).toBe(1);
  expect(saved("models/stump.tree.json").source.path).toBe("../base.csv");
  expect(existsSync(vscode.path("base.tree.json"))).toBe(false);
});

test("an untitled table's tree follows it into the file that it is saved as", async () => {
  await vscode.command("File: New Untitled Text File");
  await vscode.editor("Untitled-1").click();
  await vscode.page.keyboard.type("size;kind\n1;a\n9;b\n");
  await vscode.command("Train Decision Tree");
  await vscode.chooseTarget();
  await expect.poll(root).toMatch(/size ≤ 5,/);
  await vscode.editor("Untitled-1").click();
  await vscode.page.keyboard.press("ControlOrMeta+s");
  await vscode.saveAs("typed.csv");
  await vscode.tab("Tree: typed.csv").waitFor();
  await vscode.editor("typed.csv").click();
  await vscode.page.keyboard.type("7;a\n");
  await expect.poll(root).toMatch(/size ≤ 8,/);
});
