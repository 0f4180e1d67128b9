// The panel's start: its first tree comes before half of its code, and before it has asked for it.
import { expect, test } from "vitest";
import { stored } from "../support/boosters";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage({ "lightgbm.txt": stored("lightgbm.txt") });
const { button, part, region, settled, text } = drive(host);

/** Holds back a script until the function returned is called. */
async function hold(script) {
  let release: (value?: unknown) => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await host.page.route(`**/${script}`, (route) => released.then(() => route.fallback()), { times: 1 });
  return release;
}

const boxesOf = (selector) =>
  part(selector).evaluateAll((parts) => parts.map((one) => one.getBoundingClientRect().toJSON()));

test.each([
  ["a table's tree", () => host.train("penguins.csv", "species", { awaitsTree: false })],
  ["a model with no table", () => host.open("lightgbm.txt", null, { awaitsTree: false })],
])("%s is drawn before the deferred components, which then move nothing", async (_, open) => {
  const release = await hold("webview-components.js");
  await open();
  await host.nodes.first().waitFor();
  await host.page.evaluate(() => document.fonts.ready);
  const parts = '.canvas, .field, [role="treeitem"]';
  const before = await boxesOf(parts);
  release();
  await settled();
  expect(await boxesOf(parts)).toEqual(before);
});

test("controls that load late take the theme, and a tab that was chosen meanwhile fills", async () => {
  const release = await hold("webview-components.js");
  await host.train("penguins.csv", "species", { awaitsTree: false, theme: "light" });
  await host.nodes.first().waitFor();
  await host.panel.getByRole("tab", { name: "Scores" }).click();
  release();
  await region("Confusion matrix").waitFor();
  const [ours, theirs] = await host.panel.getByRole("combobox", { name: "Target" }).evaluate((dropdown) => {
    const style = getComputedStyle(dropdown);
    return ["--dropdown-background", "--vscode-dropdown-background"].map((name) => style.getPropertyValue(name));
  });
  expect([ours, ours]).toEqual([theirs, expect.stringMatching(/^#f/)]);
});

test("a page that had its drawer open comes back all at once", async () => {
  await host.train("penguins.csv", "species");
  await host.nodes.first().click();
  await region("Selected node").waitFor();
  const release = await hold("webview-components.js");
  host.showing = { recipe: host.showing.recipe };
  await host.reload();
  await expect.poll(() => host.showing.node).toBe(0);
  expect(await host.nodes.count()).toBe(0);
  release();
  await region("Selected node").waitFor();
});

test.each([
  ["a new page", () => host.train("iris.csv", "species", { awaitsTree: false })],
  ["a restored page", () => host.reload()],
])("%s whose deferred script fails says so, and offers to load again", async (_, open) => {
  await host.train("iris.csv", "species");
  await host.nodes.first().click();
  await host.page.route("**/webview-components.js", (route) => route.abort(), { times: 1 });
  await open();
  await expect.poll(text(host.panel.getByRole("alert"))).toMatch(/^This panel did not finish loading/);
  await button("Load it again").click();
  await expect.poll(() => host.actions).toEqual([{ name: "reload" }]);
  expect(host.consoleErrors.splice(0).join()).toContain("webview-components.js");
});

test("the first tree is trained while the script loads, and is not asked for again", async () => {
  const release = await hold("webview.js");
  const opened = host.train("iris.csv", "species");
  await expect.poll(() => host.queries[0]?.options).toEqual({ target: "species" });
  await expect.poll(() => host.page.evaluate("globalThis.greeting?.heard.at(-1)?.type").catch(() => {})).toBe("reply");
  release();
  await opened;
  expect(await button("Export").isEnabled()).toBe(true);
  expect(host.queries.filter(({ method }) => method === "train")).toHaveLength(1);
});
