// The VS Code server that a run of UI tests shares, with the extension installed from its .vsix.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCodeServer } from "../../scripts/code-server.mjs";
import { build, pack } from "../../scripts/package.mjs";

/** With UNPACKED=1 nothing is packaged, and windows load the extension from the working tree. */
export async function startServer() {
  build();
  const folder = mkdtempSync(join(tmpdir(), "dtree-ui-"));
  const vsix = process.env.UNPACKED ? undefined : join(folder, "extension.vsix");
  if (vsix) pack(vsix);
  const { url, stop } = await startCodeServer({ extensions: vsix ? [vsix] : [] });
  return {
    server: { url, vsix },
    async stop() {
      await stop();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Vitest's global set-up. */
export default async function setup(project) {
  const { server, stop } = await startServer();
  project.provide("server", server);
  return stop;
}
