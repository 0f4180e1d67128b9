// One VS Code with the extension on Node, and another with it in the page's worker.
import { copyFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { runIn, startWebServer, webHostOf } from "../support/web-host.mjs";
import { Workbench } from "../support/workbench.mjs";
import { report, seconds, table } from "./measure.mjs";

const SHAPES = ["numeric", "mixed"];
const TURNS = 3;

/** From the file to the scored default tree. Each time is a new window's first tree, so it includes starting the engine. */
async function timeFirstTree(server, shape) {
  const workbench = new Workbench();
  try {
    await workbench.open(server);
    copyFileSync(table(shape, 100_000), workbench.path("large.csv"));
    const host = await webHostOf(workbench);
    // The window is still loading its own extensions, on the same cores.
    await setTimeout(5000);
    const start = performance.now();
    const tree = await runIn(host, "train", { file: "large.csv", show: false, json: true });
    return { ms: performance.now() - start, tree };
  } finally {
    await workbench.close();
  }
}

async function withBothHosts(use) {
  const desktop = await startWebServer(undefined, false);
  const browser = await startWebServer(desktop.server.vsix);
  try {
    await use([desktop.server, browser.server]);
  } finally {
    await browser.stop();
    await desktop.stop();
  }
}

/** VS Code's own figure for loading and activating the extension, when a Python file opens. */
async function timeActivation(server) {
  const workbench = new Workbench();
  try {
    // The list of running extensions draws only the rows in view, slowest first.
    const viewport = { width: 1400, height: 1600 };
    await workbench.open(server, { files: { "unrelated.py": "print(1)\n" }, viewport });
    await setTimeout(5000);
    await workbench.openFile("unrelated.py");
    await setTimeout(2000);
    await workbench.command("Developer: Show Running Extensions");
    const row = workbench.page.locator(".runtime-extensions-editor .extension", { hasText: "Decision Tree Explorer" });
    return Number(/Activation: (\d+)ms/.exec(await row.innerText())[1]);
  } finally {
    await workbench.close();
  }
}

export function activation() {
  return withBothHosts(async ([onNode, inPage]) => {
    const [ms, fetchedMs] = [await timeActivation(onNode), await timeActivation(inPage)];
    report("activation on an unrelated file", `${ms} ms`, "25 ms", ms <= 25);
    report("the same in the browser, with fetching the bundle", `${fetchedMs} ms`);
  });
}

export function inBrowser() {
  return withBothHosts(async (servers) => {
    for (const shape of SHAPES) {
      const runs = [[], []];
      for (let turn = 0; turn < TURNS; turn++) {
        for (const [side, server] of servers.entries()) runs[side].push(await timeFirstTree(server, shape));
      }
      if (new Set(runs.flat().map(({ tree }) => tree)).size > 1) throw new Error(`The trees of ${shape} differ.`);
      const [onNode, inPage] = runs.map((side) => Math.min(...side.map(({ ms }) => ms)));
      const times = `${seconds(inPage)}, on Node ${seconds(onNode)}, ${(inPage / onNode).toFixed(1)}× its time`;
      report(`100,000 ${shape} rows in the browser, file to default tree`, times, "3×", inPage <= 3 * onNode);
    }
  });
}
