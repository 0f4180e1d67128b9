// Forests, boosters, searches and pipelines fitted by real scikit-learn, written by `save_tree`, and read back.
import { beforeEach, expect, test } from "vitest";
import { ensureOldBoosters, ensurePython } from "../../../scripts/programs.mjs";
import { parseModel } from "../../../src/model/format/parse";
import { savedTrees } from "../../../src/model/nodes";
import { splitTitle } from "../../../src/model/words";
import { predict } from "../../support/engine";
import { caseOf } from "../../support/export-cases";
import { expectSameOutputs, fitPipelines, runBesideModule } from "../../support/python/save-tree";
import { expectAgreement } from "./runners";

let fits: ReturnType<typeof fitPipelines>;
beforeEach(() => {
  fits ??= fitPipelines(ensurePython());
});

const splitsOf = (model) => savedTrees(model).flatMap((nodes) => nodes.flatMap(({ split }) => split ?? []));
const titlesOf = (model) => splitsOf(model).map((split) => splitTitle(split));

test("each model predicts from the raw table as it does in scikit-learn", async () => {
  expect(Object.keys(fits)).toHaveLength(53);
  for (const [name, fit] of Object.entries(fits)) await expectSameOutputs(name, fit);
});

test("an older LightGBM's tree of one leaf, which has no count, is saved", async () => {
  const script = `
import json, warnings, numpy as np
from lightgbm import LGBMRegressor
from save_tree import save_tree
warnings.simplefilter("ignore", FutureWarning)
X = np.arange(9.0).reshape(-1, 1)
model = LGBMRegressor(verbose=-1).fit(X, X[:, 0])
save_tree(model, "model.tree.json", feature_names=["x"])
print(json.dumps(model.predict(X[:2]).tolist()))`;
  const { printed, read } = runBesideModule(ensureOldBoosters(), script);
  const text = read("model.tree.json");
  await expectSameOutputs("one leaf", { text, model: parseModel(text, "model"), csv: "x\n0\n1\n", outputs: printed });
});

test("a scikit-learn that is too old for pipelines is named", () => {
  const script = `
import json, sklearn
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from save_tree import save_tree
model = make_pipeline(StandardScaler(), DecisionTreeRegressor()).fit([[0], [1]], [0, 1])
sklearn.__version__ = "1.1.3"
save_tree(model[-1], "alone.tree.json")
try: save_tree(model, "model.tree.json")
except ValueError as error: print(json.dumps(str(error)))`;
  expect(runBesideModule(ensurePython(), script).printed).toMatch(/^Pipeline .* 1\.2 or later, and this is 1\.1\.3/);
});

/** A cell as a table's reader gives it. */
function cellOf(row, { name, type }) {
  if (typeof row[name] === "boolean") return type === "number" ? +row[name] : String(row[name]);
  return row[name] === " " ? null : row[name];
}

test.each(["Python", "JavaScript", "SQLite"])("each model's export to %s predicts as it does", async (language) => {
  // A case's rows skip the reading of a table, which is where markers and derived columns take effect.
  const direct = Object.entries(fits).filter(([, { model }]) => !model.reading && !model.derived);
  const cases = direct.map(([name, { model, rows }]) => {
    const some = rows.slice(-150).map((row) => new Map(model.columns.map((each) => [each.name, cellOf(row, each)])));
    return caseOf(name, model, some, { details: true });
  });
  for (const name of ["markers", "number and category", "XGBoost zeros"]) {
    const { model, rows, csv } = fits[name];
    const inputs = [...(model.derived ?? []).flatMap((formula) => formula.inputs), ...model.columns];
    const columns = [...new Map(inputs.map((column) => [column.name, column])).values()].filter(
      ({ name }) => name in rows[0],
    );
    const cells = rows.map((row) => columns.map((column) => row[column.name]));
    cases.push({ name, model, columns, cells, expected: await predict(model, csv) });
  }
  await expectAgreement(language, cases);
});

