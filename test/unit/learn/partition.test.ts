// Both ways of partitioning, in JavaScript and in WebAssembly, held to filtering each order.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inlineExecutor } from "../../../src/base/executor";
import { range } from "../../../src/base/numbers";
import { Random } from "../../../src/base/random";
import { kernelArena, plainArena } from "../../../src/learn/workspace/arena";
import { partitionColumns, partitionInstances } from "../../../src/learn/workspace/partition";

const COLUMNS = 3;

/** Instances in order as entries, flagged where their value changes. The highest value stands for a missing one. */
function orderOf(instances, values, missing) {
  return instances.map((instance, at) => {
    const isNew = at === 0 || values[instance] !== values[instances[at - 1]];
    return (instance << 2) | (values[instance] === missing ? 2 : 0) | +isNew;
  });
}

test.each([
  ["JavaScript", (shape) => plainArena(shape, false)],
  ["WebAssembly", kernelArena],
])("splitting again and again in %s keeps every order sorted and flagged, and other nodes as they were", (_, lease) => {
  const shapes = {
    seed: fc.nat(),
    size: fc.constantFrom(1000, 1001, 1002, 1003, 20_000),
    spread: fc.constantFrom(2, 9, 5000),
  };
  fc.assert(
    fc.property(fc.record(shapes), ({ seed, size, spread }) => {
      const random = new Random(seed);
      const arena = lease({ instances: size, orders: COLUMNS + 1, mostInstances: size });
      const values = range(COLUMNS).map(() => range(size).map(() => random.below(spread)));
      const ordersOf = (nodes) => [
        ...nodes.flat().map((instance) => instance << 2),
        ...values.flatMap((column) =>
          nodes.flatMap((node) =>
            orderOf(
              node.toSorted((a, b) => column[a] - column[b]),
              column,
              spread - 1,
            ),
          ),
        ),
      ];
      const nodes = [range(size)];
      arena.entries.set(ordersOf(nodes));
      const space = { ...arena, rows: range(size) };
      for (let split = 0; split < 60; split++) {
        const at = random.below(nodes.length);
        const [node, share] = [nodes[at], 1 + random.below(9)];
        for (const instance of node) arena.sides[instance] = random.below(10) < share ? 1 : -1;
        const children = [1, -1].map((side) => node.filter((instance) => arena.sides[instance] === side));
        if (children.some(({ length }) => length === 0)) continue;
        const start = nodes.slice(0, at).flat().length;
        const span = { space, start, end: start + node.length };
        partitionInstances(span, start + children[0].length, inlineExecutor());
        partitionColumns(span, start + children[0].length, range(COLUMNS), inlineExecutor());
        nodes.splice(at, 1, ...children);
      }
      expect(ordersOf(nodes).findIndex((entry, at) => entry !== arena.entries[at])).toBe(-1);
      arena.giveBack();
    }),
    { numRuns: 30 },
  );
});
