import Papa from "papaparse";
import { expect, test } from "vitest";
import { exportModel } from "../../../src/export";
import { pathTo } from "../../../src/model/nodes";
import { conditionsTo, mergedConditions } from "../../../src/model/words";
import { predict, sampleTable, train } from "../../support/engine";
import { seededRandom } from "../../support/export-cases";
import { chain, shuffled } from "../../support/random-models";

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

test("in a deep tree, a node's conditions are those of its whole path, whichever was asked about before", () => {
  const { nodes, columns } = chain(200, (level) => +(level % 3 > 0));
  for (const id of shuffled([...nodes.keys()], seededRandom())) {
    expect(conditionsTo(nodes, id, columns)).toEqual(mergedConditions(pathTo(nodes, id), columns));
  }
});
