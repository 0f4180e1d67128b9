// Remembered choices against VS Code's real storage, through a companion that changes them as fast as it can.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, expect, inject, test } from "vitest";
import { root } from "../../scripts/run.mjs";
import { startServer } from "../support/server.mjs";
import { useVsCode } from "../support/vscode.mjs";

const source = join(root, "test/support/counter");
const companion = mkdtempSync(join(tmpdir(), "dtree-counter-"));
let own: Awaited<ReturnType<typeof startServer>>;
afterAll(async () => {
  await own?.stop();
  rmSync(companion, { recursive: true });
});
const vscode = useVsCode({ files: { "totals.json": "" } }, async () => {
  copyFileSync(join(source, "package.json"), join(companion, "package.json"));
  const entryPoints = [join(source, "extension.mjs")];
  await build({ entryPoints, outdir: companion, bundle: true, platform: "node", external: ["vscode"] });
  own = await startServer({ vsix: inject("server").vsix, companions: [companion] });
  return own.server;
});

test("changes to the global state in quick succession are all kept", async () => {
  await vscode.command("Count in the Global State");
  await expect.poll(() => vscode.read("totals.json"), { timeout: 60_000 }).not.toBe("");
  expect(vscode.read("totals.json")).toBe("[50,50]");
});
