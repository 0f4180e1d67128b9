// Grouped and time-ordered scores, and Poisson trees, against scikit-learn and rpart themselves.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { ensurePython, ensureR } from "../../scripts/programs.mjs";
import { claims, days, foldsOf, visits } from "../support/dependent-tables";
import { engine, predict, textSource, train } from "../support/engine";
import { makeTable, toCsv } from "../support/tables";

function python(program, given) {
  const opening = "import json, sys, numpy as np\nglobals().update(json.load(sys.stdin))\n";
  return JSON.parse(execFileSync(ensurePython(), ["-c", opening + program], { input: JSON.stringify(given) }));
}

const SCORES = `
from sklearn import metrics, model_selection, tree
answers = []
for case in cases:
    x, y, truth, said = np.array(case["x"]), np.array(case["y"]), [], []
    folds = [(fold["training"], fold["heldOut"]) for fold in case["folds"]]
    hasClasses = y.dtype.kind == "U"
    for training, heldOut in folds:
        kind = tree.DecisionTreeClassifier if hasClasses else tree.DecisionTreeRegressor
        model = kind(max_depth=2, min_samples_leaf=15, random_state=0).fit(x[training], y[training])
        truth += list(y[heldOut])
        said += list(model.predict_proba(x[heldOut])[:, 1] if hasClasses else model.predict(x[heldOut]))
    scores = (
        {"auc": metrics.roc_auc_score(truth, said), "accuracy": np.mean((np.array(said) > 0.5) == (np.array(truth) == "q"))}
        if hasClasses else {"r2": metrics.r2_score(truth, said), "mae": metrics.mean_absolute_error(truth, said)}
    )
    inTime = [[a.tolist(), b.tolist()] for a, b in model_selection.TimeSeriesSplit(len(folds)).split(x)] if len(folds) > 1 else None
    answers.append({"scores": scores, "inTime": inTime})
print(json.dumps(answers))`;

test("grouped and time-ordered scores are scikit-learn's on the same splits, and the periods are TimeSeriesSplit's", async () => {
  const asClasses = ({ header, rows }) => {
    const middle = rows.map((row) => row.at(-1)).sort((a, b) => a - b)[rows.length >> 1];
    return { header, rows: rows.map((row) => row.with(-1, row.at(-1) > middle ? "q" : "p")) };
  };
  const grouped = { group: "customer", features: ["height", "dose"] };
  const timed = { time: "day", features: ["heat"] };
  const asked = [
    [visits(), grouped],
    [asClasses(visits()), { ...grouped, folds: 4 }],
    [visits(), { ...grouped, holdout: 0.25 }],
    [days({ count: 365 }), timed],
    [asClasses(days({ step: 1 })), { ...timed, folds: 3 }],
    [days(), { ...timed, holdout: 0.25 }],
  ];
  const cases = [];
  for (const [{ header, rows }, given] of asked) {
    const [csv, options] = [toCsv(header, rows), { ...given, prune: "none", maxDepth: 2, minLeaf: 15 }];
    const [x, y] = [rows.map((row) => row.slice(1, -1)), rows.map((row) => row.at(-1))];
    cases.push({ x, y, folds: await foldsOf(csv, options), ours: (await train(csv, options)).evaluation });
  }
  for (const [at, { scores, inTime }] of python(SCORES, { cases }).entries()) {
    const { ours, folds } = cases[at];
    for (const [name, score] of Object.entries(scores)) expect(ours[name], `${at} ${name}`).toBeCloseTo(score, 10);
    const splits = folds.map(({ training, heldOut }) => [training, heldOut.toSorted((a, b) => a - b)]);
    if (ours.time && ours.folds) expect(splits).toEqual(inTime);
  }
});

const POISSON = `
from sklearn.tree import DecisionTreeRegressor
x, counts, years = map(np.array, (x, counts, years))
trees = [
    DecisionTreeRegressor(criterion="poisson", max_depth=4, min_samples_leaf=20, random_state=0).fit(x, y, sample_weight=w).tree_
    for y, w in [(counts / years, years), (counts, None)]
]
print(json.dumps([np.c_[t.n_node_samples, t.impurity, t.value[:, 0, 0]].tolist() for t in trees]))`;

test("a Poisson tree is scikit-learn's node for node, with an exposure and without", async () => {
  const { csv, rows } = claims();
  const column = (at) => rows.map((row) => row[at]);
  const theirs = python(POISSON, { x: rows.map((row) => [row[0], row[2]]), counts: column(4), years: column(3) });
  const options = { criterion: "poisson", features: ["age", "power"], prune: "none", maxDepth: 4, minLeaf: 20 };
  for (const [at, exposure] of ["years", undefined].entries()) {
    const { nodes } = await train(csv, { ...options, exposure, folds: 0 });
    expect(nodes.length).toBeGreaterThan(15);
    expect(nodes.map(({ rows, impurity, value }) => [rows, impurity, value])).toEqual(
      theirs[at].map((node) => node.map((figure) => expect.closeTo(figure, 9))),
    );
  }
});

test("with levels too, the rates are rpart's once its prior is made vague", async () => {
  const { csv } = claims();
  const program = `
    d <- read.csv(file("stdin"), stringsAsFactors = TRUE)
    control <- rpart::rpart.control(maxdepth = 2, minbucket = 50, cp = 0, xval = 0)
    fit <- rpart::rpart(cbind(years, claims) ~ age + zone + power, d, method = "poisson", parms = list(shrink = 1e6), control = control)
    cat(sprintf("%.15g", c(fit$frame$dev[1], predict(fit))))`;
  const [deviance, ...rates] = String(execFileSync(ensureR(), ["-e", program], { input: csv }))
    .split(" ")
    .map(Number);
  const model = await train(csv, { exposure: "years", prune: "none", maxDepth: 2, minLeaf: 50, folds: 0 });
  expect(model.nodes.some(({ split }) => split?.column === "zone")).toBe(true);
  expect(2 * model.nodes[0].impurity * model.nodes[0].weight).toBeCloseTo(deviance, 6);
  expect(await predict(model, csv)).toEqual(rates.map((rate) => expect.closeTo(rate, 8)));
});

const METRICS = `
from sklearn import metrics
y, p = np.array(truth), np.array(probabilities)
print(json.dumps({
    "auc": metrics.roc_auc_score(y, p, multi_class="ovr", labels=classes),
    "logLoss": metrics.log_loss(y, p, labels=classes),
    "balancedAccuracy": metrics.balanced_accuracy_score(y, np.array(classes)[p.argmax(axis=1)]),
}))`;

test("AUC, log loss and balanced accuracy of many classes are scikit-learn's on the same probabilities", async () => {
  const { csv, rows, options } = makeTable({ seed: 3, rows: 400, classes: 4, spread: 10, gaps: false });
  const model = await train(csv, { ...options, maxDepth: 3, metric: "log-loss" });
  const subject = { modelFile: textSource(JSON.stringify(model), "model.tree.json") };
  const { probabilities } = await engine.call("predict", {
    subject,
    input: { source: textSource(csv) },
    collect: true,
  });
  const theirs = python(METRICS, { truth: rows.map((row) => row.at(-1)), probabilities, classes: model.classes });
  for (const [name, score] of Object.entries(theirs)) expect(model.training[name], name).toBeCloseTo(score, 5);
});
