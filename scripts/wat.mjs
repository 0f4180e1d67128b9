// Lets source import a WebAssembly text file as its assembled bytes, in the bundles and in the tests.
import { readFile } from "node:fs/promises";

const WAT = /\.wat$/;

async function moduleFor(path) {
  const { default: loadWabt } = await import("wabt");
  const parsed = (await loadWabt()).parseWat(path, await readFile(path, "utf8"));
  parsed.validate();
  return `export default new Uint8Array([${parsed.toBinary({}).buffer}]);`;
}

export const watPlugins = {
  esbuild: {
    name: "wat",
    setup: (build) => build.onLoad({ filter: WAT }, async ({ path }) => ({ contents: await moduleFor(path) })),
  },
  vitest: { name: "wat", load: (path) => (WAT.test(path) ? moduleFor(path) : undefined) },
};
