import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { forExtensionPage, pack } from "../../scripts/package.mjs";
import { npmCall, root } from "../../scripts/run.mjs";

const scratch = mkdtempSync(join(tmpdir(), "dtree-install-"));
const checkout = join(scratch, "checkout");
// Without the variables of the `npm test` that runs this, which would point npm back at the project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);
function run(cwd: string, program: string, ...parameters: string[]) {
  const options = { cwd, env, encoding: "utf8", stdio: "pipe" };
  return execFileSync(...(program === "npm" ? npmCall(parameters, options) : [program, parameters, options]));
}

beforeAll(() => {
  const files = run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(checkout, file));
  run(checkout, "git", "init");
  run(checkout, "git", "add", ".");
  run(
    checkout,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "-m",
    "test",
  );
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function trainWith(name: string, from: string) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", from);
  return run(project, "npm", "exec", "--no", "--offline", "--", "dtree", "train", join(root, "media/samples/iris.csv"));
}

test("a clone with Git for Windows' line ends has the same bytes", () => {
  const clone = join(scratch, "crlf");
  run(scratch, "git", "clone", "-c", "core.autocrlf=true", checkout, clone);
  const files = run(clone, "git", "ls-files", "-z").split("\0").filter(Boolean);
  expect(files).toContain("src/cli/main.ts");
  expect(files.filter((file) => !readFileSync(join(clone, file)).equals(readFileSync(join(checkout, file))))).toEqual(
    [],
  );
});

test("the .vsix is under 1.5 MB, has the extension's bundles but not dtree's, and a page with no broken picture", () => {
  const vsix = join(scratch, "ours.vsix");
  pack(vsix);
  expect(readFileSync(vsix).length).toBeLessThan(1_500_000);
  // A zip file holds its names uncompressed.
  const names = readFileSync(vsix, "latin1");
  for (const name of ["dist/extension.js", "dist/browser/extension.js", "dist/worker.js", "media/samples/iris.csv"])
    expect(names.includes(name)).toBe(true);
  for (const name of ["dist/cli", "screenshots"]) expect(names.includes(name)).toBe(false);
  const page = forExtensionPage("![a](media/a.png)\n\nSee [this](docs/b.md) and [that](https://example.com).\n", "A\n");
  expect(page).toBe("A\nSee this and [that](https://example.com).\n");
  expect(forExtensionPage("![a](media/a.png) [b](#b)", "A\n", "https://example.com/tree")).toBe(
    "![a](https://example.com/tree/media/a.png) [b](#b)",
  );
});

test("dtree works when installed from a tarball", () => {
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"), "junction");
  run(checkout, "npm", "pack");
  const tarball = readdirSync(checkout).find((name) => name.endsWith(".tgz"));
  expect(trainWith("from-tarball", join(checkout, tarball))).toContain("petal_length ≤ 2.45");
}, 600_000);

test("dtree works when installed from a git URL", () => {
  expect(trainWith("from-git", `git+${pathToFileURL(checkout)}`)).toContain("petal_length ≤ 2.45");
}, 600_000);
