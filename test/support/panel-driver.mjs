// The panel's controls, by the names that a user sees or hears. `host` is a Workbench or a panel page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../scripts/run.mjs";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export function drive(host) {
  const panel = {
    button: (name) => host.panel.getByRole("button", { name }),
    region: (name) => host.panel.getByRole("region", { name, exact: true }),
    node: (name) => host.panel.getByRole("treeitem", { name }),
    slider: (name) => host.panel.getByRole("slider", { name, exact: true }),
    table: (name) => host.panel.getByRole("table", { name, exact: true }),
    part: (selector) => host.panel.locator(selector),
    /** For `expect.poll`: what is shown, with its white space collapsed. */
    text: (locator) => async () => (await locator.allInnerTexts()).join(" | ").replace(/\s+/g, " ").trim(),
    /** What each drawn node says to a screen reader. */
    labels: () =>
      host.nodes.evaluateAll((nodes) =>
        nodes.map((node) => (node.title ?? node.querySelector("title").textContent).replaceAll("\n", " ")),
      ),
    /** Until the tree on show is the one asked for, and nothing is moving. */
    async settled() {
      const frame = await host.panelFrame();
      await frame.waitForFunction(
        () => !document.querySelector('[aria-busy="true"]') && !document.getAnimations().length,
      );
    },
    /** The camera, the folds and the selection. */
    async look() {
      await panel.settled();
      const idsOf = (selector) => panel.part(selector).evaluateAll((nodes) => nodes.map((node) => node.dataset.node));
      const placeOf = (parts) =>
        parts.map((part) => [part.scrollTop, part.style.transform, part.getAttribute("transform")]);
      return {
        camera: await panel.part(".pan, .world, .tree-outline").evaluateAll(placeOf),
        folded: await idsOf('[role="treeitem"][aria-expanded="false"]'),
        selected: await idsOf('[role="treeitem"][aria-selected="true"]'),
      };
    },

    async choose(label, choice) {
      const dropdown = host.panel.getByRole("combobox", { name: label, exact: true });
      await dropdown.click();
      await dropdown.getByRole("option", { name: choice, exact: true }).click();
      await panel.settled();
    },
    async type(label, text) {
      const field = host.panel.getByRole("textbox", { name: label, exact: true });
      await field.fill(text);
      await field.press("Enter");
    },
    /** Sets options by their labels: a number is typed, and text is picked from the list. */
    async setOptions(options) {
      await panel.button("All options").click();
      for (const [label, values] of Object.entries(options)) {
        for (const value of [values].flat()) {
          await (typeof value === "number" ? panel.type(label, String(value)) : panel.choose(label, value));
        }
      }
      await panel.button("All options").click();
      await panel.settled();
    },
    /** What axe-core finds, of any impact. */
    async violations() {
      await panel.settled();
      const frame = await host.panelFrame();
      await frame.evaluate(`globalThis.axe || (() => {${axeSource}})()`);
      const { violations } = await frame.evaluate(() => globalThis.axe.run(document, { iframes: false }));
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    },

    async open(tab) {
      await host.panel.getByRole("tab", { name: tab, exact: true }).click();
      await panel.settled();
    },
    /** For `expect.poll`: the text of each cell in the body of a table, given by its name or as a locator. */
    cells: (which) => () =>
      (typeof which === "string" ? panel.table(which) : which)
        .locator("> tbody > tr:not(.opened)")
        .evaluateAll((rows) =>
          rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ").trim())),
        ),
    /** The command line's answer about a file of the workspace, to hold the panel's numbers to. */
    dtree(command, name, ...flags) {
      const args = [join(root, "dist/cli.js"), command, host.path(name), "--json", ...flags];
      return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" }));
    },
    /** No finding of axe-core, nothing wider than the panel, and no error in the console. */
    async expectSound() {
      assert.deepEqual(await panel.violations(), []);
      assert.deepEqual(await panel.part("#view").evaluate((view) => view.scrollWidth - view.clientWidth), 0);
      assert.deepEqual(host.consoleErrors, []);
    },
  };
  return panel;
}

export function percent(share) {
  return `${(share * 100).toFixed(1)}%`;
}
