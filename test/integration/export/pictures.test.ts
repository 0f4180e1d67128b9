// Pictures and the report, opened by Graphviz, Mermaid and Chromium.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chromiumFlags, ensureChromium, ensureGraphviz } from "../../../scripts/programs.mjs";
import { root } from "../../../scripts/run.mjs";
import { svgToPng } from "../../../src/cli/png";
import { exportModel } from "../../../src/export/index";
import { engine, sampleTable, subjectOf } from "../../support/engine";
import { seededRandom } from "../../support/export-cases";
import { bush, chain, modelOf, oddTexts, randomModel } from "../../support/random-models";
import { output, temporaryFolder } from "./runners";

/** Every odd text is a level on an edge and the class of a leaf. */
const odd = modelOf({
  target: '</title><img src="x.png"> %%{init: {}}%%',
  classes: oddTexts,
  columns: [{ name: "<i>\\N</i>", type: "category" }],
  nodes: [
    {
      rows: oddTexts.length,
      impurity: 1,
      counts: oddTexts.map(() => 1),
      split: { column: "<i>\\N</i>", categories: oddTexts.map((level) => [level]), multiway: true, gain: 1 },
      children: oddTexts.map((_, at) => at + 1),
    },
    ...oddTexts.map((text) => ({ rows: 1, impurity: 0, counts: oddTexts.map((label) => +(label === text)) })),
  ],
});
const spaced = (text) => text.replace(/\s+/g, " ").trim();
const shownTexts = oddTexts.map(spaced);

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: ensureChromium(), args: chromiumFlags });
}, 120_000);
afterAll(() => browser?.close());

/** Opens a file, and records what it asks for and complains of. */
async function open(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  const page = await browser.newPage({ offline: true });
  onTestFinished(() => page.close());
  const events = [];
  const url = pathToFileURL(path).href;
  page.on("request", (request) => request.url() !== url && events.push(request.url()));
  for (const event of ["console", "pageerror", "dialog"])
    page.on(event, (detail) => events.push(`${event}: ${detail.text?.()}`));
  await page.goto(url);
  return { page, events };
}

test("Graphviz draws every name as it is", () => {
  const input = exportModel(odd, { format: "dot" }).text;
  const { objects, edges } = JSON.parse(output(ensureGraphviz(), ["-Tjson"], { input }));
  const firstLine = ({ _ldraw_ }) => spaced(_ldraw_.find(({ op }) => op === "T").text);
  expect(objects.map(firstLine)).toEqual(["<i>\\N</i>", ...shownTexts]);
  expect(edges.map(firstLine)).toEqual(shownTexts);
});

test("a picture of an ensemble shows the member asked for", () => {
  const { model } = randomModel(seededRandom(), "boosting", 3, false);
  const input = exportModel(model, { format: "dot", member: 4 }).text;
  const { label, objects } = JSON.parse(output(ensureGraphviz(), ["-Tjson"], { input }));
  expect(label).toMatch(/Round 2, .* \(one of 6 trees\)$/);
  expect(objects).toHaveLength(model.ensemble.trees[4].nodes.length);
});

test.each(["svg", "dot", "mermaid", "html"])("%s calls the means of boosted trees alone residuals", (format) => {
  const textOf = (method) => exportModel(randomModel(seededRandom(), method, 0, false).model, { format }).text;
  expect(textOf("boosting")).toContain("mean residual");
  expect(textOf("forest")).toMatch(/mean -?\d/);
});

test("Mermaid draws every name as it is, and accepts a tree past its limits", async () => {
  const { page } = await open("mermaid.html", "<!doctype html><meta charset=utf-8><main></main>");
  await page.addScriptTag({ path: join(root, "node_modules/mermaid/dist/mermaid.min.js") });
  await page.evaluate(
    async (text) => {
      document.querySelector("main").innerHTML = (await mermaid.render("tree", text)).svg;
    },
    exportModel(odd, { format: "mermaid" }).text,
  );
  // Mermaid breaks lines where it likes. A box's figures start with its rate.
  const squeezed = (texts) => texts.map((text) => text.replace(/\s|(?:100|3\.4)%.*/gs, "")).sort();
  expect(squeezed(await page.locator(".node").allTextContents())).toEqual(squeezed(["<i>\\N</i>", ...oddTexts]));
  expect(squeezed(await page.locator(".edgeLabel").allTextContents())).toEqual(squeezed(oddTexts));

  for (const model of [bush(10), chain(2000, () => 0)]) {
    const { text } = exportModel(model, { format: "mermaid" });
    expect(await page.evaluate((chart) => mermaid.parse(chart), text)).toBeTruthy();
    expect(text.length).toBeLessThanOrEqual(50_000);
    expect(text).toMatch(/… [\d,]+ nodes below/);
  }
});

