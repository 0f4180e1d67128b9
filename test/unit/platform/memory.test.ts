import { expect, test } from "vitest";
import { toFailure } from "../../../src/base/errors";
import { availableMemory } from "../../../src/platform/node/memory";
import { checkTableSize } from "../../../src/table/limits";

const GIGABYTE = 2 ** 30;
const large = { system: "win32", total: 64 * GIGABYTE, free: 40 * GIGABYTE, constrained: 0, addressSpace: Infinity };

test.each([
  [{}, 40],
  [{ electron: "39.2.7" }, 6],
  [{ electron: "44.0.0" }, 40],
  [{ electron: "39.2.7", free: 3 * GIGABYTE }, 3],
  [{ system: "darwin", free: 0 }, 48],
  [{ constrained: 2 * GIGABYTE }, 2],
  [{ addressSpace: GIGABYTE }, 1],
])("the tightest limit on memory counts: %o", (facts, gigabytes) => {
  expect(availableMemory({ ...large, ...facts })).toBe(gigabytes * GIGABYTE);
});

test("a table that the machine holds, but desktop VS Code does not, is refused there before it is read", () => {
  const check = (facts) => () => checkTableSize("t.csv", 20_000_000, 25, availableMemory(facts));
  expect(check(large)).not.toThrow();
  expect(check({ ...large, electron: "39.2.7" })).toThrow("holds about 13,000,000 rows. Use a sample");
});

test("an array that cannot be allocated is an offer of a sample, and other range errors are ours", () => {
  const failureOf = (allocate) => {
    try {
      allocate();
    } catch (error) {
      return toFailure(error);
    }
  };
  for (const Kind of [ArrayBuffer, SharedArrayBuffer, Float64Array]) {
    expect(failureOf(() => new Kind(2 ** 52))).toMatchObject({ kind: "input", remedy: "sample" });
  }
  expect(failureOf(() => new Float64Array(-1)).kind).toBe("internal");
});
