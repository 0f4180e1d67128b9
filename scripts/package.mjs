// Builds the extension and packs it as a .vsix.
import { execFileSync } from "node:child_process";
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

/** A sample's tree, as dtree draws it, cut down to fit the page's width. */
function treeInText() {
  const parameters = ["dist/cli.js", "train", "media/samples/penguins.csv", "--target", "species", "--max-depth", "2"];
  const printed = execFileSync(process.execPath, parameters, { cwd: root, encoding: "utf8", stdio: "pipe" });
  const [title, tree] = printed.split("\n\n");
  return `\`\`\`text\n${title}\n\n${tree.replace(/; \d+ rows \[.*?\]|, \d+% of rows|, depth limit/g, "")}\n\`\`\`\n\n`;
}

/**
 * VS Code's page for an extension loads pictures and follows links only over https: neither a file of the package nor a
 * `data:` address shows. So they lead to the project's `address`. Without one, `drawing` takes the first picture's place,
 * and the other pictures and links are taken out.
 */
export function forExtensionPage(markdown, drawing = "", address = undefined) {
  if (address) return markdown.replace(/\]\((?!https:|#)/g, () => `](${address.replace(/\/?$/, "/")}`);
  const drawings = [drawing];
  return markdown
    .replace(/^!\[[^\]]*\]\((?!https:)[^)]*\)\n+/gm, () => drawings.shift() ?? "")
    .replace(/\[([^\]]*)\]\((?!https:|#)[^)]*\)/g, "$1");
}

/** npm's package and the extension share one manifest, and the extension has no use for dtree's bundle. */
function stage(folder, address) {
  const { bin, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const filter = (path) => !path.startsWith(join(root, bin.dtree).replace(/\.js$/, ""));
  // vsce picks the manifest's `files` from these.
  for (const name of new Set(manifest.files.map((pattern) => pattern.split("/")[0]))) {
    cpSync(join(root, name), join(folder, name), { recursive: true, filter });
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  for (const [name, drawing] of [["README.md", treeInText()], ["CHANGELOG.md"]]) {
    writeFileSync(join(folder, name), forExtensionPage(readFileSync(join(root, name), "utf8"), drawing, address));
  }
}

/** Packs our extension, or the one in `folder`. `out` is a file, or a folder for vsce's usual name. */
export function pack(out, folder, address) {
  if (folder) return vsce(out, folder);
  const staged = mkdtempSync(join(tmpdir(), "dtree-package-"));
  try {
    stage(staged, address);
    vsce(resolve(out), staged);
  } finally {
    rmSync(staged, { recursive: true, force: true, maxRetries: 5 });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const address = process.argv[2];
  if (address && !address.startsWith("https://")) {
    console.error("Give the https:// address that serves the project's files, or none.");
    process.exit(2);
  }
  const packages = () => readdirSync(root).filter((name) => /^decision-tree-explorer-.*\.vsix$/.test(name));
  for (const older of packages()) rmSync(join(root, older));
  build();
  pack(root, undefined, address);
  console.log(`Install it with: code --install-extension ${packages()[0]}`);
}
