// Curves, cutoffs and intervals, against scikit-learn and SciPy on the same predictions.
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/programs.mjs";
import { classCurves } from "../../src/analysis/curves";
import { cutoffPlots, outcomesOf } from "../../src/drawing/decision-charts";
import { engine, sampleTable, subjectOf, textSource, train } from "../support/engine";
import { seededRandom } from "../support/export-cases";
import { output } from "./export/runners";

const PYTHON = `
import json, sys
import numpy as np
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier

class Given(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        return self
    def predict_proba(self, X):
        return np.hstack([1 - X, X])
    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)

def answer(case):
    y, p, w = np.array(case["actual"]), np.array(case["predicted"], float), case.get("weights")
    fpr, tpr, cutoffs = metrics.roc_curve(y, p, sample_weight=w, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(y, p, sample_weight=w)
    found, predicted = calibration_curve(y, p, n_bins=10)
    X = p[:, None]
    decided = FixedThresholdClassifier(FrozenEstimator(Given().fit(X, y)), threshold=case.get("cutoff", 0.5)).fit(X, y).predict(X)
    return {
        "cutoffs": cutoffs[1:], "roc": np.c_[fpr, tpr][1:], "pr": np.c_[recall, precision][-2::-1],
        "auc": metrics.roc_auc_score(y, p, sample_weight=w),
        "averagePrecision": metrics.average_precision_score(y, p, sample_weight=w),
        "calibration": np.c_[predicted, found], "decided": decided, "confusion": metrics.confusion_matrix(y, decided),
        "intervals": [list(binomtest(k, n).proportion_ci(method="wilson")) for k, n in case.get("counts", [])],
    }
print(json.dumps([answer(case) for case in json.load(sys.stdin)], default=lambda value: value.tolist()))`;

const scikitLearn = (cases) => JSON.parse(output(ensurePython(), ["-c", PYTHON], { input: JSON.stringify(cases) }));
const close = (value) => (Array.isArray(value) ? value.map(close) : expect.closeTo(value, 10));

function expectSameCurves(curves, theirs, isWeighted = false) {
  const kept = curves.cutoffs.map((cutoff) => theirs.cutoffs.indexOf(cutoff));
  if (theirs.cutoffs.length <= 200) expect(curves.cutoffs).toEqual(theirs.cutoffs);
  else expect([kept[0], kept.at(-1), kept.length <= 202]).toEqual([0, theirs.cutoffs.length - 1, true]);
  const points = (title) => outcomesOf(curves).map(cutoffPlots(curves).find((plot) => plot.title === title).place);
  expect(points("ROC")).toEqual(close(kept.map((at) => theirs.roc[at])));
  expect(points("Precision-recall")).toEqual(close(kept.map((at) => theirs.pr[at])));
  expect([curves.auc, curves.averagePrecision]).toEqual(close([theirs.auc, theirs.averagePrecision]));
  // scikit-learn's calibration takes no weights.
  if (!isWeighted) expect(curves.bins.map((bin) => [bin.predicted, bin.actual])).toEqual(close(theirs.calibration));
}

test("curves of random answers, with ties, weights and probabilities on the bins' edges", () => {
  const random = seededRandom();
  const cases = [1, 3, 10, 20, 150, 1e6].flatMap((steps) =>
    [false, true].map((isWeighted) => {
      const predicted = Array.from({ length: 900 }, () => Math.round(random() * steps) / steps);
      const actual = predicted.map((probability) => +(random() < 0.05 + probability ** 2 / 2));
      return { predicted, actual, weights: isWeighted ? predicted.map(() => 0.1 + random()) : undefined };
    }),
  );
  scikitLearn(cases).forEach((theirs, at) => {
    const [predicted, actual, weights] = Object.values(cases[at]).map((list) => list && Float64Array.from(list));
    expectSameCurves(classCurves("yes", { predicted, actual, weights }), theirs, weights !== undefined);
  });
});

test("a saved model's curves, confusion matrix and predictions at a cutoff, and its segments' intervals", async () => {
  const learners = [
    ["breast_cancer", { maxDepth: 3, minLeaf: 15, prune: "none", actionCost: 1, missCost: 8 }],
    ["breast_cancer", { ensemble: "boosting", trees: 8, cutoff: 0.3 }],
    ["penguins", { target: "species", features: ["bill_depth_mm", "sex"], algorithm: "c45", cutoff: 0.2 }],
    ["wine", { task: "classification", ensemble: "forest", trees: 10, maxDepth: 2, cutoff: 0.25 }],
  ];
  const cases = [];
  for (const [name, asked] of learners) {
    const [csv, options] = [sampleTable(name), { ...asked, holdout: 0.4 }];
    const model = await train(csv, options);
    const modelFile = textSource(JSON.stringify(model), "model.tree.json");
    const report = await engine.call("predict", {
      subject: { modelFile },
      input: { source: textSource(csv) },
      collect: true,
    });
    const filter = { rows: report.predictions.map((_, row) => row) };
    const page = await engine.call("listRows", { subject: subjectOf(csv, options), filter, offset: 0, limit: 1000 });
    const held = page.rows.filter(({ heldOut }) => heldOut);
    const { positive, cutoff } = model.decision;
    const label = model.classes.indexOf(positive);
    const { segments = [] } = model.ensemble ? {} : await engine.call("segments", { subject: { modelFile } });
    const reached = segments.map(({ heldOut }) => heldOut).filter(({ rows }) => rows > 0);
    cases.push({
      actual: held.map(({ cells }) => +(cells[page.header.indexOf(model.target)] === positive)),
      predicted: held.map(({ row }) => report.probabilities[row][label]),
      cutoff,
      counts: reached.map(({ total, rows }) => [total, rows]),
      ours: { model, label, reached, decided: held.map(({ row }) => +(report.predictions[row] === positive)) },
    });
  }
  scikitLearn(cases.map(({ ours, ...given }) => given)).forEach((theirs, at) => {
    const { model, label, reached, decided } = cases[at].ours;
    expectSameCurves(model.curves, theirs);
    expect(decided).toEqual(theirs.decided);
    const acted = model.evaluation.confusion.reduce((total, row) => total + row[label], 0);
    const [[, falseAlarms], [, hits]] = theirs.confusion;
    expect([model.evaluation.confusion[label][label], acted]).toEqual([hits, hits + falseAlarms]);
    expect(reached.map(({ interval }) => interval)).toEqual(close(theirs.intervals));
  });
});
