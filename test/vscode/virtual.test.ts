// A window with no machine behind it and a workspace on no disk, as on github.dev.
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";
import { leaveServer, runIn, webHostOf } from "../support/web-host.mjs";

const vscode = useVsCode();
const panel = drive(vscode);
const run = async (name: string, argument: object) => runIn(await webHostOf(vscode), name, argument);

async function put(name: string, text: string): Promise<void> {
  await (await webHostOf(vscode)).evaluate(
    ([name, text]: string[]) => {
      const { workspace, Uri } = globalThis.vscode;
      return workspace.fs.writeFile(Uri.parse(`memory:/tables/${name}`), new TextEncoder().encode(text));
    },
    [name, text],
  );
}

async function openRepository(): Promise<void> {
  await vscode.page.goto(new URL("/?folder=memory:/tables", vscode.page.url()).href);
  await put("iris.csv", sampleTable("iris"));
  await put("later/new.csv", sampleTable("iris").split("\n").slice(0, 21).join("\n"));
}

let files: Awaited<ReturnType<typeof leaveServer>>;
beforeAll(async () => {
  files = await leaveServer(vscode);
  await openRepository();
});
afterAll(() => files?.close());
beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("a table is hovered and trained on, and its tree is saved beside it and predicts, with nothing sent", async () => {
  const remote = await (await webHostOf(vscode)).evaluate(() => globalThis.vscode.env.remoteName);
  expect(remote).toBeUndefined();
  const requests = new Set<string>();
  vscode.page.on("request", (request) => requests.add(`${request.method()} ${new URL(request.url()).origin}`));

  await vscode.openFile("iris.csv");
  expect(await vscode.hover("iris.csv", "sepal_length")).toContain("sepal_length ≤ 5.45");
  await vscode.train("iris.csv");
  await vscode.nodes.first().click();
  await vscode.page.keyboard.press("ControlOrMeta+s");
  await vscode.choices.first().waitFor();
  await vscode.quickInput.getByRole("button", { name: "OK" }).click();
  await vscode.tab("Tree: iris.csv").waitFor({ state: "detached" });
  await vscode.explorerItem("iris.tree.json").waitFor();
  await panel.button("Predict").click();
  await vscode.pick("new.csv");
  await vscode.notification("Predicted 20 rows of new.csv").waitFor();
  expect([...requests]).toEqual([`GET ${new URL(vscode.page.url()).origin}`]);
});

test("a read-only workspace is trained on and exported from, and refuses to be written to", async () => {
  const frozen = { file: "frozen:/tables/iris.csv", format: "sql" };
  expect(await run("export", { ...frozen, show: false })).toContain("petal_length");
  await expect(run("export", { ...frozen, out: "frozen:/tables/iris.sql" })).rejects.toThrow("that place is read-only");
});

test("a sample is fetched from the extension's address", async () => {
  await vscode.command("Try a Decision Tree on a Sample Table");
  await vscode.pick("penguins");
  await vscode.chooseTarget();
  await vscode.nodes.first().waitFor();
  expect(await vscode.hover("penguins.csv", "island")).toContain("Biscoe");
});

test("a folder that the browser was given, as on a Chromebook, takes a tree and its report, and retrains it", async () => {
  onTestFinished(openRepository);
  // The system's dialog cannot be driven, so the page is handed a folder of the browser's own.
  await vscode.page.evaluate(async (text: string) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("own", { create: true });
    const file = await (await folder.getFileHandle("mine.csv", { create: true })).createWritable();
    await file.write(text);
    await file.close();
    Object.assign(window, { showDirectoryPicker: async () => folder });
  }, sampleTable("iris"));
  const folder = await (await webHostOf(vscode)).evaluate(async () => {
    const { window, Uri } = globalThis.vscode;
    return String(
      await window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true, defaultUri: Uri.file("/") }),
    );
  });
  await vscode.page.goto(new URL(`/?folder=${folder}`, vscode.page.url()).href);
  await vscode.explorerItem("mine.csv").waitFor({ timeout: 90_000 });
  await run("save", { file: "mine.csv", out: "models/mine.tree.json" });
  await run("export", { model: "models/mine.tree.json", format: "html", out: "report.html" });
  await vscode.explorerItem("report.html").waitFor();
  await vscode.command("Open Saved Decision Tree");
  await vscode.pick("mine.tree.json");
  await vscode.nodes.first().waitFor();
  await panel.type("Maximum depth", "1");
  await expect.poll(() => vscode.nodes.count()).toBe(3);
  await vscode.reset();
});
