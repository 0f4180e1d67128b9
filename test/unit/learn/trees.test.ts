import { describe, expect, test } from "vitest";
import { GrownTree } from "../../../src/learn/prune/cost-complexity";
import { estimatedErrors, upperQuantile } from "../../../src/learn/prune/pessimistic";
import { smallestWithinOneError } from "../../../src/learn/prune/size-selection";
import { loadModel } from "../../../src/model/format/load";
import { pathTo } from "../../../src/model/nodes";
import scikitLearn from "../../fixtures/scikit-learn.json";
import { engine, predict, sampleTable, subjectOf, train } from "../../support/engine";
import { weather } from "../../support/tables";

const iris = sampleTable("iris");
const sepals = { features: ["sepal_length", "sepal_width"], criterion: "entropy", maxDepth: 3, prune: "none" };
const leavesOf = ({ nodes }) => nodes.filter(({ split }) => !split);

describe("CART", () => {
  test("iris's sepals by entropy", async () => {
    const { nodes, training } = await train(iris, sepals);
    const [root, low, high] = [nodes[0], ...nodes[0].children.map((child) => nodes[child])];
    expect(root.split).toMatchObject({ column: "sepal_length", threshold: 5.55 });
    expect(root.impurity).toBeCloseTo(1.584962500721156, 14);
    expect(low.impurity).toBeCloseTo(0.8128223064150747, 14);
    expect(high.impurity).toBeCloseTo(1.167065448996099, 14);
    expect(root.impurity - root.split.gain).toBeCloseTo(1.0277298129142294, 14);
    expect(training.accuracy).toBe(121 / 150);
    expect(nodes.find(({ rows }) => rows === 47).split).toMatchObject({ threshold: 5.35, tiedWith: ["sepal_width"] });
  });

  test("a leaf says why it stopped", async () => {
    const stops = async (csv, options) =>
      new Set(leavesOf(await train(csv, { prune: "none", ...options })).map(({ stop }) => stop));
    expect(await stops(iris, { maxDepth: 1 })).toEqual(new Set(["pure", "max-depth"]));
    expect(await stops(iris, { maxLeaves: 2 })).toEqual(new Set(["pure", "max-leaves"]));
    expect(await stops(iris, { minSplit: 101 })).toEqual(new Set(["pure", "min-split"]));
    expect(await stops(iris, { minLeaf: 76 })).toEqual(new Set(["min-leaf"]));
    expect(await stops("x,y\n1.5,a\n1.5,b\n1.5,a\n", {})).toEqual(new Set(["identical"]));
    expect(await stops("a,b,y\n0,0,p\n0,1,q\n1,0,q\n1,1,p\n", { algorithm: "id3" })).toEqual(new Set(["no-gain"]));
  });

  test("2,000 rows give a tree 1,999 deep, which every kind of pruning can take", async () => {
    const csv = `x,y\n${Array.from({ length: 2000 }, (_, x) => `${x},${"ab"[x % 2]}\n`).join("")}`;
    const options = { features: ["x"], folds: 0, prune: "none" };
    const model = await train(csv, options);
    expect(leavesOf(model)).toHaveLength(2000);
    expect(await predict(model, "x\n1000\n1999\n")).toEqual(["a", "b"]);
    expect(leavesOf(await train(csv, { ...options, ccpAlpha: 0.001, mergeLeaves: true }))).toHaveLength(1);
  });

  test("balanced classes weigh the same", async () => {
    const { nodes } = await train(sampleTable("breast_cancer"), { classWeight: "balanced", maxDepth: 0 });
    expect(nodes[0].rows).toBe(569);
    for (const count of nodes[0].counts) expect(count).toBeCloseTo(284.5, 9);
  });

  test("merging leaves changes no prediction", async () => {
    const [plain, merged] = [await train(iris, sepals), await train(iris, { ...sepals, mergeLeaves: true })];
    expect(leavesOf(merged).length).toBeLessThan(leavesOf(plain).length);
    expect(await predict(merged, iris)).toEqual(await predict(plain, iris));
  });
});

describe("missing values", () => {
  const csv = "a,b,y\n1.5,70,p\n2.5,60,p\n3.5,50,p\n4.5,40,q\n5.5,30,q\n6.5,20,q\n7.5,65,q\n";

  test("a table with no gaps has surrogates, which route a row before the majority does", async () => {
    const model = await train(csv);
    const surrogate = { column: "b", threshold: 45, lowGoesTo: 1, agreement: 6 / 7, adjusted: 2 / 3 };
    expect(model.nodes[0].split).toMatchObject({
      column: "a",
      threshold: 4,
      surrogates: [surrogate],
      missingGoesTo: 1,
    });
    expect(await predict(model, "a,b,z\n,55,1\n,35,1\n,,1\n")).toEqual(["p", "q", "q"]);
    expect((await train(csv, { surrogates: 0 })).nodes[0].split.surrogates).toBeUndefined();
  });

  test("a learned direction sends them with the rows that they resemble", async () => {
    const model = await train(`${csv},,p\n,,p\n`, { missing: "learned" });
    expect(model.nodes.map(({ rows }) => rows)).toEqual([9, 5, 4]);
    expect(model.nodes[0].split.missingGoesTo).toBe(0);
  });

  test("C4.5 shares them out as the present rows are divided", async () => {
    const { nodes } = await train(`${csv},,p\n`, { algorithm: "c45", prune: "none" });
    expect(nodes[0].split).toMatchObject({ threshold: 3.5, missingGoesTo: "all" });
    expect(nodes[1].counts[0]).toBeCloseTo(3 + 3 / 7, 12);
    expect(nodes[2].counts[0]).toBeCloseTo(4 / 7, 12);
  });
});

