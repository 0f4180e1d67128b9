// Runs dtree with this script's arguments, and keeps the bytecode of every function that ran for src/cli/start.ts.
const { writeFileSync } = require("node:fs");
const { cacheFile, script } = require("../dist/cli.js");

process.on("exit", () => writeFileSync(cacheFile, script.createCachedData()));
