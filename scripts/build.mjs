// Bundles each runtime's entry point into dist/. `--watch` keeps rebuilding, with source maps, for debugging.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { install } from "./install.mjs";
import { loaders } from "./loaders.mjs";
import { noticesFor } from "./notices.mjs";
import { root } from "./run.mjs";

install();
const { context } = await import("esbuild");

const watch = process.argv.includes("--watch");
const debug = watch || process.argv.includes("--debug");
// minifySyntax writes constants into the loops that use them, which would otherwise load each from a variable.
const node = {
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifySyntax: true,
  assetNames: "encodings/[name]",
};

/** iconv-lite's tables for East Asian encodings stay files, read on first use: every thread would parse 400 KB of them. */
const encodingTables = {
  name: "encoding-tables",
  setup: (build) =>
    build.onLoad({ filter: /iconv-lite.*\.json$/ }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "copy",
    })),
};

const bundles = [
  { name: "cli", entry: "src/cli/main.ts", ...node, banner: { js: "#!/usr/bin/env node" } },
  { name: "coordinator", entry: "src/engine/threads/coordinator.ts", ...node },
  { name: "worker", entry: "src/engine/threads/worker.ts", ...node },
  { name: "extension", entry: "src/editor/extension.ts", ...node, external: ["vscode"], minify: !debug },
  {
    name: "webview",
    entry: "webview/main.tsx",
    target: "es2022",
    minify: !debug,
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  },
].filter(({ entry }) => existsSync(join(root, entry)));

async function build({ name, entry, ...options }) {
  const builder = await context({
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: "dist",
    bundle: true,
    metafile: true,
    sourcemap: debug && "inline",
    logLevel: "warning",
    plugins: [loaders.esbuild, encodingTables],
    ...options,
  });
  try {
    const { metafile } = await builder.rebuild();
    return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  } catch {
    // esbuild has printed the errors.
    process.exitCode = 1;
    return [];
  } finally {
    await (watch ? builder.watch() : builder.dispose());
  }
}

const inputs = (await Promise.all(bundles.map(build))).flat();
await writeFile(join(root, "dist/THIRD-PARTY-NOTICES.txt"), noticesFor(inputs));
