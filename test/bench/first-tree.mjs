// How soon a tree is on show after Enter, and after a changed option, in a real VS Code with the installed .vsix.
// `node test/bench/first-tree.mjs` runs it alone, and takes other tables as FILE:TARGET.
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { median } from "d3-array";
import { run } from "../../scripts/run.mjs";
import { startServer } from "../support/server.mjs";
import { Workbench } from "../support/workbench.mjs";

/** How long a person looks at the list of targets, or at a tree, before the next key. */
const LOOK_MS = 1000;
/** From typing a number, or reaching a choice, to Enter. */
const CONFIRM_MS = 300;
const TABLES = [
  { name: "7,000 customers", shape: "customers", rows: 7000 },
  { name: "3,000 houses", shape: "houses", rows: 3000 },
  { name: "1,000,000 rows", shape: "numeric", rows: 1_000_000, isLarge: true },
];

/** Runs in every frame. Notes when Enter was pressed, and the frames that first showed each stage after it. */
export function watch() {
  const stages = {
    page: '.app[aria-busy="true"], .app:not([data-seen])',
    top: '[role="treeitem"]',
    tree: '#view:not(.outdated) [role="treeitem"]',
    score: '[aria-busy="false"] #view:not(.outdated) [role="treeitem"]',
  };
  globalThis.times = {};
  const noteEnter = ({ key }) => {
    if (key !== "Enter") return;
    globalThis.times = { enter: Date.now() };
    document.querySelector(".app")?.setAttribute("data-seen", "");
  };
  const look = () => {
    const { times } = globalThis;
    for (const [stage, selector] of Object.entries(stages)) {
      if (stage in times) continue;
      // The stages come in order, so the tree from before the key is never taken for the new one.
      if (!document.querySelector(selector)) break;
      times[stage] = undefined;
      requestAnimationFrame(() => globalThis.setTimeout(() => Object.assign(times, { [stage]: Date.now() })));
    }
  };
  // A webview's page is written over an empty one, which drops what was watching that.
  let watched;
  setInterval(() => {
    if (!document.documentElement || watched === document.documentElement) return;
    watched = document.documentElement;
    addEventListener("keydown", noteEnter, true);
    new MutationObserver(look).observe(watched, {
      subtree: true,
      childList: true,
      attributeFilter: ["aria-busy", "class"],
    });
    look();
  }, 10);
}

/** `pressedIn` is the frame that had the key, if not the panel's. */
async function sinceEnter(workbench, pressedIn) {
  await workbench.nodes.first().waitFor();
  const frame = await workbench.panelFrame();
  await frame.waitForFunction(() => globalThis.times.score, undefined, { polling: 200 });
  const [enter, times] = [await (pressedIn ?? frame).evaluate("times.enter"), await frame.evaluate("times")];
  return Object.fromEntries(Object.entries(times).map(([stage, time]) => [stage, time - enter]));
}

/** Five depths, and then with no limit of depth each other criterion. No tree among them has been asked for before. */
async function timeChanges(workbench) {
  const { page, panel } = workbench;
  const enter = async () => {
    await setTimeout(CONFIRM_MS);
    await page.keyboard.press("Enter");
    const { tree } = await sinceEnter(workbench);
    await setTimeout(LOOK_MS);
    return tree;
  };
  await setTimeout(LOOK_MS);
  const depths = [];
  for (const depth of ["4", "6", "5", "8", "7", ""]) {
    await panel.getByRole("textbox", { name: "Maximum depth" }).fill(depth);
    depths.push(await enter());
  }
  const rows = [{ name: "the tree after a changed depth (median)", ms: median(depths.slice(0, -1)), targetMs: 200 }];
  const criteria = panel.getByRole("combobox", { name: "Criterion" });
  for (const name of (await criteria.locator("vscode-option").allTextContents()).slice(1)) {
    await criteria.click();
    await page.keyboard.press("ArrowDown");
    rows.push({ name: `the tree by ${name}`, ms: await enter(), targetMs: 200 });
  }
  return rows;
}

async function timeTable(workbench, { name, file, target, isLarge }) {
  const { page } = workbench;
  // A large table is left closed, so that VS Code's opening of its text is not timed.
  await (isLarge ? workbench.command("Refresh Explorer") : workbench.openFile(file));
  await workbench.contextMenu(workbench.explorerItem(file), "Train Decision Tree");
  await workbench.quickInput.getByPlaceholder(/column to predict/).fill(target);
  await setTimeout(LOOK_MS);
  await page.keyboard.press("Enter");
  const first = await sinceEnter(workbench, page);
  const rows = [
    { name: "the panel's empty page", ms: first.page },
    ...(isLarge ? [{ name: "the top of the tree", ms: first.top }] : []),
    { name: "the tree", ms: first.tree, targetMs: isLarge ? undefined : 500 },
    { name: "its score", ms: first.score },
  ];
  if (!isLarge) rows.push(...(await timeChanges(workbench)));
  await workbench.reset();
  return rows.map((row) => ({ ...row, name: `${name}, ${row.name}` }));
}

/** Rows of `{ name, ms, targetMs }`. The first table is also the window's first tree, with nothing warm. */
export async function benchFirstTree(tables = TABLES) {
  const { server, stop } = await startServer();
  const workbench = new Workbench();
  try {
    await workbench.open(server);
    workbench.page.setDefaultTimeout(180_000);
    await workbench.page.addInitScript(watch);
    await workbench.page.evaluate(watch);
    const files = tables.map(({ path, shape, rows }) => {
      const file = path ? basename(path) : `${shape}.csv`;
      if (path) copyFileSync(path, workbench.path(file));
      else run(process.execPath, ["test/bench/make-data.mjs", shape, String(rows), workbench.path(file)]);
      return file;
    });
    // The window is still loading its own extensions, on the same cores.
    await setTimeout(5000);
    const rows = [];
    for (const [at, table] of tables.entries()) {
      rows.push(...(await timeTable(workbench, { target: "y", ...table, file: files[at] })));
    }
    return rows;
  } finally {
    await workbench.close();
    await stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const given = process.argv.slice(2).map((argument) => {
    const [, path, target] = argument.match(/^(.*):(.*)$/);
    return { name: basename(path), path, target };
  });
  console.table(await benchFirstTree(given.length > 0 ? given : undefined));
}