test("the SVG opens as a picture with every name as text", async () => {
  const { page, events } = await open("tree.svg", exportModel(odd, { format: "svg" }).text);
  const titles = await page.locator("g.node > title").allTextContents();
  expect(titles.slice(1).map((title) => spaced(title.split("\n")[0]))).toEqual(
    shownTexts.map((text) => `Predicts ${text}`),
  );
  expect(await page.locator("parsererror, script, b").count()).toBe(0);
  expect(events).toEqual([]);
});

test("the PNG is the SVG at twice the size, text included", async () => {
  const { text: svg } = exportModel(
    chain(2, () => 0),
    { format: "svg" },
  );
  const png = Buffer.from(svgToPng(svg));
  const { page } = await open("tree.png", png);
  const size = await page.locator("img").evaluate((image) => `${image.naturalWidth / 2} ${image.naturalHeight / 2}`);
  expect(svg).toContain(`viewBox="0 0 ${size}"`);
  expect(png.length).toBeGreaterThan(2 * svgToPng(svg.replace(/<text.*?<\/text>/g, "")).length);
  expect(() =>
    svgToPng(
      exportModel(
        chain(1000, () => 0),
        { format: "svg" },
      ).text,
    ),
  ).toThrow("too large for a PNG");
});

test("an SVG written in pieces is the whole one, and a tree too large for a PNG is refused before any piece", () => {
  const [model, pieces] = [chain(1000, () => 0), []];
  const write = (piece) => pieces.push(piece);
  expect(() => exportModel(model, { format: "svg", isForPng: true, write })).toThrow("too large for a PNG");
  expect(pieces).toEqual([]);
  const { text: ending } = exportModel(model, { format: "svg", write });
  expect(Math.max(ending.length, ...pieces.map(({ length }) => length))).toBeLessThan(50_000);
  expect(pieces.join("") + ending === exportModel(model, { format: "svg" }).text).toBe(true);
});

test("the report shows names and notices as text", async () => {
  const notices = oddTexts.map((message) => ({ kind: "odd", level: "warning", message }));
  const { page, events } = await open("report.html", exportModel(odd, { format: "html", notices }).text);
  expect(await page.title()).toBe(`What predicts ${odd.target}`);
  expect((await page.locator("li").allTextContents()).map(spaced)).toEqual(shownTexts);
  expect(await page.locator("script, img, i").count()).toBe(0);
  expect(events).toEqual([]);
});

test("the report holds the tree, scores, importances and assumptions, no rows, and asks for nothing", async () => {
  const lines = sampleTable("iris").trim().split("\n");
  const csv = lines.map((line, at) => `${at ? `plant-${at}` : "id"},${line}`).join("\n");
  const { text } = await engine.call("export", {
    subject: subjectOf(csv, { maxDepth: 2, prune: "none" }),
    format: "html",
  });
  const { page, events } = await open("report.html", text);
  const row = (name) => page.getByRole("row", { name }).first().locator("td").allInnerTexts();

  expect(await page.locator("h2").allInnerTexts()).toEqual([
    "Tree",
    "Importances",
    "Segments",
    "Scores",
    "Where to act",
    "Assumptions",
  ]);
  expect((await row(/^petal_length ≤ 2.45/)).slice(0, 3)).toEqual(["setosa", "50", "33.3%"]);
  expect(await page.locator("figure svg").count()).toBeGreaterThanOrEqual(4);
  expect(await page.locator("g.node").first().textContent()).toContain("petal_length ≤ 2.45");
  expect(await row(/^Accuracy/)).toEqual([expect.stringMatching(/^9\d/), "33.3%", "96%"]);
  expect(await row(/^setosa/)).toEqual(["50", "0", "0", "100%", "100%"]);
  expect((await row(/^petal_length \d/))[0]).toBe("56.2%");
  expect(await page.locator(".warning").innerText()).toContain('"id" is left out');
  expect(await page.locator(".info").innerText()).toContain('Cells are separated by ",", and the header is line 1.');
  expect(text).not.toContain("plant-");
  expect(events).toEqual([]);

  await page.setViewportSize({ width: 500, height: 800 });
  await page.getByLabel("Show at full size").check();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(500);
  await page.evaluate(axe.source);
  expect(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id))).toEqual([]);
});

