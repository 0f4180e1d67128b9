// Bundles each runtime's entry point into dist/.
import { build } from "esbuild";

await build({
  entryPoints: { cli: "src/cli/main.ts", worker: "src/engine/worker.ts" },
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  logLevel: "warning",
});
