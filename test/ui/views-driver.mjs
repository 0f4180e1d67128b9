// What the tests of the views beside the tree share.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { root } from "../../scripts/run.mjs";
import { drive } from "./panel-driver.mjs";

export function driveViews(vscode) {
  const panel = drive(vscode);
  const table = (name) => vscode.panel.getByRole("table", { name, exact: true });
  return {
    ...panel,
    table,
    /** Trains in a window with nothing else open. */
    async start(name, target) {
      await vscode.reset();
      await vscode.train(name, target);
    },
    async open(tab) {
      await vscode.panel.getByRole("tab", { name: tab, exact: true }).click();
      await panel.settled();
    },
    /** For `expect.poll`: the text of each cell in the body of a table, given by its name or as a locator. */
    cells: (which) => () =>
      (typeof which === "string" ? table(which) : which)
        .locator("> tbody > tr:not(.opened)")
        .evaluateAll((rows) =>
          rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ").trim())),
        ),
    /** The command line's answer about a file of the workspace, to hold the panel's numbers to. */
    dtree(command, name, ...flags) {
      const args = [join(root, "dist/cli.js"), command, vscode.path(name), "--json", ...flags];
      return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" }));
    },
    /** No finding of axe-core, nothing wider than the panel, and no error in the console. */
    async expectSound() {
      expect(await panel.violations()).toEqual([]);
      expect(await panel.part("#view").evaluate((view) => view.scrollWidth - view.clientWidth)).toBe(0);
      expect(vscode.consoleErrors).toEqual([]);
    },
  };
}

export function percent(share) {
  return `${(share * 100).toFixed(1)}%`;
}
