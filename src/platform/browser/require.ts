// The first code that the worker runs. It gives the coordinator's bundle the `require` that it would have on Node.
import * as runtime from "../runtime";
import { requestBundle } from "./parent";

const loaded = new Map<string, Promise<unknown>>();

/** Evaluates a CommonJS bundle, as VS Code does an extension's. */
async function load(name: string): Promise<unknown> {
  const module = { exports: {} };
  new Function("module", "exports", new TextDecoder().decode(await requestBundle(name)))(module, module.exports);
  return module.exports;
}

/** Any bundle but the runtime's is asked for by an `import()`, which waits for whatever has a `then`. */
function require(path: string): object {
  const name = path.replace("./", "");
  if (name === "runtime.js") return runtime;
  const bundle = loaded.get(name) ?? load(name);
  loaded.set(name, bundle);
  // biome-ignore lint/suspicious/noThenProperty: esbuild copies a module's properties, which a promise would not survive.
  return { then: bundle.then.bind(bundle) };
}

Object.assign(self, { require });
