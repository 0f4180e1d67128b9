import { expect, test } from "vitest";
import { engine, predict, sampleTable, textSource, train } from "../../support/engine";

const [iris, penguins, diabetes] = ["iris", "penguins", "diabetes"].map(sampleTable);
const fileOf = (model) => textSource(JSON.stringify(model), "model.tree.json");
const diff = (older, newer, csv?, limit?) =>
  engine.call("diff", {
    subject: { modelFile: fileOf(newer) },
    older: fileOf(older),
    input: csv && { source: textSource(csv) },
    limit,
  });
const grow = (csv, options) => train(csv, { prune: "none", folds: 0, ...options });

function edited(model, id, change) {
  const copy = structuredClone(model);
  change(copy.nodes[id]);
  return copy;
}

test("a tree does not differ from itself", async () => {
  const model = await grow(penguins, { target: "species" });
  expect(await diff(model, model, penguins)).toMatchObject({
    summary: "No split changed. Every row of table.csv gets the same answer.",
    facts: [],
    splits: [],
    answers: { rows: 344, changed: 0, listed: [] },
  });
});

test("a split is added, removed, moved or replaced", async () => {
  const [stump, deeper] = [await grow(iris, { maxDepth: 1 }), await grow(iris, { maxDepth: 2 })];
  const place = { node: 2, rule: "petal_length > 2.45", rows: 100 };
  const [leaf, split] = ["predicts versicolor", "petal_width ≤ 1.75 (2 leaves)"];
  expect((await diff(stump, deeper)).splits).toEqual([{ kind: "added", ...place, before: leaf, after: split }]);
  expect((await diff(deeper, stump)).splits).toEqual([{ kind: "removed", ...place, before: split, after: leaf }]);
  const moved = edited(deeper, 2, (node) => Object.assign(node.split, { threshold: 1.5 }));
  expect((await diff(deeper, moved)).splits).toEqual([
    { kind: "moved", ...place, before: "petal_width ≤ 1.75", after: "petal_width ≤ 1.5" },
  ]);
  const other = await diff(deeper, await grow(iris, { maxDepth: 2, ignore: ["petal_length"] }));
  expect(other.splits).toMatchObject([{ kind: "replaced", node: 0 }]);
  expect(other.facts).toContainEqual({ name: "Ignore", before: "none", after: "petal_length" });
});

test("branches that only changed places are no change, and a level that changed sides is one", async () => {
  const model = await grow(penguins, { target: "species", features: ["island"], maxDepth: 1 });
  const swapped = edited(model, 0, ({ split, children }) => {
    split.categories.reverse();
    children.reverse();
    split.missingGoesTo = 1 - split.missingGoesTo;
  });
  expect((await diff(model, swapped)).summary).toMatch(/^No split changed\. There is no table/);
  const regrouped = edited(model, 0, ({ split }) => split.categories[0].push(split.categories[1].pop()));
  expect((await diff(model, regrouped)).splits).toMatchObject([
    { kind: "moved", after: "island in {Biscoe, Torgersen}" },
  ]);
  const rerouted = edited(model, 0, ({ split }) => Object.assign(split, { missingGoesTo: 1 - split.missingGoesTo }));
  expect((await diff(model, rerouted)).summary).toMatch(/1 split differs only for a missing value/);
});

test.each([
  ["classes", penguins, { target: "sex", maxDepth: 1 }, { target: "sex", maxDepth: 4 }],
  ["an ensemble", penguins, { target: "sex", maxDepth: 1 }, { target: "sex", ensemble: "forest", trees: 3 }],
  ["numbers", diabetes, { maxLeaves: 3 }, { maxLeaves: 5 }],
])("for %s, the changed rows are those whose predictions differ", async (_, csv, a, b) => {
  const [older, newer] = [await grow(csv, a), await grow(csv, b)];
  const [was, is] = [await predict(older, csv), await predict(newer, csv)];
  const expected = was.flatMap((before, at) => (before === is[at] ? [] : { line: at + 2, before, after: is[at] }));
  const { answers } = await diff(older, newer, csv);
  expect(expected.length).toBeGreaterThan(20);
  expect(answers.listed.toSorted((x, y) => x.line - y.line)).toEqual(expected);
  expect((await diff(older, newer, csv, 5)).answers).toMatchObject({
    changed: expected.length,
    listed: answers.listed.slice(0, 5),
  });
});

test("models of different targets are refused", async () => {
  await expect(diff(await grow(iris, {}), await grow(diabetes, { maxDepth: 1 }))).rejects.toThrow(/same target/);
});
