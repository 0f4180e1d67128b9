// Lets source import a WebAssembly text file as its assembled bytes, a grammar as its parser, and Python as its text, in
// the bundles and in the tests.
import { readFile } from "node:fs/promises";

const LOADED = /\.(?:wat|peggy|py)$/;
/** Memory that threads share. */
const FEATURES = { threads: true };

async function assembled(path, source) {
  const { default: loadWabt } = await import("wabt");
  const wabt = await loadWabt();
  const bytesOf = (text) => {
    const parsed = wabt.parseWat(path, text, FEATURES);
    parsed.validate(FEATURES);
    return `/* @__PURE__ */ new Uint8Array([${parsed.toBinary({}).buffer}])`;
  };
  const plain = source.replace(/(\(memory[ \d]+) shared\)/, "$1)");
  return `export default ${bytesOf(source)}; export const withPlainMemory = ${bytesOf(plain)};`;
}

async function parser(path, source) {
  const { default: peggy } = await import("peggy");
  return peggy.generate(source, { grammarSource: path, output: "source", format: "es" });
}

async function moduleFor(path) {
  const source = await readFile(path, "utf8");
  if (path.endsWith(".py")) return `export default ${JSON.stringify(source)};`;
  return (path.endsWith(".wat") ? assembled : parser)(path, source);
}

export const loaders = {
  esbuild: {
    name: "loaders",
    setup: (build) => build.onLoad({ filter: LOADED }, async ({ path }) => ({ contents: await moduleFor(path) })),
  },
  vitest: { name: "loaders", load: (path) => (LOADED.test(path) ? moduleFor(path) : undefined) },
};
