// The VS Code server that a run of UI tests shares, with the extension installed from its .vsix.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCodeServer } from "../../scripts/code-server.mjs";
import { build, pack } from "../../scripts/package.mjs";

/**
 * `companions` are the folders of other extensions to install. `vsix` is ours, if it is packed already.
 * With UNPACKED=1 ours is not packed, and windows load it from the working tree.
 */
export async function startServer({ vsix: given, companions = [], restricted, settings } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "dtree-ui-"));
  const packed = (source, index) => {
    const file = join(folder, `${index}.vsix`);
    pack(file, source);
    return file;
  };
  if (!given) build();
  const vsix = given ?? (process.env.UNPACKED ? undefined : packed(undefined, "extension"));
  const extensions = [...(vsix ? [vsix] : []), ...companions.map(packed)];
  const { url, stop } = await startCodeServer({ extensions, restricted, settings });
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
