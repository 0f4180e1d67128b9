// What a warning offers must score better than what it warns of.
import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { engine, subjectOf, train } from "../../support/engine";
import { toCsv } from "../../support/tables";

/** So many cells along a line, high and low by turns, under noise. */
function cells(count) {
  const random = new Random(1);
  const rows = Array.from({ length: 1500 }, (_, at) => {
    const cell = at % count;
    return [cell + random.below(64) / 128, 100 * (cell % 2) + random.below(880) / 8];
  });
  return toCsv(["place", "y"], rows);
}

test.each([
  [5, { prune: "auto" }],
  [250, undefined],
])("an overfitted tree of %i cells is offered automatic pruning only if that scores better", async (count, offered) => {
  const csv = cells(count);
  const { notices, model } = await engine.call("train", { subject: subjectOf(csv, { prune: "none" }) });
  expect(notices.find(({ kind }) => kind === "overfit").offer?.options).toEqual(offered);
  expect((await train(csv, { prune: "auto" })).evaluation.r2 > model.evaluation.r2).toBe(offered !== undefined);
});