test("splits read in the raw table's terms", () => {
  const { model } = fits.usual;
  expect(model.columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
    "age number",
    "income number",
    "change number",
    "plan category",
    "city category",
  ]);
  expect(titlesOf(model)).toContain("plan is Monthly");
  for (const name of ["usual", "boosting", "poisson", "sparse scaled"]) {
    const ages = titlesOf(fits[name].model).filter((title) => /^age [≤<]/.test(title));
    expect(ages.length, name).toBeGreaterThan(0);
    // Where the mean was imputed, a threshold may lie between it and an age.
    if (name !== "sparse scaled") for (const title of ages) expect(title).toMatch(/^age [≤<] \d\d(\.[257]5?)?$/);
  }
  expect(titlesOf(fits["missing as a level"].model)).toContain("city is missing");
  expect(titlesOf(fits.indicators.model)).toContain("age is present");
  expect(model.origin).toMatchObject({ library: "scikit-learn", kind: "DecisionTreeClassifier" });
});

test("the number that people read is on the same side as the boundary says", () => {
  const stated = Object.values(fits).flatMap(({ model }) => splitsOf(model).filter((split) => split.stated));
  expect(new Set(stated.map((split) => split.stated.strict))).toEqual(new Set([true, undefined]));
  expect(stated.filter(({ threshold, stated }) => stated.threshold <= threshold === !!stated.strict)).toEqual([]);
});

test("a pipeline's booster reads in the raw table's terms, and says which numbers it takes for missing", () => {
  for (const name of ["LightGBM", "XGBoost", "XGBoost sparse"]) {
    const titles = titlesOf(fits[name].model);
    expect(titles, name).toContain("plan is Monthly");
    expect(titles, name).toContainEqual(expect.stringMatching(/^age [≤<] \d\d(\.5)?$/));
  }
  expect(fits.LightGBM.model).toMatchObject({ classes: ["no", "yes"], origin: { library: "LightGBM" } });
  expect(fits["XGBoost forest"].model.columns[0]).toEqual({ name: "age", type: "number", zeroIsMissing: true });
  expect(fits["XGBoost marker"].model.columns[0].name).toBe("age (-1 as missing)");
  expect(fits["XGBoost stopped"].model.ensemble.trees.length).toBeLessThan(20);
});

test("version 1 holds what it can", () => {
  for (const name of ["forest", "exponential", "first dropped"]) expect(fits[name].model.version, name).toBe(1);
  for (const name of ["boosting", "histogram", "number and category"]) expect(fits[name].model.version, name).toBe(2);
});

test("importances are scikit-learn's", () => {
  for (const { model, importances } of [fits.forest, fits["extra trees of classes"], fits.exponential]) {
    expect(Object.values(model.importances)).toEqual(importances.map((share) => expect.closeTo(share, 8)));
  }
});

test("a column of many levels is listed once, and not at each split", () => {
  const splits = splitsOf(fits["many levels"].model).filter(({ categories }) => categories);
  expect(splits.length).toBeGreaterThan(10);
  expect(splits.filter(({ categories }) => categories.flat().length > 32)).toEqual([]);
  expect(fits["many levels"].model.columns.at(-1).levels).toHaveLength(60);
});

const PRELUDE = `
import io, json, os
import numpy as np, pandas as pd
from save_tree import save_tree
from sklearn.compose import *
from sklearn.decomposition import PCA
from sklearn.ensemble import *
from sklearn.impute import *
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import *
from sklearn.preprocessing import *
from sklearn.tree import DecisionTreeRegressor as Tree
`;

test("dates are levels, and the word None is the gap that pandas takes it for", async () => {
  const csv = "day,kind\n2024-01-05,a\n2024-01-06,a\n2024-02-01,b\n2024-01-05,None\n2024-01-05,b\n2024-02-01,a\n";
  const script = `${PRELUDE}
X = pd.read_csv(io.StringIO(${JSON.stringify(csv)}), parse_dates=["day"])
kinds = make_pipeline(SimpleImputer(strategy="constant", fill_value="b"), OneHotEncoder(handle_unknown="ignore"))
columns = make_column_transformer((OneHotEncoder(), ["day"]), (kinds, ["kind"]))
answers = []
for seed in range(6):
    model = make_pipeline(columns, Tree(random_state=seed)).fit(X, [1, 2, 3, 9, 9, 5])
    save_tree(model, f"{seed}.tree.json")
    answers.append(model.predict(X).tolist())
print(json.dumps(answers))`;
  const { printed, read } = runBesideModule(ensurePython(), script);
  for (const [seed, answers] of printed.entries()) {
    expect(await predict(JSON.parse(read(`${seed}.tree.json`)), csv)).toEqual(answers);
  }
});

