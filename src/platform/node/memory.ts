// How much memory typed arrays could take, which the machine, a container, the runtime and `ulimit -v` each limit.
import { readFileSync } from "node:fs";
import { freemem, totalmem } from "node:os";

const GIGABYTE = 2 ** 30;
/**
 * Before version 44, Electron has 8 GiB for all the typed arrays of a process. A quarter is left for the tables that
 * the engine keeps, and for other extensions.
 */
const ELECTRON_ARRAYS = { before: 44, bytes: 6 * GIGABYTE };

export interface MemoryFacts {
  system: string;
  electron?: string;
  total: number;
  free: number;
  /** A container's limit; 0 for none. */
  constrained: number;
  addressSpace: number;
}

export function availableMemory({ system, electron, total, free, constrained, addressSpace }: MemoryFacts): number {
  // macOS counts its file cache as used, so its free memory is always near zero.
  const unused = system === "darwin" ? total * 0.75 : free;
  const pool = Number.parseInt(electron ?? "", 10) < ELECTRON_ARRAYS.before ? ELECTRON_ARRAYS.bytes : Infinity;
  return Math.min(unused, constrained || Infinity, pool, addressSpace);
}

/** The bytes that `ulimit -v` leaves. Only Linux enforces it. */
export function addressSpaceLeft(): number {
  const figure = (file: string, label: RegExp): number => Number(label.exec(readFileSync(file, "utf8"))?.[1]);
  try {
    const limit = figure("/proc/self/limits", /^Max address space\s+(\d+)/m);
    return limit ? limit - 1024 * figure("/proc/self/status", /^VmSize:\s+(\d+)/m) : Infinity;
  } catch {
    return Infinity;
  }
}

export function memory(): { total: number; available: number } {
  const facts = {
    system: process.platform,
    electron: process.versions.electron,
    total: totalmem(),
    free: freemem(),
    constrained: process.constrainedMemory(),
    addressSpace: addressSpaceLeft(),
  };
  return { total: facts.total, available: availableMemory(facts) };
}