describe("ID3 and C4.5", () => {
  test("the weather table's root", async () => {
    const id3 = await train(weather, { algorithm: "id3" });
    expect(id3.nodes[0].split).toMatchObject({ column: "outlook", categories: [["overcast"], ["rainy"], ["sunny"]] });
    expect(id3.nodes[0].split.gain).toBeCloseTo(0.24675, 5);
    expect(leavesOf(id3)).toHaveLength(5);
    const { split } = (await train(weather, { algorithm: "c45" })).nodes[0];
    expect(split.splitInformation).toBeCloseTo(1.57741, 5);
    expect(split.gainRatio).toBeCloseTo(0.15643, 5);
  });

  test("a level that a split never saw takes that node's answer", async () => {
    const model = await train(weather, { algorithm: "id3" });
    expect(await predict(model, "outlook,temperature,humidity,windy\nfoggy,hot,high,true\n")).toEqual(["yes"]);
  });

  test("J48's tree for iris, with observed thresholds", async () => {
    const { nodes } = await train(iris, { algorithm: "c45" });
    expect(nodes.flatMap(({ split }) => (split ? [`${split.column} ${split.threshold}`] : []))).toEqual([
      "petal_width 0.6",
      "petal_width 1.7",
      "petal_length 4.9",
      "petal_width 1.5",
    ]);
  });

  test("the pessimistic estimate", () => {
    expect(upperQuantile(0.25)).toBeCloseTo(0.6744897501960817, 12);
    expect(upperQuantile(1e-6)).toBeCloseTo(4.753424308822899, 7);
    expect(upperQuantile(0.5)).toBe(0);
    // Quinlan's worked example: U(0, 6) = 0.206 and U(0, 9) = 0.143.
    expect(estimatedErrors(6, 0, 0.25, upperQuantile(0.25)) / 6).toBeCloseTo(0.206, 3);
    expect(estimatedErrors(9, 0, 0.25, upperQuantile(0.25)) / 9).toBeCloseTo(0.143, 3);
  });
});

describe("cost-complexity pruning", () => {
  test.each(Object.entries(scikitLearn.pruningPaths))("%s has scikit-learn's path", async (name, stored) => {
    const { predictor } = loadModel(await train(sampleTable(name), { ...stored.options, ccpAlpha: 0 }));
    const { steps } = new GrownTree(predictor.tree).path;
    // scikit-learn lists an alpha once for each branch that it cuts.
    const last = stored.alphas.flatMap((alpha, at) => (stored.alphas[at + 1] - alpha < 1e-12 ? [] : [at]));
    expect(steps).toHaveLength(last.length);
    for (const [step, at] of last.entries()) {
      expect(steps[step].alpha).toBeCloseTo(stored.alphas[at], 8);
      expect(steps[step].impurity).toBeCloseTo(stored.impurities[at], 8);
    }
  });

  test("the smallest tree within one standard error of the best is chosen", async () => {
    expect(smallestWithinOneError([0.3, 0.2, 0.24, 0.26, 0.5].map((error) => ({ error, standardError: 0.05 })))).toBe(
      2,
    );
    const diabetes = sampleTable("diabetes");
    const { steps, recommended } = await engine.call("sizeCurve", { subject: subjectOf(diabetes, { prune: "cv" }) });
    expect(leavesOf(await train(diabetes, { prune: "cv" }))).toHaveLength(steps[recommended].leaves);
    expect(steps[recommended].leaves).toBeGreaterThan(1);
    expect(steps[recommended].leaves).toBeLessThan(12);
  });
});

describe("edits", () => {
  async function swapTie() {
    const { nodes } = await train(iris, sepals);
    const id = nodes.findIndex(({ rows }) => rows === 47);
    return { id, edit: { path: pathTo(nodes, id), action: "split", rule: { column: "sepal_width", threshold: 3.05 } } };
  }

  test("a split by hand replaces the found one, is marked, and is not covered by the score", async () => {
    const { id, edit } = await swapTie();
    const { nodes, evaluation, edits } = await train(iris, sepals, [edit]);
    expect(nodes[id].split).toMatchObject({ ...edit.rule, manual: true });
    expect(nodes[id].children.map((child) => nodes[child].counts)).toEqual([
      [7, 1, 0],
      [39, 0, 0],
    ]);
    expect([evaluation.excludesEdits, edits]).toEqual([true, [edit]]);
  });

  test("an edit lasts while the tree asks the same questions above it", async () => {
    const { edit } = await swapTie();
    const applies = async (options) =>
      (await engine.call("train", { subject: subjectOf(iris, options, [edit]) })).editsApplied;
    expect(await applies({ ...sepals, maxDepth: 5 })).toEqual([true]);
    expect(await applies({})).toEqual([false]);
  });

  test.each(["cart", "c45", "id3"])(
    "%s regrows below a typed threshold, and a branch can be pruned",
    async (algorithm) => {
      const rule = { column: "sepal_width", threshold: 3.03 };
      const edits = [
        { path: [], action: "split", rule },
        { path: [{ ...rule, branch: 0 }], action: "prune" },
      ];
      const { nodes } = await train(iris, { algorithm }, edits);
      expect(nodes[0].split).toMatchObject(rule);
      expect(nodes[1]).toMatchObject({ rows: 83, stop: "manual" });
      expect(nodes[2].split.gain).toBeGreaterThan(0.3);
    },
  );

  test("a leaf at the depth limit can be split, but not by a rule that leaves a side empty", async () => {
    const options = { maxDepth: 0 };
    expect((await train(iris, options, [{ path: [], action: "split" }])).nodes).toHaveLength(3);
    const rule = { column: "petal_width", threshold: 99 };
    expect((await train(iris, options, [{ path: [], action: "split", rule }])).nodes).toHaveLength(1);
  });
});
