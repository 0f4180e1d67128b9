// Times a tree of 30,001 nodes in a real VS Code: node test/bench/drawing.mjs
import { fileURLToPath } from "node:url";
import { median } from "d3-array";
import { startServer } from "../support/server.mjs";
import { Workbench } from "../support/workbench.mjs";
import { makeTree } from "./make-tree.mjs";

const OPENINGS = 5;
const FRAMES = 120;

/** Runs in the panel: from the tree's bytes reaching the page to the end of the frame that shows it. */
function watchFirstDraw() {
  let arrived;
  const poll = () => {
    if (!document.querySelector('[role="treeitem"]')) requestAnimationFrame(poll);
    else setTimeout(() => Object.assign(globalThis, { firstDrawMs: performance.now() - arrived }));
  };
  const note = ({ data }) => {
    if (arrived || data?.type !== "reply" || data.json.length < 1e6) return;
    arrived = performance.now();
    requestAnimationFrame(poll);
  };
  // VS Code writes the page into its frame late, which drops any listener. Then it hands the page its API.
  Object.defineProperty(globalThis, "acquireVsCodeApi", {
    configurable: true,
    set(value) {
      Object.defineProperty(globalThis, "acquireVsCodeApi", { value, writable: true });
      addEventListener("message", note);
    },
  });
}

/** Runs in the panel, while the mouse holds the drawing: moves it once a frame, and returns the frames' lengths. */
async function panEachFrame({ x, y, frames }) {
  const drawing = document.querySelector('[role="tree"]');
  const lengths = [];
  let before = await new Promise(requestAnimationFrame);
  for (let frame = 1; frame <= frames; frame++) {
    const to = { clientX: x + Math.min(frame, frames - frame) * 12, clientY: y + 40 * Math.sin(frame / 10) };
    drawing.dispatchEvent(new PointerEvent("pointermove", { ...to, buttons: 1, pointerId: 1, bubbles: true }));
    const now = await new Promise(requestAnimationFrame);
    lengths.push(now - before);
    before = now;
  }
  return lengths;
}

async function medianFrame(vscode) {
  const drawing = vscode.panel.getByRole("tree");
  const at = await drawing.evaluate((element) => ({ x: 200, y: element.getBoundingClientRect().top + 200 }));
  await drawing.hover({ position: { x: 200, y: 200 } });
  await vscode.page.mouse.down();
  const frame = await vscode.panelFrame();
  const lengths = await frame.evaluate(panEachFrame, { ...at, frames: FRAMES });
  await vscode.page.mouse.up();
  return median(lengths);
}

async function measure(vscode) {
  // Until the extension has started, a saved tree opens as text.
  await vscode.train("iris.csv");
  await vscode.page.addInitScript(watchFirstDraw);
  const [draws, openings] = [[], []];
  for (let run = 0; run < OPENINGS; run++) {
    await vscode.reset();
    const start = performance.now();
    await vscode.explorerItem("big.tree.json").dblclick();
    await vscode.nodes.first().waitFor();
    openings.push(performance.now() - start);
    const frame = await vscode.panelFrame();
    draws.push(await (await frame.waitForFunction(() => globalThis.firstDrawMs)).jsonValue());
  }
  const asDiagram = vscode.panel.getByRole("button", { name: "Show as a diagram" });
  if (await asDiagram.count()) await asDiagram.click();
  const unfold = await vscode.panel.getByRole("button", { name: "Unfold all" }).evaluate(async (button) => {
    const start = performance.now();
    button.click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  });
  const rows = [
    { name: "first drawn, from reaching the panel", ms: median(draws), targetMs: 300 },
    { name: "opened from its file, the panel's start included", ms: median(openings) },
    { name: "all unfolded", ms: unfold },
  ];
  const drawing = vscode.panel.getByRole("tree");
  for (const detail of ["silhouette", "brief", "full"]) {
    // Each level is timed at its farthest zoom, where it shows the most nodes.
    await drawing.hover({ position: { x: 400, y: 260 } });
    while ((await drawing.getAttribute("data-detail")) !== detail) await vscode.page.mouse.wheel(0, -100);
    rows.push({ name: `median frame while panning, ${detail}`, ms: await medianFrame(vscode), targetMs: 20 });
  }
  return rows;
}

/** Returns rows of `{ name, ms, targetMs? }`. Without a server from `startServer`, it starts its own. */
export async function benchDrawing(server) {
  const own = server ? undefined : await startServer();
  const vscode = new Workbench();
  try {
    await vscode.open(server ?? own.server, {
      files: { "big.tree.json": JSON.stringify(makeTree({ splits: 15_000 })) },
    });
    return await measure(vscode);
  } finally {
    await vscode.close();
    await own?.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, ms, targetMs } of await benchDrawing()) {
    const verdict = targetMs ? ` (target ${targetMs} ms: ${ms <= targetMs ? "met" : "MISSED"})` : "";
    console.log(`30,001 nodes, ${name}: ${ms.toFixed(1)} ms${verdict}`);
    if (ms > targetMs) process.exitCode = 1;
  }
}
