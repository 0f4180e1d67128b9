import { expect, test } from "vitest";
import { Random } from "../../../src/base/random";
import { claims } from "../../support/dependent-tables";
import { engine, subjectOf } from "../../support/engine";
import { toCsv } from "../../support/tables";

const outline = (csv) =>
  engine.call("outline", { subject: subjectOf(csv, { exposure: "years", features: ["age"], minLeaf: 200, folds: 3 }) });
const { header, rows, csv } = claims({ count: 12_000, rate: 0.012, young: 3 });

test("rare claims, whose deviance is nearly all noise, still give the split that sets their rate", async () => {
  const { model, notices } = await outline(csv);
  expect(model.nodes[0].split).toMatchObject({ column: "age", threshold: expect.closeTo(30, -0.7) });
  expect(notices).toEqual([]);
});

test.each([1, 2, 3])("the same claims dealt out at random give one leaf (seed %i)", async (seed) => {
  const outcomes = new Random(seed).shuffle(rows.map((row) => row.slice(3)));
  const shuffled = rows.map((row, at) => [...row.slice(0, 3), ...outcomes[at]]);
  const { leaves, notices } = await outline(toCsv(header, shuffled));
  expect([leaves, notices.map(({ kind }) => kind)]).toEqual([1, ["no-better-than-baseline"]]);
});

test("counts beside a column named as their exposure are pointed out, and the offer predicts their rate", async () => {
  const noticesOf = async (names, options) =>
    (await engine.call("outline", { subject: subjectOf(toCsv(names, rows), { folds: 0, maxDepth: 1, ...options }) }))
      .notices;
  const offersOf = (notices) => notices.filter(({ kind }) => kind === "counts").map(({ offer }) => offer.options);
  const named = header.with(3, "PolicyYears");
  expect(offersOf(await noticesOf(named))).toEqual([{ exposure: "PolicyYears" }]);
  expect(offersOf(await noticesOf(named, { exposure: "PolicyYears" }))).toEqual([]);
  expect(offersOf(await noticesOf(header.with(3, "height")))).toEqual([]);
});
