// The platform in a browser: one worker, no disk, and a share of the tab's memory.
import type { Platform } from "../platform";
import { parentPort } from "./parent";

const GIGABYTE = 2 ** 30;

/** A browser does not say how full a worker's heap is, and ends the whole tab when it overflows, so this is cautious. */
const HEAP = { used: 0, limit: GIGABYTE };

function memory(): { total: number; available: number } {
  // Only Chromium says how much memory the machine has.
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  const total = Math.min(deviceMemory, 8) * GIGABYTE;
  return { total, available: total / 4 };
}

/** The editor hands files over as bytes, and asks for one thread. */
function lacking(what: string): () => never {
  return () => {
    throw new Error(`A browser's worker has no ${what}.`);
  };
}

export const platform: Platform = {
  openFile: lacking("disk"),
  fileVersion: lacking("disk"),
  writeAtomically: lacking("disk"),
  cleanUpOnInterrupt: lacking("process"),
  memory,
  heap: () => HEAP,
  largerHeap: "in desktop VS Code",
  cores: () => 1,
  mostThreads: () => 1,
  startThread: lacking("threads of its own"),
  parentPort,
};
