// Bundles each runtime's entry point into dist/. `--watch` keeps rebuilding, with source maps, for debugging.
import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundles } from "./bundles.mjs";
import { install } from "./install.mjs";
import { loaders } from "./loaders.mjs";
import { noticesFor } from "./notices.mjs";
import { root } from "./run.mjs";

install();
const { context } = await import("esbuild");

const watch = process.argv.includes("--watch");
const debug = watch || process.argv.includes("--debug");

async function build({ name, entry, plugins = [], ...options }) {
  const builder = await context({
    absWorkingDir: root,
    entryPoints: { [name]: entry },
    outdir: "dist",
    bundle: true,
    metafile: true,
    // This writes constants into the loops that use them, which would otherwise load each from a variable.
    minifySyntax: true,
    minifyWhitespace: !debug,
    minifyIdentifiers: !debug,
    sourcemap: debug && "inline",
    logLevel: "warning",
    plugins: [loaders.esbuild, ...plugins],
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

// V8 knows a source only by its length, so an earlier build's bytecode must go first.
await mkdir(join(root, "dist"), { recursive: true });
await writeFile(join(root, "dist/cli.cache"), "");
const inputs = (await Promise.all(bundles.map(build))).flat();
await writeFile(join(root, "dist/THIRD-PARTY-NOTICES.txt"), noticesFor(inputs));
if (!debug) {
  const parameters = ["scripts/keep-bytecode.cjs", "train", "media/samples/penguins.csv"];
  spawnSync(process.execPath, parameters, { cwd: root, stdio: "ignore" });
}
