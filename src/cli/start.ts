#!/usr/bin/env node
// Starts dtree from the bytecode that the build kept, since compiling is a seventh of the wait on a small table.
// V8 passes over bytecode from another version of itself, and compiles as usual.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const filename = join(__dirname, "cli.main.js");
export const cacheFile: string = join(__dirname, "cli.cache");
export const script: Script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(cacheFile),
});

script.runInThisContext()(require, __filename, __dirname);

// Node 20's V8 optimises functions sooner and at greater length, and grows its nursery later, than suits a run of a
// second. Flags are set last, and not while the build keeps bytecode, because bytecode serves only under the flags that
// it was made with.
if (require.main === module && process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--interrupt-budget=200000 --max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling");
  setFlagsFromString("--semi-space-growth-factor=16");
}