test("an array's columns take the given names, and levels that differ only in spacing are warned of", () => {
  const script = `${PRELUDE}
import warnings
X = np.array([["a", 1], ["a ", 2], ["b", 3]], dtype=object)
model = make_pipeline(make_column_transformer((OrdinalEncoder(), [0]), remainder=StandardScaler()), Tree()).fit(X, [1, 2, 3])
with warnings.catch_warnings(record=True) as caught:
    save_tree(model, "model.tree.json", feature_names=["kind", "size"])
print(json.dumps([str(each.message) for each in caught]))`;
  const { printed, read } = runBesideModule(ensurePython(), script);
  expect(printed).toEqual([expect.stringContaining("In 'kind', the levels 'a' and 'a ' are read from a table as one")]);
  expect(JSON.parse(read("model.tree.json")).columns.map(({ name }) => name)).toEqual(["kind", "size"]);
});

test("what cannot be saved is refused by name, and no file is written", () => {
  const script = `${PRELUDE}
X, y = np.random.default_rng(0).integers(1, 5, (40, 2)).astype(float), np.arange(40.0)
import warnings
warnings.simplefilter("ignore")
from lightgbm import LGBMRegressor
from xgboost import XGBRegressor
scaled = lambda model: make_pipeline(StandardScaler(), model).fit(X, y)
typed = pd.DataFrame(X.astype(int), columns=["a", "b"]).astype("category")
passed = lambda model: make_pipeline(FunctionTransformer(), model).fit(typed, y)
class Doubler(StandardScaler):
    def transform(self, X): return 2 * X
after = lambda *steps: make_pipeline(*steps, Tree()).fit(X, y)
messages = []
for model in [
    after(PCA()), after(make_column_transformer((make_pipeline(KNNImputer()), [0]))), after(FunctionTransformer(np.log)),
    after(Doubler()), after(StandardScaler(), OneHotEncoder()), after(StandardScaler(), SimpleImputer(missing_values=0)),
    make_pipeline(StandardScaler(), LinearRegression()).fit(X, y), make_column_transformer((StandardScaler(), [0])).fit(X),
    AdaBoostRegressor().fit(X, y), GradientBoostingRegressor(init=LinearRegression()).fit(X, y),
    GridSearchCV(Tree(), {"max_depth": [1]}, refit=False).fit(X, y), RandomForestRegressor(2).fit(X, X),
    XGBRegressor(n_estimators=1).fit(X, y).get_booster(), scaled(XGBRegressor(booster="gblinear")), scaled(XGBRegressor(objective="binary:hinge")),
    scaled(LGBMRegressor(linear_tree=True, min_child_samples=2, verbose=-1)),
    passed(LGBMRegressor(verbose=-1)), passed(XGBRegressor(n_estimators=1, enable_categorical=True)),
    make_pipeline(StandardScaler(), XGBRegressor()),
    Tree(), make_pipeline(StandardScaler(), RandomForestRegressor()), HistGradientBoostingRegressor(), GridSearchCV(Tree(), {}),
]:
    try: save_tree(model, "model.tree.json")
    except ValueError as error: messages.append(str(error))
print(json.dumps([messages, os.listdir()]))`;
  const [messages, files] = runBesideModule(ensurePython(), script).printed;
  const refused = (name, reason = "") => expect.stringMatching(`^${name} cannot be saved: .*${reason}`);
  const unfitted = (name) => `${name} is not fitted. Call fit before saving it.`;
  expect(messages).toEqual([
    ...["PCA", "KNNImputer", "FunctionTransformer", "Doubler"].map((name) => refused(name, "save the last step alone")),
    refused("OneHotEncoder", "scaled"),
    refused("SimpleImputer", "first step"),
    ...["LinearRegression", "ColumnTransformer", "AdaBoostRegressor"].map((name) =>
      refused(name, "must be a decision"),
    ),
    refused("GradientBoostingRegressor", "LinearRegression"),
    refused("GridSearchCV", "refit=True"),
    "Only a tree with one target can be saved.",
    refused("Booster", "save_model"),
    ...["gblinear", "binary:hinge"].map((reason) => refused("XGBRegressor", reason)),
    refused("LGBMRegressor", "linear leaves"),
    ...["LGBMRegressor", "XGBRegressor"].map((name) => refused(name, "encodes categories itself")),
    unfitted("XGBRegressor"),
    ...["DecisionTreeRegressor", "RandomForestRegressor", "HistGradientBoostingRegressor", "GridSearchCV"].map(
      unfitted,
    ),
  ]);
  expect(files).toEqual(["save_tree.py"]);
});
