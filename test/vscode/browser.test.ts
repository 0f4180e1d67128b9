// The extension in the page's own worker, as on vscode.dev.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, truncateSync } from "node:fs";
import iconv from "iconv-lite";
import { afterAll, afterEach, beforeEach, expect, inject, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";
import { EXTENSION, runIn, startWebServer, webHostOf } from "../support/web-host.mjs";

let own: Awaited<ReturnType<typeof startWebServer>>;
afterAll(() => own?.stop());
const vscode = useVsCode({ files: { "subscribers.csv": sampleTable("subscribers") } }, async () => {
  own = await startWebServer(inject("server").vsix);
  return own.server;
});
const panel = drive(vscode);
const run = async (name: string, argument: object) => runIn(await webHostOf(vscode), name, argument);
const bytesOf = (name: string) => readFileSync(vscode.path(name), "latin1");

/** A whole ensemble's differences would run to thousands of lines. */
function firstDifference(...names: [string, string]): string[] | undefined {
  const [ours, theirs] = names.map((name) => [...bytesOf(name).split("\n"), "(the end)"]);
  const at = ours.findIndex((line, at) => line !== theirs[at]);
  return at < 0 ? undefined : [ours[at], theirs[at]];
}

/** The desktop's answer: dtree, on Node and its threads. */
function dtree(...parameters: string[]): string {
  const cli = new URL("../../dist/cli.js", import.meta.url).pathname;
  return execFileSync(process.execPath, [cli, ...parameters], { cwd: vscode.folder, encoding: "utf8", stdio: "pipe" });
}

/** Waits for any worker that is busy. */
async function engineWorkers(): Promise<object[]> {
  const workers = vscode.page.workers();
  const names = await Promise.all(workers.map((worker) => worker.evaluate(() => self.name)));
  return workers.filter((_, at) => names[at].includes("Decision Tree Explorer"));
}

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("a table is hovered, trained on, saved, reopened and exported, all in the page", async () => {
  await vscode.openFile("penguins.csv");
  expect(await vscode.hover("penguins.csv", "flipper_length")).toMatch(/flipper_length_mm ≤ 206\.5/);
  await vscode.hoverWidget.getByRole("img", { name: "Gain against threshold" }).waitFor();
  // A host lists as active only the extensions that it runs itself.
  const facts = await (await webHostOf(vscode)).evaluate(
    (id: string) => [globalThis.vscode.extensions.getExtension(id)?.isActive, typeof process, typeof SharedArrayBuffer],
    EXTENSION,
  );
  expect(facts).toEqual([true, "undefined", "undefined"]);

  await vscode.train("penguins.csv", "species");
  await vscode.nodes.first().click();
  await vscode.page.keyboard.press("ControlOrMeta+s");
  expect(await vscode.saveAs("penguins.tree.json")).toBe("penguins.tree.json");
  await expect.poll(() => existsSync(vscode.path("penguins.tree.json"))).toBe(true);
  await vscode.tab("Tree: penguins.csv").waitFor({ state: "detached" });
  dtree("train", "penguins.csv", "--target", "species", "--out", "desktop.tree.json");
  expect(bytesOf("penguins.tree.json")).toBe(bytesOf("desktop.tree.json"));

  await vscode.reload();
  await vscode.nodes.first().waitFor({ timeout: 90_000 });
  await expect.poll(async () => (await panel.labels())[0]).toMatch(/flipper_length_mm ≤ 206\.5/);
  await panel.button("Export").click();
  await vscode.pick("Python");
  await vscode.page.locator('.monaco-editor[data-uri^="untitled:"]').getByText("species").first().waitFor();
  for (const format of ["python", "sql", "svg", "html"]) {
    await run("export", { model: "penguins.tree.json", format, out: `out/tree.${format}` });
    expect(vscode.read(`out/tree.${format}`)).toBe(dtree("export", "penguins.tree.json", "--to", format));
  }
  await run("export", { model: "penguins.tree.json", format: "png", out: "out/tree.png" });
  expect(bytesOf("out/tree.png").slice(1, 4)).toBe("PNG");
  await panel.button("Export").click();
  await vscode.pick("HTML report");
  await vscode.saveAs("report.html");
  await vscode.notification("Exported report.html. To read it, download it from the Explorer.").waitFor();
});

test("every kind of model is saved byte for byte as on the desktop", async () => {
  const classes = { file: "penguins.csv", target: "species" };
  const twoClasses = { file: "subscribers.csv", target: "outcome" };
  const numbers = { file: "diabetes.csv", target: "progression" };
  const few = { trees: 8, folds: 2 };
  const cases = [
    twoClasses,
    numbers,
    { ...twoClasses, criterion: "entropy", classWeight: "balanced", metric: "log-loss" },
    { ...classes, criterion: "entropy" },
    { ...classes, algorithm: "c45" },
    { ...twoClasses, algorithm: "c45" },
    { ...classes, algorithm: "id3" },
    { ...numbers, criterion: "poisson" },
    { ...classes, ...few, ensemble: "forest", criterion: "entropy" },
    ...["adaboost", "boosting", "hist-boosting"].flatMap((ensemble) =>
      [classes, twoClasses, numbers].map((table) => ({ ...table, ...few, ensemble })),
    ),
    { ...classes, ...few, ensemble: "stack" },
  ];
  for (const { file, ...options } of cases) {
    const flags = Object.entries(options).map(
      ([name, value]) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}=${value}`,
    );
    dtree("train", file, ...flags, "--out", "desktop.tree.json");
    await run("save", { file, options, out: "browser.tree.json" });
    expect.soft(firstDifference("browser.tree.json", "desktop.tree.json"), flags.join(" ")).toBeUndefined();
  }
}, 300_000);

test("other libraries' models and other formats of table give the desktop's answers", async () => {
  const copy = (fixture: string) => {
    const name = fixture.split("/")[1];
    vscode.write(name, readFileSync(new URL(`../fixtures/${fixture}`, import.meta.url)));
    return name;
  };
  const lines = Array.from({ length: 40 }, (_, x) => JSON.stringify({ x, kind: x < 15 ? "a" : "b" }));
  vscode.write("lines.jsonl", lines.join("\n"));
  const tables = ["duckdb-snappy.parquet", "duckdb-brotli.parquet", "polars-zstd.parquet", "xlsxwriter.xlsx"];
  for (const file of [...tables.map((name) => copy(`tables/orders-${name}`)), "lines.jsonl"]) {
    await run("save", { file, out: "browser.tree.json" });
    const { target } = JSON.parse(vscode.read("browser.tree.json"));
    dtree("train", file, "--target", target, "--out", "desktop.tree.json");
    expect(bytesOf("browser.tree.json"), file).toBe(bytesOf("desktop.tree.json"));
  }
  for (const model of ["lightgbm.txt", "xgboost.json", "xgboost.ubj"].map((name) => copy(`boosters/${name}`))) {
    expect(await run("export", { model, format: "sql", show: false })).toBe(dtree("export", model, "--to", "sql"));
  }
  dtree("predict", "xgboost.ubj", "penguins.csv", "--out", "desktop.csv");
  const { text } = await run("predict", { model: "xgboost.ubj", input: "penguins.csv", show: false });
  expect(text).toBe(vscode.read("desktop.csv"));
  await run("open", { model: "lightgbm.txt" });
  await expect.poll(async () => (await panel.labels())[0]).toContain("bill_length_mm ≤ 42.25");
  await panel.button("Give It a Table").click();
  await vscode.pick("penguins.csv");
  await expect.poll(async () => (await panel.labels())[0]).toContain("table: 344 rows");
  await panel.open("Ensemble");
  await vscode.panel.getByRole("img", { name: /^Mean size/ }).waitFor();
});

test("each of the panel's tabs is filled, and an agent's tool answers", async () => {
  await vscode.train("penguins.csv", "species");
  const shown = { Scores: "Chinstrap", Segments: "flipper_length_mm", Data: "body_mass_g", Compare: "Random forest" };
  for (const [tab, text] of Object.entries(shown)) {
    await panel.open(tab);
    await expect.poll(panel.text(panel.part("#view"))).toContain(text);
  }
  const answer = await (await webHostOf(vscode)).evaluate(async () => {
    const call = { input: { file: "iris.csv" } };
    return (await globalThis.vscode.lm.invokeTool("decisionTreeExplorer_rankColumns", call)).content[0].value;
  });
  expect(JSON.parse(answer).columns[0].column).toBe("petal_length");
});

test("unrelated files start no worker, and a sample trains from the browser's own storage", async () => {
  await vscode.reload();
  const host = await webHostOf(vscode);
  for (const name of ["long.txt", "long.py", "long.r"]) {
    vscode.write(name, "a, b\n".repeat(20_000));
    await host.evaluate(async (name: string) => {
      const { workspace, commands, Position, Uri } = globalThis.vscode;
      const { uri } = await workspace.openTextDocument(Uri.joinPath(workspace.workspaceFolders[0].uri, name));
      await commands.executeCommand("vscode.executeHoverProvider", uri, new Position(0, 0));
    }, name);
  }
  const isActive = (id: string) => globalThis.vscode.extensions.getExtension(id).isActive;
  await expect.poll(() => host.evaluate(isActive, EXTENSION)).toBe(true);
  expect(await engineWorkers()).toEqual([]);

  await vscode.command("Try a Decision Tree on a Sample Table");
  await vscode.pick("iris");
  await vscode.chooseTarget();
  await expect.poll(async () => (await panel.labels())[0]).toContain("petal_length ≤ 2.45");
  expect(await engineWorkers()).toHaveLength(1);
});

test("Cancel ends the worker, and a new one answers", async () => {
  await vscode.train("subscribers.csv", "outcome");
  const [worker] = await engineWorkers();
  await panel.button("All options").click();
  await panel.choose("Ensemble", "Gradient boosting");
  await panel.type("Trees", "10000");
  expect(vscode.page.workers()).toContain(worker);
  await vscode.page.waitForTimeout(2000);
  await panel.button("Cancel").click();
  await vscode.panel.getByText(/was cancelled/).waitFor();
  await expect.poll(() => vscode.page.workers().includes(worker)).toBe(false);
  await vscode.openFile("iris.csv");
  expect(await vscode.hover("iris.csv", "sepal_length")).toContain("sepal_length ≤ 5.45");
});

test("predictions are written to a file as on the desktop, in the input's dialect", async () => {
  dtree("train", "iris.csv", "--out", "iris.tree.json");
  vscode.write("new.csv", `\ufeff${sampleTable("iris").replaceAll(",", ";").replaceAll(".", ",")}`);
  dtree("predict", "iris.tree.json", "new.csv", "--out", "desktop.csv");
  const report = await run("predict", { model: "iris.tree.json", input: "new.csv", out: "out/browser.csv" });
  expect(report.rows).toBe(150);
  expect(bytesOf("out/browser.csv")).toBe(bytesOf("desktop.csv"));
});

test("other encodings are read, and what is past the browser's limits is refused by name", async () => {
  const trainIn = async (encoding: string, label: string) => {
    const file = `${encoding}.csv`;
    vscode.write(file, iconv.encode(`x,kind\r\n1,${label}\r\n2,${label}\r\n9,b\r\n`, encoding, { addBOM: true }));
    const host = await webHostOf(vscode);
    await host.evaluate(
      async ([name, encoding]: string[]) => {
        const { workspace, Uri } = globalThis.vscode;
        await workspace.openTextDocument(Uri.joinPath(workspace.workspaceFolders[0].uri, name), { encoding });
      },
      [file, encoding],
    );
    return (await run("train", { file, options: { target: "kind" }, show: false })).classes;
  };
  const labels = {
    windows1252: "é€",
    iso88592: "ł",
    koi8r: "ж",
    shiftjis: "木",
    cp950: "樹",
    utf16le: "é",
    utf16be: "é",
  };
  for (const [encoding, label] of Object.entries(labels)) expect(await trainIn(encoding, label)).toEqual(["b", label]);
  await expect(trainIn("cp850", "é")).rejects.toThrow("A browser cannot decode cp850. Save the file as UTF-8");

  vscode.write("huge.csv", "x,y\n");
  truncateSync(vscode.path("huge.csv"), 300 * 2 ** 20);
  await expect(run("train", { file: "huge.csv" })).rejects.toThrow(/huge\.csv is 300 MB, and the limit .* is 256 MB/);
  await expect(run("train", { file: "absent.csv" })).rejects.toThrow("Cannot read absent.csv: there is no such file");

  vscode.write("large.txt", readFileSync(new URL("../fixtures/boosters/lightgbm.txt", import.meta.url)));
  truncateSync(vscode.path("large.txt"), 61 * 2 ** 20);
  await expect(run("open", { model: "large.txt" })).rejects.toThrow(/may use 820 MB\. Open it in desktop VS Code/);
});
