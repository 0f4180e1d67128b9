import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/run.mjs";

const scratch = mkdtempSync(join(tmpdir(), "dtree-install-"));
const checkout = join(scratch, "checkout");
// Without the variables of the `npm test` that runs this, which would point npm back at the project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);
const run = (cwd: string, program: string, ...parameters: string[]) =>
  execFileSync(program, parameters, { cwd, env, encoding: "utf8", stdio: "pipe", shell: process.platform === "win32" });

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
  return run(project, join(project, "node_modules/.bin/dtree"), "train", join(root, "media/samples/iris.csv"));
}

test("dtree works when installed from a tarball", () => {
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"), "junction");
  run(checkout, "npm", "pack");
  const tarball = readdirSync(checkout).find((name) => name.endsWith(".tgz"));
  expect(trainWith("from-tarball", join(checkout, tarball))).toContain("petal_length ≤ 2.45");
}, 600_000);

test("dtree works when installed from a git URL", () => {
  expect(trainWith("from-git", `git+${pathToFileURL(checkout)}`)).toContain("petal_length ≤ 2.45");
}, 600_000);
