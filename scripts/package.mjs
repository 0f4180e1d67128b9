// Builds the extension and packs it as a .vsix.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root, run } from "./run.mjs";

export function build() {
  run(process.execPath, ["scripts/build.mjs"]);
}

/** Packs the extension in `folder`. `out` is a file, or a folder for vsce's usual name. */
export function pack(out, folder = root) {
  const flags = ["--no-dependencies", "--no-rewrite-relative-links", "--allow-missing-repository", "--skip-license"];
  const vsce = join(root, "node_modules/@vscode/vsce/vsce");
  run(process.execPath, [vsce, "package", ...flags, "--out", out], { cwd: folder, stdio: ["ignore", "ignore", 2] });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const packages = () => readdirSync(root).filter((name) => /^decision-tree-explorer-.*\.vsix$/.test(name));
  for (const older of packages()) rmSync(join(root, older));
  build();
  pack(root);
  console.log(`Install it with: code --install-extension ${packages()[0]}`);
}
