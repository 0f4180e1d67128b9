// What version 0.1.0 left in the editor is still read.
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { windowAddress } from "../../scripts/code-server.mjs";
import { root } from "../../scripts/run.mjs";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode();
const panel = drive(vscode);
const rootLabel = async () => (await panel.labels())[0];
const runWith = (extensionDevelopmentPath: string) =>
  vscode.page.goto(windowAddress(inject("server").url, vscode.folder, { extensionDevelopmentPath }));

test("an open panel comes back with its edits and their Undo, and a table with its choices", async () => {
  await runWith(join(root, "test/support/first-release"));
  await vscode.panel.getByText("stored").waitFor({ timeout: 90_000 });
  // A window that is left by its address does not wait for its state to be written, which it does every five seconds.
  await vscode.page.waitForTimeout(6000);

  await runWith(root);
  await expect.poll(rootLabel, { timeout: 90_000 }).toMatch(/^sepal_width ≤ 3, split by hand/);
  await expect.poll(vscode.unsavedTabs).toEqual(["Tree: iris.csv"]);
  await panel.button(/^Undo$/).click();
  await expect.poll(rootLabel).toMatch(/^petal_length ≤ 2\.45/);

  await vscode.reset();
  await vscode.train("penguins.csv");
  expect(await rootLabel()).toMatch(/^(?!species).*Biscoe.*200 rows/);
  expect(vscode.consoleErrors).toEqual([]);
});
