import { expect, test } from "vitest";
import { copiedFlips, days, visits } from "../../support/dependent-tables";
import { engine, sampleTable, subjectOf } from "../../support/engine";
import { toCsv } from "../../support/tables";

async function pointedOut(csv, options = {}) {
  const { notices } = await engine.call("outline", { subject: subjectOf(csv, options) });
  return notices
    .filter(({ kind }) => kind === "grouped-rows" || kind === "time-order")
    .map(({ level, offer, column }) => [level, offer?.options ?? column]);
}

const renamed = ({ header, rows }, name) => toCsv(header.with(0, name), rows);

test.each([
  ["groups that give the target away", visits().csv, {}, [["warning", { group: "customer" }]]],
  ["such groups that are no feature", visits().csv, { ignore: ["customer"] }, [["warning", { group: "customer" }]]],
  ["such groups under any name", visits({ name: "k" }).csv, {}, [["warning", { group: "k" }]]],
  ["such groups in a forest", visits().csv, { ensemble: "forest", trees: 5 }, [["warning", { group: "customer" }]]],
  ["such groups as the only feature", visits().csv, { features: ["customer"] }, [["warning", { group: "customer" }]]],
  [
    "such groups in a table that is thinned",
    visits({ customers: 4000 }).csv,
    { prune: "none", maxDepth: 1 },
    [["warning", { group: "customer" }]],
  ],
  ["groups that make no difference", visits({ quirk: 0 }).csv, {}, [["info", "customer"]]],
  ["harmless groups that no name points to", visits({ quirk: 0, name: "k" }).csv, {}, []],
  ["groups that are already kept whole", visits().csv, { group: "customer" }, []],
  ["a level that wanders in time", days().csv, {}, [["warning", { time: "day" }]]],
  ["dates that make no difference", days({ step: 0 }).csv, {}, [["info", "day"]]],
  ["dates of birth", renamed(days(), "birth_date"), {}, []],
  ["a time that is already followed", days().csv, { time: "day" }, []],
  ["a table that is not scored", days().csv, { folds: 0 }, []],
])("%s", async (_, csv, options, expected) => {
  expect(await pointedOut(csv, options)).toEqual(expected);
});

test.each(["iris", "penguins", "diabetes", "wine", "breast_cancer"])(
  "%s looks neither grouped nor ordered",
  async (name) => {
    expect(await pointedOut(sampleTable(name), name === "penguins" ? { target: "species" } : {})).toEqual([]);
  },
);

test("the warning of duplicates says what they still affect", async () => {
  const said = async (options) => {
    const { notices } = await engine.call("outline", {
      subject: subjectOf(copiedFlips().csv, { ignore: ["w"], ...options }),
    });
    return notices.find(({ kind }) => kind === "duplicate-rows")?.message;
  };
  expect(await said({})).toMatch(/^400 rows \(66.7%\) are duplicates.*do not flatter the score/);
  expect(await said({ prune: "cv" })).toMatch(/the tree may be too large/);
  expect(await said({ splitCopies: true })).toBeUndefined();
});
