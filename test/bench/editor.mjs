// How the editor feels on 100,000 rows of 20 numbers, in a real VS Code with the installed .vsix and default options.
// `node test/bench/editor.mjs` runs it alone.
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { median } from "d3-array";
import { root, run } from "../../scripts/run.mjs";
import { startServer } from "../support/server.mjs";
import { Workbench } from "../support/workbench.mjs";

const PATIENCE_MS = 180_000;

async function probe(workbench, command, file) {
  await workbench.command(command);
  for (const deadline = Date.now() + PATIENCE_MS; !existsSync(workbench.path(file)); await setTimeout(100)) {
    if (Date.now() > deadline)
      throw new Error(`"${command}" failed: see ${await workbench.screenshot("failed-bench")}`);
  }
  return JSON.parse(workbench.read(file));
}

/** From the Enter key to the frame that shows the new tree. */
async function timeRedraw(workbench, depth) {
  const frame = await workbench.panelFrame();
  const field = workbench.panel.getByRole("textbox", { name: "Maximum depth" }).last();
  await field.fill(String(depth));
  await frame.evaluate(() => {
    window.redrawn = new Promise((resolve) => {
      let start;
      addEventListener("keydown", ({ timeStamp }) => (start = timeStamp), { once: true, capture: true });
      const view = document.querySelector("#view");
      const observer = new MutationObserver(() => {
        if (view.classList.contains("outdated")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(view, { attributeFilter: ["class"] });
    });
  });
  await field.press("Enter");
  return frame.evaluate(() => window.redrawn);
}

/** Starts a forest, cancels it in mid-flight, and returns the time of the click. */
async function cancelForest(workbench) {
  const { panel } = workbench;
  await panel.getByRole("button", { name: "All options" }).click();
  await panel.getByRole("combobox", { name: "Ensemble" }).click();
  await panel.getByRole("option", { name: "Random forest" }).click();
  await setTimeout(1000);
  const frame = await workbench.panelFrame();
  await frame.evaluate(() => addEventListener("click", () => (window.clickedAt = Date.now()), { capture: true }));
  await panel.getByRole("button", { name: "Cancel" }).click();
  await panel.getByText("Training was cancelled.").waitFor();
  await setTimeout(2000);
  return frame.evaluate(() => window.clickedAt);
}

/** The first moment from which the host uses under a tenth of a core for 200 ms. */
function idleFrom(ticks, since) {
  const isIdle = ([time, used]) => (ticks.find(([later]) => later >= time + 200)?.[1] ?? Infinity) - used < 20;
  return ticks.find((tick) => tick[0] >= since && isIdle(tick))?.[0] ?? Infinity;
}

/** Rows of `{ name, ms, targetMs }`. */
export async function benchEditor() {
  const { server, stop } = await startServer({ companions: [join(root, "test/bench/probe")] });
  const workbench = new Workbench();
  try {
    await workbench.open(server);
    workbench.page.setDefaultTimeout(PATIENCE_MS);
    run(process.execPath, ["test/bench/make-data.mjs", "numeric", "100000", workbench.path("large.csv")]);
    copyFileSync(workbench.path("large.csv"), workbench.path("unseen.csv"));
    const cold = await probe(workbench, "Probe Cold Hover", "cold.json");
    await workbench.openFile("large.csv");
    await workbench.editor("large.csv").getByText("x0,x1").waitFor();
    // The window is still loading its own extensions, on the same two cores.
    await setTimeout(5000);
    const { hovers, commands, trips } = await probe(workbench, "Probe Hovers", "hovers.json");
    const [first, ...later] = hovers;

    await workbench.train("large.csv");
    const redraws = [];
    for (const depth of [8, 6, 10, 4, 7]) redraws.push(await timeRedraw(workbench, depth));
    const clickedAt = await cancelForest(workbench);
    const ticks = await probe(workbench, "Probe Report", "ticks.json");
    const longestGap = ticks.reduce((most, [time], at) => Math.max(most, time - (ticks[at - 1]?.[0] ?? time)), 0);
    return [
      { name: "first hover, 5 s after opening", ms: first, targetMs: 1000 },
      { name: "first hover, with nothing read", ms: cold, targetMs: 1000 },
      { name: "later hovers, each on another column (median)", ms: median(later), targetMs: 20 },
      { name: "the whole hover command, with its second trip (median)", ms: median(commands.slice(1)) },
      { name: "the same command on plain text, with no hover (median)", ms: median(trips) },
      { name: "redraw after a changed depth (median)", ms: median(redraws), targetMs: 300 },
      { name: "longest block of the extension host", ms: longestGap, targetMs: 50 },
      { name: "Cancel, until the workers are idle", ms: idleFrom(ticks, clickedAt) - clickedAt, targetMs: 200 },
    ].map((row) => ({ ...row, ms: Math.round(row.ms) }));
  } finally {
    await workbench.close();
    await stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await benchEditor());
