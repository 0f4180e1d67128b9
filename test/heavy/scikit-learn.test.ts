// Trees from scikit-learn 1.3, which records NaN for some impurities where values are missing.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensureOldPython } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";
import { scikitLearnSnippet } from "../../src/export/scikit-learn";
import { parseModel } from "../../src/model/format/parse";
import { output } from "../integration/export/runners";
import { caseOf } from "../support/export-cases";
import { temporaryFolder } from "../support/folder";
import { expectSameOutputs, fitPipelines } from "../support/python/save-tree";

const FIT = `
import json, sys, warnings
import numpy as np, pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

results = {}
for name, model in {"iris": DecisionTreeClassifier(), "diabetes": DecisionTreeRegressor()}.items():
    table = pd.read_csv(f"{sys.argv[1]}/{name}.csv")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    for seed in range(100):
        gappy = X.mask(np.random.default_rng(seed).random(X.shape) < 0.3)
        if np.isnan(model.set_params(random_state=0).fit(gappy, y).tree_.impurity).any():
            break
    else:
        raise AssertionError("No impurity was NaN.")
    with warnings.catch_warnings(record=True) as caught:
        save_tree(model, f"{name}.tree.json", target=None)
    results[name] = [json.loads(gappy.to_json(orient="records")), model.predict(gappy).tolist(), len(caught)]
print(json.dumps(results))
`;

test("scikit-learn 1.3", () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "fit.py"), scikitLearnSnippet + FIT);
  const results = JSON.parse(output(ensureOldPython(), ["fit.py", join(root, "media/samples")], { cwd }));
  expect(Object.keys(results)).toHaveLength(2);
  for (const [name, [records, predictions, warnings]] of Object.entries(results)) {
    const model = parseModel(readFileSync(join(cwd, `${name}.tree.json`), "utf8"), name);
    const rows = records.map((record) => new Map(Object.entries(record)));
    expect(caseOf(name, model, rows).expected).toEqual(predictions);
    // Only a number's impurities cannot be worked out again.
    expect(warnings).toBe(model.classes ? 0 : 1);
    for (const { counts, rows, impurity } of model.classes ? model.nodes : []) {
      expect(impurity).toBeCloseTo(1 - counts.reduce((sum, count) => sum + (count / rows) ** 2, 0), 12);
    }
  }
});

test("scikit-learn 1.3's forests, boosters and pipelines", async () => {
  const fits = Object.entries(fitPipelines(ensureOldPython()));
  expect(fits).toHaveLength(37);
  for (const [name, fit] of fits) await expectSameOutputs(name, fit);
});
