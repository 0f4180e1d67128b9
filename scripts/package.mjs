// Builds the extension and packs it as a .vsix.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { root, run } from "./run.mjs";

export function build() {
  run(process.execPath, ["scripts/build.mjs"]);
}

function vsce(out, folder) {
  const flags = ["--no-dependencies", "--no-rewrite-relative-links", "--allow-missing-repository", "--skip-license"];
  const program = join(root, "node_modules/@vscode/vsce/vsce");
  run(process.execPath, [program, "package", ...flags, "--out", out], { cwd: folder, stdio: ["ignore", "ignore", 2] });
}

/** VS Code's page for an extension loads pictures and follows links only on the web, so the others are taken out. */
export function forExtensionPage(markdown) {
  return markdown
    .replace(/^!\[[^\]]*\]\((?!https:)[^)]*\)\n+/gm, "")
    .replace(/\[([^\]]*)\]\((?!https:|#)[^)]*\)/g, "$1");
}

/** npm's package and the extension share one manifest, and the extension has no use for dtree's bundle. */
function stage(folder) {
  const { bin, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const filter = (path) => path !== join(root, bin.dtree);
  // vsce picks the manifest's `files` from these.
  for (const name of new Set(manifest.files.map((pattern) => pattern.split("/")[0]))) {
    cpSync(join(root, name), join(folder, name), { recursive: true, filter });
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  for (const name of ["README.md", "CHANGELOG.md"]) {
    writeFileSync(join(folder, name), forExtensionPage(readFileSync(join(root, name), "utf8")));
  }
}

/** Packs our extension, or the one in `folder`. `out` is a file, or a folder for vsce's usual name. */
export function pack(out, folder) {
  if (folder) return vsce(out, folder);
  const staged = mkdtempSync(join(tmpdir(), "dtree-package-"));
  try {
    stage(staged);
    vsce(resolve(out), staged);
  } finally {
    rmSync(staged, { recursive: true, force: true, maxRetries: 5 });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const packages = () => readdirSync(root).filter((name) => /^decision-tree-explorer-.*\.vsix$/.test(name));
  for (const older of packages()) rmSync(join(root, older));
  build();
  pack(root);
  console.log(`Install it with: code --install-extension ${packages()[0]}`);
}
