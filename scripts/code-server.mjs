// A private code-server: VS Code in a browser, for machines that cannot run the desktop one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { ensureCodeServer } from "./programs.mjs";
import { run } from "./run.mjs";

/** User settings that keep the window clear. */
export const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  // As on the desktop. Over a connection, VS Code asks before it opens 10 MB.
  "workbench.editorLargeFileConfirmation": 1024,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
};

/**
 * Serves on a free loopback port, with a profile that `stop` removes. `extensions` are .vsix files to install.
 * With no `password`, none is asked for. `restricted` leaves workspace trust on, so folders open in Restricted Mode.
 */
export async function startCodeServer({ extensions = [], password, restricted = false, settings = {} } = {}) {
  const program = ensureCodeServer();
  const profile = mkdtempSync(join(tmpdir(), "dtree-code-server-"));
  mkdirSync(join(profile, "data/User"), { recursive: true });
  writeFileSync(join(profile, "data/User/settings.json"), JSON.stringify({ ...quietSettings, ...settings }));
  const common = [
    ...["--config", join(profile, "config.yaml")],
    ...["--user-data-dir", join(profile, "data")],
    ...["--extensions-dir", join(profile, "extensions")],
  ];
  const env = {
    ...process.env,
    // Its extension host needs the Node that it came with.
    PATH: dirname(program) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: "{}",
    // Inside VS Code's terminal, this would hand the call to that window.
    VSCODE_IPC_HOOK_CLI: undefined,
    PASSWORD: password,
  };
  const installs = extensions.flatMap((file) => ["--install-extension", file]);
  if (installs.length) run(program, [...common, ...installs], { env, stdio: ["ignore", "ignore", 2] });

  const serving = [
    ...["--auth", password ? "password" : "none", "--bind-addr", "127.0.0.1:0"],
    ...["--disable-telemetry", "--disable-update-check", ...(restricted ? [] : ["--disable-workspace-trust"])],
  ];
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(program, [...common, ...serving], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const end = () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", end);

  const url = await new Promise((resolve, reject) => {
    let output = "";
    const listen = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const address = output.match(/listening on (http:\/\/127\.0\.0\.1:\d+)\//)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", listen);
    server.stderr.on("data", listen);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    url,
    async stop() {
      process.off("exit", end);
      end();
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The address of a window on `folder`. `paths` maps names such as `extensionDevelopmentPath` to local paths. */
export function windowAddress(url, folder, paths = {}) {
  const remote = (path) => `vscode-remote://${new URL(url).host}${encodeURI(path)}`;
  const payload = Object.entries(paths).map(([name, path]) => [name, remote(path)]);
  const query = payload.length ? `&payload=${encodeURIComponent(JSON.stringify(payload))}` : "";
  return `${url}/?folder=${encodeURIComponent(folder)}${query}`;
}
