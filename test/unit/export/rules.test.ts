import Papa from "papaparse";
import { expect, test } from "vitest";
import { exportModel } from "../../../src/export";
import { predict, sampleTable, train } from "../../support/engine";

/** Reads one condition as a person would. */
function holds(condition, row) {
  const levels = /^(\w+) (?:is (.*)|in \{(.*)\})$/.exec(condition);
  if (levels) return (levels[2] ?? levels[3]).split(", ").includes(row[levels[1]]);
  const [, above = -Infinity, column, sign, limit] = /^(?:(\S+) < )?(\w+) ([≤>]) (\S+)$/.exec(condition);
  return Number(row[column]) > Number(above) && Number(row[column]) <= Number(limit) === (sign === "≤");
}

test.each(["cart", "id3", "c45"])(
  "%s: exactly one rule fits each complete row, and it predicts as we do",
  async (algorithm) => {
    const csv = sampleTable("penguins");
    const model = await train(csv, { target: "species", algorithm, prune: "none", folds: 0 });
    const { text } = exportModel(model, { format: "rules" });
    const rules = Array.from(text.matchAll(/^Rule .*\n((?: {2}(?:if|and) .*\n)+) {2}then species = (.*)/gm));
    const predictions = await predict(model, csv);
    const rows = Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
    const complete = [...rows.entries()].filter(([, row]) => !Object.values(row).includes(""));
    expect(complete).toHaveLength(333);
    for (const [at, row] of complete) {
      const fitting = rules.filter(([, clauses]) =>
        clauses.match(/(?<=^.{7}).+/gm).every((clause) => holds(clause, row)),
      );
      expect(fitting.map(([, , label]) => label)).toEqual([predictions[at]]);
    }
  },
);
