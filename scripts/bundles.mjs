// What goes into dist/: each bundle's entry point and its options for esbuild.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { root } from "./run.mjs";

const node = { platform: "node", target: "node20", mainFields: ["module", "main"], assetNames: "encodings/[name]" };
const browser = { platform: "browser", target: "es2022" };
/** Runs on Node and in a browser's worker, so it may import nothing of either. */
const anywhere = { platform: "browser", target: "es2022", format: "cjs", mainFields: ["module", "browser", "main"] };

/** iconv-lite's tables for East Asian encodings stay files, read on first use: every thread would parse 400 KB of them. */
const encodingTables = {
  name: "encoding-tables",
  setup: (build) =>
    build.onLoad({ filter: /iconv-lite.*\.json$/ }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "copy",
    })),
};

/** A module named NAME.lazy.ts holds large libraries. It is a bundle of its own, which the others load on first use. */
const lazyModules = {
  name: "lazy-modules",
  setup(build) {
    // A browser's worker has a `require` of ours, but cannot `import` a file of the extension.
    build.initialOptions.supported = { "dynamic-import": false };
    build.onResolve({ filter: /\.lazy$/ }, ({ path }) => ({ path: `./${basename(path)}.js`, external: true }));
  },
};

/** Leaves out what src/platform/runtime.ts exports, so that one bundle of the core serves every runtime. */
const withoutRuntime = {
  name: "without-runtime",
  setup(build) {
    const runtime = { path: "./runtime.js", external: true };
    build.onResolve({ filter: /^#(?:platform|encodings)$/ }, () => runtime);
    build.onResolve({ filter: /\/errors$/ }, ({ path, resolveDir }) =>
      resolve(resolveDir, path) === join(root, "src/base/errors") ? runtime : undefined,
    );
  },
};

/** esbuild would copy all of VS Code's exports for each module that imports them. This way it does so once. */
const sharedVscode = {
  name: "shared-vscode",
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === "shared" ? { path, external: true } : { path, namespace: "shared" },
    );
    build.onLoad({ filter: /^vscode$/, namespace: "shared" }, () => ({ contents: 'export * from "vscode";' }));
  },
};

/** For a bundle that src/cli/start.ts loads, in place of Node. */
const asFunction = { banner: { js: "(function (require, __filename, __dirname) {" }, footer: { js: "})" } };

const onNode = { ...node, plugins: [encodingTables, lazyModules] };
const lazy = readdirSync(join(root, "src"), { recursive: true }).filter((path) => path.endsWith(".lazy.ts"));

export const bundles = [
  { name: "cli", entry: "src/cli/start.ts", ...node },
  // dtree and the pool's threads each load a single file, with only what they use, since they must start quickly.
  { name: "cli.main", entry: "src/cli/main.ts", ...onNode, ...asFunction },
  { name: "worker", entry: "src/engine/threads/worker.ts", ...onNode },
  {
    name: "coordinator",
    entry: "src/engine/threads/coordinator.ts",
    ...anywhere,
    plugins: [withoutRuntime, lazyModules],
  },
  ...lazy.map((path) => ({ name: basename(path, ".ts"), entry: join("src", path), ...anywhere })),
  { name: "runtime", entry: "src/platform/runtime.ts", ...onNode },
  { name: "browser/runtime", entry: "src/platform/browser/require.ts", ...browser },
  { name: "extension", entry: "src/editor/extension.ts", ...onNode, plugins: [...onNode.plugins, sharedVscode] },
  { name: "browser/extension", entry: "src/editor/extension.ts", ...browser, format: "cjs", plugins: [sharedVscode] },
  {
    name: "webview",
    entry: "webview/main.tsx",
    ...browser,
    // webview/deferred becomes webview-components.js, and what it shares with the rest webview-chunk.js.
    format: "esm",
    splitting: true,
    chunkNames: "webview-[name]",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  },
  { name: "notebook", entry: "webview/notebook/renderer.tsx", ...browser, format: "esm", loader: { ".css": "text" } },
];