test("the report of a large tree opens with its main splits, in text that can be read", async () => {
  const subject = subjectOf(sampleTable("diabetes"), { maxLeaves: 40, prune: "none", folds: 0 });
  const { page } = await open("report.html", (await engine.call("export", { subject, format: "html" })).text);
  expect((await page.locator("h2").allInnerTexts()).slice(0, 3)).toEqual(["Main splits", "Tree", "Importances"]);
  const root = page.locator(".main-splits text", { hasText: "all 442 rows" });
  expect((await root.boundingBox()).height).toBeGreaterThan(11);
  expect(await page.locator(".tree g.node").count()).toBe(79);
});

test("text stays inside its box where a wider font stands in for Helvetica", async () => {
  const subject = subjectOf(sampleTable("penguins"), { target: "species", prune: "none", folds: 0 });
  const { text } = await engine.call("export", { subject, format: "svg" });
  const { page } = await open("tree.svg", text.replace(/font-family="[^"]*"/, `font-family="DejaVu Sans, Verdana"`));
  const margins = await page
    .locator("g.node > text")
    .evaluateAll((lines) =>
      lines.map(
        (line) =>
          line.parentNode.querySelector("rect").getBoundingClientRect().right - line.getBoundingClientRect().right,
      ),
    );
  expect(margins.length).toBeGreaterThan(30);
  expect(Math.min(...margins)).toBeGreaterThan(0);
});

test("a slide has its title, and each group's condition, rate and share in words", async () => {
  const subject = subjectOf(sampleTable("penguins"), { target: "sex", maxDepth: 1, prune: "none", positive: "male" });
  const title = "Males are <b>heavier</b> & longer";
  const { text } = await engine.call("export", { subject, format: "svg", slide: true, title });
  const { page, events } = await open("slide.svg", text);
  const { model } = await engine.call("outline", { subject });
  const [{ split }, { rows, counts }] = model.nodes;
  const rate = Math.round((100 * counts[model.classes.indexOf("male")]) / rows);
  expect(await page.locator("text").allTextContents()).toEqual(
    expect.arrayContaining([
      title,
      "all 333 rows",
      `${split.column} ≤ ${split.threshold}`,
      `${rate}% male`,
      `${Math.round(rows / 3.33)}% of rows`,
    ]),
  );
  expect(text).not.toMatch(/gini|gain/);
  expect(events).toEqual([]);
  expect(() => exportModel(model, { format: "python", slide: true })).toThrow("A slide is an SVG or a PNG");
});

test.each([
  ["a bush", bush(12)],
  ["a chain", chain(2000, () => 0)],
  ["one leaf", chain(0)],
  ["odd names", odd],
])("a slide of %s keeps every text on the page and apart", async (name, model) => {
  const { page } = await open("slide.svg", exportModel(model, { format: "svg", slide: true }).text);
  const boxes = await page
    .locator("text")
    .evaluateAll((texts) =>
      texts.filter((text) => text.textContent).map((text) => text.getBoundingClientRect().toJSON()),
    );
  const overlap = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  expect(boxes.filter(({ left, top, right, bottom }) => left < 0 || top < 0 || right > 1280 || bottom > 720)).toEqual(
    [],
  );
  expect(boxes.filter((box) => boxes.some((other) => overlap(box, other)))).toEqual([]);
  if (model.nodes.length < 100) return;
  expect(Math.min(...boxes.map(({ height }) => height)), name).toBeGreaterThan(13);
  expect(await page.locator("svg").textContent()).toMatch(/main splits: \d+ groups, of the tree's [\d,]{5}/);
});
