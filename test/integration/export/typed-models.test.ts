// Exported code against our own prediction, on models that are made up to be hard.
import { describe, test } from "vitest";
import { awkwardRows, caseOf, seededRandom } from "../../support/export-cases";
import { bush, chain, linksFor, modelOf, randomModel } from "../../support/random-models";
import { expectAgreement, runners } from "./runners";

const random = seededRandom();

/** A quarter is a share that many nodes have exactly. */
const CUTOFFS = [0.25, 0.25, 0.1, 0.7, 0.7, 2];

function randomCases(choices, hasCutoff = false) {
  const methods = ["tree", "tree", "tree", "tree", "forest", "adaboost", "boosting", "blend", "stack"];
  return methods.flatMap((method) =>
    (hasCutoff ? [2, 3] : [0, 2, 3]).flatMap((classCount) =>
      [false, true].map((isShared) => {
        const { model, rows } = randomModel(random, method, classCount, isShared);
        const pick = (list) => list[Math.floor(random() * list.length)];
        if (hasCutoff) model.decision = { positive: pick(model.classes), cutoff: pick(CUTOFFS) };
        const name = `${method}, ${classCount} classes${isShared ? ", shared rows" : ""}`;
        return caseOf(name, model, awkwardRows(model, rows, choices ? 25 : 80, random), choices);
      }),
    ),
  );
}

function largeCases() {
  const rows = Array.from({ length: 60 }, (_, at) => new Map(Object.entries({ a: at * 35, b: -at * 34 })));
  const gappy = (model) => [...rows, ...awkwardRows(model, rows, 20, random)];
  const stump = (at) => chain(1, () => at % 2).nodes;
  const many = (method) => {
    const trees = Array.from({ length: 1100 }, (_, at) => ({ vote: 1 + at / 7, nodes: stump(at) }));
    const ensemble = { method, trees: method === "forest" ? trees.map(({ nodes }) => ({ nodes })) : trees };
    return modelOf({ ...chain(1, () => 0), nodes: [], ensemble });
  };
  const chains = Object.entries({
    "depth 2,000, to the right": chain(2000, () => 0, 1),
    "depth 2,000, to the left": chain(2000, () => 1, 0),
    "depth 2,000, zigzag": chain(2000, (level) => level % 2),
    "depth 300, shared rows": chain(300, (level) => level % 2, "all"),
    "1,100 trees": many("forest"),
    "1,100 votes": many("adaboost"),
  }).map(([name, model]) => caseOf(name, model, gappy(model)));
  const spread = Array.from({ length: 300 }, (_, at) => new Map(Object.entries({ a: at * 7, b: "lmr"[at % 3] })));
  const bushy = bush(11);
  return [...chains, caseOf("2,048 leaves of depth 11", bushy, [...spread, ...awkwardRows(bushy, spread, 50, random)])];
}

function oneClassCases() {
  return ["tree", "blend"].map((method) => {
    const { model, rows } = randomModel(random, method, 1, true);
    return caseOf(`${method}, one class`, model, rows);
  });
}

const cases = [...randomCases(), ...oneClassCases(), ...largeCases()];

describe("exported code predicts as we do, with odd names, gaps, thresholds, ties and any depth", () => {
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, cases));
});

function foreignCases(choices) {
  return [0, 2, 3].flatMap((classCount) => {
    const boosters = linksFor(classCount).map((link) => ["boosting", link]);
    return [["tree"], ["tree"], ["forest"], ...boosters].flatMap(([method, link]) =>
      [false, true].map((isShared) => {
        const { model, rows } = randomModel(random, method, classCount, isShared, { link });
        return caseOf(
          `${method}, ${link}, ${classCount} classes`,
          model,
          awkwardRows(model, rows, 60, random),
          choices,
        );
      }),
    );
  });
}

const optionCases = [...randomCases({ details: true }), ...randomCases({ details: true, plain: true }).slice(12)];

describe("so do its probabilities and leaves, and its plain form", () => {
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, optionCases));
});

const cutoffCases = [...randomCases({}, true), ...randomCases({ details: true }, true)];

describe("and it follows a cutoff", () => {
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, cutoffCases));
});

const otherLibrariesCases = [...foreignCases(), ...foreignCases({ details: true, plain: true })];

describe("and other libraries' links, zeros that are gaps, and branches for other levels", () => {
  test.each(Object.keys(runners))("%s", (language) => expectAgreement(language, otherLibrariesCases));
});
