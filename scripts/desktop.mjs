// Desktop VS Code, where this machine can run it.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { cacheFolder } from "./programs.mjs";
import { hasScreen, isProgram, which } from "./run.mjs";

/** On a Mac, newer versions name the program `Code`, and older ones, like test-electron 2, `Electron`. */
export function underEitherName(path) {
  return [path.replace(/(?<=MacOS[/\\])Electron$/, "Code"), path].find(isProgram);
}

/** The application itself. The `code` on the PATH is a launcher, which returns before its window closes. */
function installed() {
  const launcher = which("code");
  const mac = "Applications/Visual Studio Code.app/Contents/MacOS/Electron";
  const places = {
    darwin: [join("/", mac), join(homedir(), mac)],
    win32: [process.env.LOCALAPPDATA && join(process.env.LOCALAPPDATA, "Programs"), process.env.ProgramFiles].flatMap(
      (folder) => (folder ? join(folder, "Microsoft VS Code/Code.exe") : []),
    ),
    linux: [...(launcher ? [join(dirname(realpathSync(launcher)), "../code")] : []), "/usr/share/code/code"],
  };
  return places[process.platform]?.map(underEitherName).find(Boolean);
}

/**
 * The path of desktop VS Code, downloaded if need be, or undefined where code-server must stand in.
 * Set VSCODE to a path, or to `code-server`, to choose.
 */
export async function findDesktop() {
  const chosen = process.env.VSCODE;
  if (chosen) return chosen === "code-server" ? undefined : chosen;
  if (!hasScreen) return undefined;
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  try {
    return installed() ?? underEitherName(await downloadAndUnzipVSCode({ cachePath: join(cacheFolder, "desktop") }));
  } catch (error) {
    console.error(`Desktop VS Code could not be downloaded (${error.message}). Using code-server.`);
    return undefined;
  }
}

/** Flags for a window with a profile of its own. */
export function desktopFlags(profile) {
  return [
    `--user-data-dir=${join(profile, "data")}`,
    `--extensions-dir=${join(profile, "extensions")}`,
    ...["--skip-welcome", "--skip-release-notes", "--disable-workspace-trust"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
}
