// The memory that a workspace's orders lie in. One that stays on its thread lies in WebAssembly's, where partition.wat
// rearranges it several times as fast as JavaScript can.

import { newArray, sharedArray } from "../../platform/shared-memory";
import { NEW_VALUE, ROW_SHIFT } from "../data/dataset";
import { KernelScratch } from "./kernel-scratch";
import kernelBytes from "./partition.wat";
import { Scratch } from "./scratch";

const VECTOR = 16;
const SIDES_START = 512;
/** Setting up the memory for fewer entries than this costs more than it saves. */
const FEWEST_KERNEL_ENTRIES = 4000;

export interface Arena {
  /** Orders of the instances, one after another: `BY_INSTANCE`, and then each column's. */
  entries: Int32Array;
  /** While a node is split in two: 1 for an instance going to the first child, -1 to the second, 0 if not yet placed. */
  sides: Int8Array;
  kernel?: Kernel;
}

export interface Kernel {
  /** Partitions the same range of `count` orders by `sides`. The second side will start at `middle`. */
  partition(from: number, middle: number, to: number, count: number): void;
  /** Room for what `renumber` looks up. Partitioning writes over it. */
  ranks: Int32Array;
  /** Renumbers a partitioned range of one order. The second side's instances will start at `base`. */
  renumber(from: number, middle: number, to: number, base: number): void;
}

interface KernelFunctions {
  partitionOrders(from: number, firstLength: number, length: number, count: number, stride: number, held: number): void;
  renumberOrder(from: number, middle: number, to: number, base: number, ranks: number): void;
}

function writeTables(buffer: ArrayBuffer): void {
  const [swizzles, flags] = [new Int32Array(buffer, 0, 64), new Int32Array(buffer, 256, 64)];
  for (let set = 0; set < 16; set++) {
    const lanes = [0, 1, 2, 3].filter((lane) => (set >> lane) & 1);
    lanes.forEach((lane, place) => {
      swizzles[4 * set + place] = 0x03020100 + lane * 0x04040404;
      flags[4 * set + lane] = NEW_VALUE;
    });
  }
}

const kernelMemory = new KernelScratch<KernelFunctions>(kernelBytes, writeTables);

// Shared memory is freed only once every thread has collected its garbage, so the largest array is used again.
const plainMemory = new Scratch<Int32Array>((length) => sharedArray(Int32Array, length));

/** The tables, the sides, the second side as it waits, and the orders. The kernel may overrun each by a vector. */
function layOut(instances: number, orders: number): { held: number; entries: number; end: number } {
  const padded = (bytes: number): number => VECTOR * Math.ceil(bytes / VECTOR + 1);
  const held = SIDES_START + padded(instances);
  const entries = held + padded(4 * instances);
  return { held, entries, end: entries + padded(4 * instances * orders) };
}

export interface Lease extends Arena {
  giveBack(): void;
}

export interface ArenaShape {
  instances: number;
  orders: number;
  /** Room for every row costs nothing until it is written, and serves the next sample too. */
  mostInstances: number;
}

export function plainArena({ instances, orders, mostInstances }: ArenaShape, isShared: boolean): Lease {
  const entries = plainMemory.take(mostInstances * orders);
  const sides = newArray(Int8Array, instances, isShared);
  return { entries, sides, kernel: undefined, giveBack: () => plainMemory.giveBack(entries) };
}

/** Memory in WebAssembly; undefined where that would not pay or cannot run. Every order must be filled before use. */
export function kernelArena({ instances, orders, mostInstances }: ArenaShape): Lease | undefined {
  const bytes = layOut(mostInstances, orders).end;
  if (instances * orders < FEWEST_KERNEL_ENTRIES || !kernelMemory.canHold(bytes)) return undefined;
  const memory = kernelMemory.take(bytes);
  const { buffer, partitionOrders, renumberOrder } = memory;
  const places = layOut(instances, orders);
  const byteOf = (entry: number): number => places.entries + 4 * entry;
  // The kernel looks up the sides of the entries that it overruns.
  new Int32Array(buffer, places.entries + 4 * instances * orders, 4).fill(0);
  return {
    entries: new Int32Array(buffer, places.entries, instances * orders),
    sides: new Int8Array(buffer, SIDES_START, instances),
    kernel: {
      partition: (from, middle, to, count) =>
        partitionOrders(byteOf(from), 4 * (middle - from), 4 * (to - from), count, 4 * instances, places.held),
      ranks: new Int32Array(buffer, places.held, instances),
      renumber: (from, middle, to, base) =>
        renumberOrder(byteOf(from), byteOf(middle), byteOf(to), base << ROW_SHIFT, places.held),
    },
    giveBack: () => kernelMemory.giveBack(memory),
  };
}
