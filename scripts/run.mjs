// Finding and running other programs, for the scripts and the tests.
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(import.meta.url), "../..");

export const hasScreen = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The full path of the first of these programs that is on the PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const ending = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + ending))).find(isProgram);
}

/** Runs a program in the project's folder and throws if it fails. Its output goes to standard error. */
export function run(program, parameters, options = {}) {
  const { status, error } = spawnSync(program, parameters, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (status !== 0) throw new Error(`${[program, ...parameters].join(" ")} failed: ${error?.message ?? status}`);
}

export function succeeds(program, parameters) {
  return spawnSync(program, parameters, { stdio: "ignore" }).status === 0;
}

/** A path or a `--flag=path`, for a program that Windows starts through its shell. Node quotes nothing there. */
export function forShell(parameter, system = process.platform) {
  if (system !== "win32" || /^[\w.:=/\\-]*$/.test(parameter)) return parameter;
  return parameter.replace(/^(--[\w-]+=)?(.*)$/, '$1"$2"');
}

/** What to spawn to run npm, which on Windows is a batch file. */
export function npmCall(parameters, options) {
  return ["npm", parameters.map((each) => forShell(each)), { shell: process.platform === "win32", ...options }];
}

export function npm(parameters, options) {
  run(...npmCall(parameters, options));
}
