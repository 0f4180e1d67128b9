// The panel's controls, by the names that a user sees or hears.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export function drive(vscode) {
  const panel = {
    button: (name) => vscode.panel.getByRole("button", { name }),
    region: (name) => vscode.panel.getByRole("region", { name, exact: true }),
    node: (name) => vscode.panel.getByRole("treeitem", { name }),
    slider: (name) => vscode.panel.getByRole("slider", { name, exact: true }),
    part: (selector) => vscode.panel.locator(selector),
    /** For `expect.poll`: what is shown, with its white space collapsed. */
    text: (locator) => async () => (await locator.allInnerTexts()).join(" | ").replace(/\s+/g, " ").trim(),
    /** What each drawn node says to a screen reader. */
    labels: () =>
      vscode.nodes.evaluateAll((nodes) =>
        nodes.map((node) => node.querySelector("title").textContent.replaceAll("\n", " ")),
      ),
    /** Until the tree on show is the one asked for, and nothing is moving. */
    async settled() {
      const frame = await vscode.panelFrame();
      await frame.waitForFunction(
        () => !document.querySelector('[aria-busy="true"]') && !document.getAnimations().length,
      );
    },
    async choose(label, choice) {
      const dropdown = vscode.panel.getByRole("combobox", { name: label, exact: true });
      await dropdown.click();
      await dropdown.getByRole("option", { name: choice, exact: true }).click();
      await panel.settled();
    },
    async type(label, text) {
      const field = vscode.panel.getByRole("textbox", { name: label, exact: true });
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
      const frame = await vscode.panelFrame();
      await frame.evaluate(`globalThis.axe || (() => {${axeSource}})()`);
      const { violations } = await frame.evaluate(() => globalThis.axe.run(document, { iframes: false }));
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    },
  };
  return panel;
}
