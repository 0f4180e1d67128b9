// `npm start`: installs, builds, and opens VS Code with the extension and a copy of the sample tables.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startCodeServer, windowAddress } from "./code-server.mjs";
import { desktopFlags, findDesktop } from "./desktop.mjs";
import { build } from "./package.mjs";
import { cacheFolder, chromiumFlags, ensureChromium } from "./programs.mjs";
import { hasScreen, root, run } from "./run.mjs";

async function openInBrowser(folder, table) {
  const password = randomBytes(12).toString("base64url");
  const { url, stop } = await startCodeServer({ password });
  const address = windowAddress(url, folder, { extensionDevelopmentPath: root, openFile: table });
  console.log(`\nVS Code is at\n  ${address}\nPassword: ${password}\nPress Ctrl+C to stop it.`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, stop);
  if (!hasScreen) return;

  const profile = `--user-data-dir=${join(cacheFolder, "chromium")}`;
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const flags = [...chromiumFlags, ...sandbox, "--no-first-run", profile, `--app=${address}`];
  await once(spawn(ensureChromium(), flags, { stdio: "ignore" }), "exit");
  await stop();
}

build();
const folder = join(cacheFolder, "samples");
cpSync(join(root, "media/samples"), folder, { recursive: true, force: false });
const table = join(folder, "iris.csv");
const desktop = await findDesktop();
if (desktop) {
  const flags = [...desktopFlags(join(cacheFolder, "profile")), `--extensionDevelopmentPath=${root}`];
  run(desktop, [...flags, folder, table], { env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
} else await openInBrowser(folder, table);
