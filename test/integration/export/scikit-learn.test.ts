// Trees fitted by real scikit-learn, written by our Python function, and read back.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensurePython } from "../../../scripts/programs.mjs";
import { scikitLearnSnippet } from "../../../src/export/scikit-learn";
import { parseModel } from "../../../src/model/format/parse";
import { caseOf } from "../../support/export-cases";
import { expectAgreement, output, temporaryFolder } from "./runners";

/** Prints, for each tree, rows and what scikit-learn predicts for them. Most rows lie where float32 rounding decides. */
const FIT = `
import json, sys, warnings
import numpy as np, pandas as pd
from sklearn.tree import DecisionTreeClassifier as Classifier, DecisionTreeRegressor as Regressor

warnings.filterwarnings("ignore", "X does not have valid feature names")
random = np.random.default_rng(1)
iris, penguins, diabetes = (pd.read_csv(f"{sys.argv[1]}/{name}.csv") for name in ["iris", "penguins", "diabetes"])
flowers, patients = iris.iloc[:, :4], diabetes.iloc[:, :10]
gappy = flowers.mask(random.random(flowers.shape) < 0.2)
telling = flowers.assign(petal_width=flowers.petal_width.mask(iris.species == "versicolor"))
birds = penguins.select_dtypes("number").set_axis(['a "b"', "c\\\\d", "e\\nf", "__proto__"], axis=1)
fits = {
    "iris": (Classifier(), flowers, iris.species, None),
    "arrays": (Classifier(criterion="entropy"), flowers.values * 1e-3, iris.species.factorize()[0], None),
    "gaps": (Classifier(), gappy, iris.species, None),
    "missing or not": (Classifier(), telling, iris.species, None),
    "weights": (Classifier(class_weight="balanced", max_depth=4), birds, penguins.species, random.random(344)),
    "best first": (Regressor(max_leaf_nodes=40), patients, diabetes.progression, None),
    "medians": (Regressor(criterion="absolute_error", max_depth=3), patients, diabetes.progression, None),
    "counts": (Regressor(criterion="poisson", max_depth=3), patients, diabetes.progression, None),
    "one leaf": (Classifier(), flowers, ["same"] * 150, None),
}
results = {}
for name, (model, X, y, weights) in fits.items():
    model.set_params(random_state=0).fit(X, y, sample_weight=weights)
    save_tree(model, f"{name}.tree.json", target=getattr(y, "name", None))
    X, tree = np.asarray(X, float), model.tree_
    rows, reached = list(X), model.decision_path(X).toarray()
    for node in np.flatnonzero((tree.feature >= 0) & np.isfinite(tree.threshold)):
        cut = tree.threshold[node]
        near = np.float32(cut)
        edges = [(float(near) + float(np.nextafter(near, np.float32(way)))) / 2 for way in (-np.inf, np.inf)]
        values = [value for edge in [cut, *edges] for value in (np.nextafter(edge, -np.inf), edge, np.nextafter(edge, np.inf))]
        for value in values + ([] if name == "medians" else [np.nan]):
            row = X[reached[:, node].argmax()].copy()
            row[tree.feature[node]] = value
            rows.append(row)
    cells = [[None if np.isnan(cell) else cell for cell in row.tolist()] for row in rows]
    results[name] = [cells, model.predict(np.array(rows)).tolist(), tree.impurity.tolist(), model.feature_importances_.tolist()]
print(json.dumps(results))
`;

test("a tree from scikit-learn predicts as it does there, here and as exported code", async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "fit.py"), scikitLearnSnippet + FIT);
  const samples = join(import.meta.dirname, "../../../media/samples");
  const results = JSON.parse(output(ensurePython(), ["fit.py", samples], { cwd }));
  const cases = Object.entries(results).map(([name, [cells, predictions, impurities, importances]]) => {
    const model = parseModel(readFileSync(join(cwd, `${name}.tree.json`), "utf8"), name);
    const rows = cells.map((row) => new Map(model.columns.map((column, at) => [column.name, row[at]])));
    const ours = caseOf(name, model, rows);
    expect(ours.expected, name).toEqual(model.classes ? predictions.map(String) : predictions);
    const near = (numbers) => numbers.map((number) => expect.closeTo(number, 8));
    expect(model.nodes.map(({ impurity }) => impurity)).toEqual(near(impurities));
    expect(Object.values(model.importances)).toEqual(near(importances));
    expect(model.options.criterion === "poisson").toBe(name === "counts");
    // The rows do tell float32 from float64.
    if (name === "iris")
      expect(caseOf(name, { ...model, precision: undefined }, rows).expected).not.toEqual(predictions);
    return ours;
  });

  const [iris, , , missingOrNot] = cases.map(({ model }) => model);
  expect(iris.nodes[0].counts).toEqual([50, 50, 50]);
  expect(iris.nodes[0].split.gain).toBeCloseTo(1 / 3, 12);
  const thresholds = iris.nodes.flatMap(({ split }) => split?.threshold ?? []);
  expect(thresholds).toContain(1.75);
  expect(thresholds.filter((threshold) => String(threshold).length > 10)).toEqual([]);
  expect(missingOrNot.nodes.some(({ split }) => split?.threshold === null)).toBe(true);
  for (const language of ["Python", "JavaScript", "SQLite", "PostgreSQL"]) await expectAgreement(language, cases);
});
