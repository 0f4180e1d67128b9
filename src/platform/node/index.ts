// The platform on Node: desktop VS Code, a remote server, and dtree.
import { availableParallelism } from "node:os";
import { getHeapStatistics } from "node:v8";
import type { Platform } from "../platform";
import { memory } from "./memory";
import { fileVersion, openFile } from "./read";
import { mostThreads, parentPort, startThread } from "./threads";
import { cleanUpOnInterrupt, writeAtomically } from "./write";

export const platform: Platform = {
  openFile,
  fileVersion,
  writeAtomically,
  cleanUpOnInterrupt,
  memory,
  heap() {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    return { used, limit };
  },
  largerHeap: "on a machine with more",
  cores: availableParallelism,
  mostThreads,
  startThread,
  parentPort,
};
