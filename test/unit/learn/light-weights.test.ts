import { expect, test } from "vitest";
import { engine, sampleTable, subjectOf, train } from "../../support/engine";

const iris = sampleTable("iris");
const withWeight = (weight) => iris.trim().replace(/$/gm, `,${weight}`).replace(`,${weight}`, ",survey weight");
const weighted = { target: "species", weights: "survey weight", folds: 0 };

async function warningFor(weight, options) {
  const subject = subjectOf(withWeight(weight), { ...weighted, ...options });
  return (await engine.call("outline", { subject })).notices.find(({ kind }) => kind === "light-weights");
}

test("C4.5 points to weights that sum to 1, and its offer gives the tree of equal rows", async () => {
  const { message, offer } = await warningFor(1 / 150, { algorithm: "c45" });
  expect(message).toContain('"survey weight" adds up to 1 over 150 rows');
  const scaled = await train(withWeight(1 / 150), { ...weighted, algorithm: "c45", ...offer.options });
  const unweighted = await train(iris, { algorithm: "c45", folds: 0 });
  const questions = ({ nodes }) => nodes.map(({ split }) => [split?.column, split?.threshold]);
  expect(questions(scaled)).toEqual(questions(unweighted));
  expect(scaled.columns).toEqual(unweighted.columns);
});

test("only small weights, where they count as cases, are warned of", async () => {
  expect(await warningFor(0.01, { prune: "pessimistic" })).toBeDefined();
  expect(await warningFor(0.01, {})).toBeUndefined();
  expect(await warningFor(0.9, { algorithm: "c45" })).toBeUndefined();
});
