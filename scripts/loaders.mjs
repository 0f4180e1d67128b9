// Lets source import a WebAssembly text file as its assembled bytes, and a grammar as its parser, in the bundles and in
// the tests.
import { readFile } from "node:fs/promises";

const LOADED = /\.(?:wat|peggy)$/;
/** Memory that threads share. */
const FEATURES = { threads: true };

async function assembled(path, source) {
  const { default: loadWabt } = await import("wabt");
  const parsed = (await loadWabt()).parseWat(path, source, FEATURES);
  parsed.validate(FEATURES);
  return `export default new Uint8Array([${parsed.toBinary({}).buffer}]);`;
}

async function parser(path, source) {
  const { default: peggy } = await import("peggy");
  return peggy.generate(source, { grammarSource: path, output: "source", format: "es" });
}

async function moduleFor(path) {
  return (path.endsWith(".wat") ? assembled : parser)(path, await readFile(path, "utf8"));
}

export const loaders = {
  esbuild: {
    name: "loaders",
    setup: (build) => build.onLoad({ filter: LOADED }, async ({ path }) => ({ contents: await moduleFor(path) })),
  },
  vitest: { name: "loaders", load: (path) => (LOADED.test(path) ? moduleFor(path) : undefined) },
};
