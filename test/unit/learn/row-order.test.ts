import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { train } from "../../support/engine";
import { tablesWithLearners, toCsv } from "../../support/tables";

/** Sums may differ in their last digits, but nothing that is decided by them. */
function expectAlike(one, other, at = "") {
  if (typeof one === "number" && typeof other === "number") {
    if (Math.abs(one - other) > 1e-9 * Math.max(1, Math.abs(one))) expect(other, at).toBe(one);
  } else if (one && other && typeof one === "object") {
    for (const key of Object.keys({ ...one, ...other })) expectAlike(one[key], other[key], `${at}.${key}`);
  } else if (one !== other) expect(other, at).toBe(one);
}

const extras = fc.constantFrom(
  {},
  { maxLeaves: 6 },
  { minLeaf: 3 },
  { prune: "cv" },
  { prune: undefined },
  { classWeight: "balanced" },
);

test("with decimal weights, whose sums round, rows in another order give the same tree and scores", () =>
  fc.assert(
    fc.asyncProperty(
      tablesWithLearners({ minRows: 20, maxRows: 130 }),
      extras,
      fc.nat(),
      async (table, extra, seed) => {
        fc.pre(!extra.classWeight || table.options.task === "classification");
        const random = new Random(seed);
        const rows = table.rows.map((row) => [...row, (1 + random.below(seed % 2 ? 3 : 7)) / 10]);
        const options = { ...table.options, ...extra, weights: "w", folds: 3 };
        const [one, other] = await Promise.all(
          [rows, rows.toReversed()].map((ordered) => train(toCsv([...table.header, "w"], ordered), options)),
        );
        for (const key of ["nodes", "pruning", "training", "evaluation"]) expectAlike(one[key], other[key], key);
      },
    ),
    { numRuns: 100 },
  ));
