// The scripts on systems other than this one, as far as their logic can be run here.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { underEitherName } from "../../scripts/desktop.mjs";
import { forShell, root } from "../../scripts/run.mjs";
import { temporaryFolder } from "../support/folder";

/** The plan on a machine that has only Node and desktop VS Code. */
function planOn(platform, arch) {
  const script = `
    const { planTests } = await import("./scripts/plan.mjs");
    Object.defineProperties(process, { platform: { value: "${platform}" }, arch: { value: "${arch}" } });
    console.log(JSON.stringify(await planTests()));`;
  const env = { PATH: "", XDG_CACHE_HOME: temporaryFolder(), VSCODE: "code" };
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root, env }));
}

test.each([
  ["win32", "x64", "winget install SQLite", "conda-forge has none"],
  ["darwin", "x64", "brew install sqlite", "conda-forge has none"],
  ["darwin", "arm64", "brew install sqlite", "Install micromamba"],
])("on a bare %s %s, npm test runs what it can and says what it left out", (platform, arch, sqlite, server) => {
  const { steps, leftOut } = planOn(platform, arch);
  expect(steps.flat()).toEqual(
    expect.arrayContaining(["lint", "test:editor", "--project=unit", "--project=integration"]),
  );
  expect(steps.flat()).not.toContain("--project=vscode");
  expect(leftOut).toContainEqual(expect.stringMatching(`^SQL on SQLite: .*${sqlite}`));
  expect(leftOut).toContainEqual(expect.stringMatching(`^test/vscode: .*${server}`));
  expect(leftOut).toContainEqual(expect.stringMatching(/rpart is needed/));
  expect(leftOut.join()).not.toContain("apt-get");
});

test.each(["Code", "Electron"])("a Mac's download is started by the name %s, if that is the one it has", (name) => {
  const folder = join(temporaryFolder(), "Visual Studio Code.app/Contents/MacOS");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), "", { mode: 0o755 });
  expect(underEitherName(join(folder, "Electron"))).toBe(join(folder, name));
});

test("a path with a space or an ampersand survives Windows' shell", () => {
  expect(forShell("--user-data-dir=C:\\Users\\R & D\\data", "win32")).toBe('--user-data-dir="C:\\Users\\R & D\\data"');
  expect(forShell("C:\\my tables", "win32")).toBe('"C:\\my tables"');
  expect(forShell("--skip-welcome", "win32")).toBe("--skip-welcome");
  expect(forShell("/my tables", "darwin")).toBe("/my tables");
});
