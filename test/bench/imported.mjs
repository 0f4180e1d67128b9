// How soon another library's model of 1,000 trees is drawn, in a real VS Code with the installed .vsix.
// `node test/bench/imported.mjs` runs it alone, and takes other models' files.
import { copyFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { extent, median } from "d3-array";
import { build, pack } from "../../scripts/package.mjs";
import { ensurePython } from "../../scripts/programs.mjs";
import { startServer } from "../support/server.mjs";
import { Workbench } from "../support/workbench.mjs";
import { watch } from "./first-tree.mjs";
import { folder, here, measure, table } from "./measure.mjs";

const WINDOWS = 7;
const UNWATCHED_MS = 1500;

function fittedModels() {
  const models = join(folder, "imported");
  const paths = ["lightgbm.txt", "xgboost.json", "xgboost.ubj"].map((name) => join(models, name));
  if (paths.every(existsSync)) return paths;
  mkdirSync(models, { recursive: true });
  measure(ensurePython(), [here("fit-large.py"), table("mixed", 20_000), models]);
  return paths;
}

/** From the click on the explorer's menu to the frame that shows the first tree. */
async function timeModel(workbench, path) {
  const [name, { page }] = [basename(path), workbench];
  await workbench.contextMenu(workbench.explorerItem(name), "Open LightGBM or XGBoost Model");
  // The page notes its own times. Looking for the tree would load Playwright's script into each frame meanwhile.
  await setTimeout(UNWATCHED_MS);
  await workbench.nodes.first().waitFor();
  const frame = await workbench.panelFrame();
  await frame.waitForFunction(() => globalThis.times.tree, undefined, { polling: 200 });
  const [clicked, times] = [await page.evaluate("clickedAt"), await frame.evaluate("times")];
  await workbench.reset();
  const title = `${name} (${(statSync(path).size / 1e6).toFixed(1)} MB)`;
  return { name: title, ms: times.tree - clicked, targetMs: 1000 };
}

/** The first model also starts the extension. That takes a new server too: its later windows activate us as they open. */
async function timeInNewWindow(vsix, paths) {
  const { server, stop } = await startServer({ vsix });
  const workbench = new Workbench();
  try {
    await workbench.open(server);
    const { page } = workbench;
    page.setDefaultTimeout(180_000);
    await page.addInitScript(watch);
    await page.evaluate(() => {
      addEventListener("mouseup", () => Object.assign(globalThis, { clickedAt: Date.now() }), true);
    });
    for (const path of paths) copyFileSync(path, workbench.path(basename(path)));
    await workbench.command("Refresh Explorer");
    // The window is still loading its own extensions, on the same cores.
    await setTimeout(5000);
    const rows = [];
    for (const path of paths) rows.push(await timeModel(workbench, path));
    return rows;
  } finally {
    await workbench.close();
    await stop();
  }
}

/** Rows of `{ name, ms, targetMs }`, each the median of the windows, with their range in its name. */
export async function benchImported(paths = fittedModels()) {
  const vsix = join(folder, "extension.vsix");
  mkdirSync(folder, { recursive: true });
  build();
  pack(vsix);
  const windows = [];
  while (windows.length < WINDOWS) windows.push(await timeInNewWindow(vsix, paths));
  return windows[0].map((row, at) => {
    const times = windows.map((rows) => rows[at].ms);
    return { ...row, name: `${row.name} (${extent(times).join(" to ")} ms)`, ms: median(times) };
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.table(await benchImported(process.argv.length > 2 ? process.argv.slice(2) : undefined));
}
