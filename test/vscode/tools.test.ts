// What the language model tools ask the user. A window that runs test/editor answers such questions by itself.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterAll, expect, inject, test } from "vitest";
import { startServer } from "../support/server.mjs";
import { useVsCode } from "../support/vscode.mjs";

const elsewhere = mkdtempSync(join(tmpdir(), "dtree-elsewhere-"));
const outside = join(elsewhere, "outside.csv");
let own: Awaited<ReturnType<typeof startServer>>;
afterAll(async () => {
  await own?.stop();
  rmSync(elsewhere, { recursive: true });
});
const vscode = useVsCode({}, async () => {
  own = await startServer({ vsix: inject("server").vsix, companions: ["test/support/agent"] });
  return own.server;
});

async function call(tool: string, input: object, button?: string): Promise<string> {
  vscode.write("answer.txt", "");
  vscode.write("call.json", JSON.stringify({ tool, input }));
  await vscode.command("Call the Tool");
  if (button) await vscode.answer(/outside the workspace.*outside\.csv/s, button);
  await expect.poll(() => vscode.read("answer.txt"), { timeout: 30_000 }).not.toBe("");
  return vscode.read("answer.txt");
}

test("a tool starts the extension, reads the workspace unasked, and can open the panel", async () => {
  expect(await call("explainTree", { file: "iris.csv", show: true })).toContain("petal_length ≤ 2.45");
  await vscode.nodes.first().waitFor();
});

test("a file outside the workspace is read only if the user agrees, however it is reached", async () => {
  writeFileSync(outside, vscode.read("iris.csv"));
  symlinkSync(elsewhere, vscode.path("linked"));
  const fromWorkspace = relative(vscode.path("."), outside);
  const nodes = [{ rows: 150, impurity: 0, value: 1 }];
  const model = { format: "decision-tree", version: 1, task: "regression", target: "petal_width", columns: [], nodes };
  vscode.write("far.tree.json", JSON.stringify({ ...model, source: { path: fromWorkspace, sha256: "" } }));
  const calls: [string, object][] = [
    ["rankColumns", { file: fromWorkspace }],
    ["explainTree", { file: `${vscode.path(".")}/${fromWorkspace}` }],
    ["listSegments", { file: "linked/outside.csv" }],
    ["explainTree", { model: "far.tree.json" }],
    ["checkTree", { file: "iris.csv", input: outside }],
  ];
  for (const [tool, input] of calls) expect(await call(tool, input, "Cancel")).toMatch(/^Failed: Cancel/);
  expect(JSON.parse(await call("explainTree", { file: outside }, "Yes")).target).toBe("species");
});
