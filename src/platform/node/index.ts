// The platform on Node: desktop VS Code, a remote server, and dtree.
import { availableParallelism, freemem, totalmem } from "node:os";
import { getHeapStatistics } from "node:v8";
import type { Platform } from "../platform";
import { fileVersion, openFile } from "./read";
import { parentPort, startThread } from "./threads";
import { writeAtomically } from "./write";

export const platform: Platform = {
  openFile,
  fileVersion,
  writeAtomically,
  memory() {
    // macOS counts its file cache as used, so its free memory is always near zero.
    const free = process.platform === "darwin" ? totalmem() * 0.75 : freemem();
    return { total: totalmem(), available: Math.min(free, process.constrainedMemory() || Infinity) };
  },
  heap() {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    return { used, limit };
  },
  cores: availableParallelism,
  startThread,
  parentPort,
};
