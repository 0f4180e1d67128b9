// Preloaded into dtree: ends its standard error with the process's peak memory.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => console.error(JSON.stringify({ peakMb: process.resourceUsage().maxRSS / 1024 })));
}
