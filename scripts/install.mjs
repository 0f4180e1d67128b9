// Installs the npm packages if any is absent, or is not the version in the lock file. It imports no library, and its
// callers load theirs afterwards, so that they run on a fresh clone.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { npm, root } from "./run.mjs";

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

export function install() {
  const present = packagesIn("node_modules/.package-lock.json");
  const isCurrent = ([path, { version, optional }]) => !path || optional || present[path]?.version === version;
  if (Object.entries(packagesIn("package-lock.json")).every(isCurrent)) return;
  npm(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
