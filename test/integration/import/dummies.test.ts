// Models fitted on `pandas.get_dummies`, given the raw table, against what their libraries predict from the dummies.
import { beforeEach, expect, test } from "vitest";
import { ensurePython } from "../../../scripts/programs.mjs";
import { savedTrees } from "../../../src/model/nodes";
import { splitTitle } from "../../../src/model/words";
import { engine, textSource } from "../../support/engine";
import { runBesideModule } from "../../support/python/save-tree";

const FIT = `
import json
import lightgbm, numpy as np, pandas as pd, xgboost
from save_tree import save_tree
from sklearn.tree import DecisionTreeRegressor

random = np.random.default_rng(0)
pick = lambda *levels: random.choice(np.array(levels), 6000)
raw = pd.DataFrame({
    "plan": pick("Basic", "One year", "Two_year"), "plan_kind": pick("a", "b", None), "home town": pick("Oslo", "San José"),
    "floor": pick(1.0, 2.0, 2.5), "age": pick(20, 30, 40), "note": pick("x", "y"),
})
y = (
    (raw.plan == "One year") + 2 * (raw.plan == "Two_year") + 3 * raw.plan_kind.isna() + (raw.plan_kind == "b")
    + (raw["home town"] == "Oslo") + (raw.floor == 2) + raw.age / 10
)
X = pd.get_dummies(raw.drop(columns="note"), columns=["plan", "plan_kind", "home town", "floor"], drop_first=True, dummy_na=True)
light = lightgbm.LGBMRegressor(n_estimators=5, verbose=-1, n_jobs=1).fit(X, y)
extreme = xgboost.XGBRegressor(n_estimators=5, n_jobs=1).fit(X, y)
tree = DecisionTreeRegressor().fit(X, y)
light.booster_.save_model("lightgbm.txt")
extreme.save_model("xgboost.json")
save_tree(tree, "scikit-learn.tree.json")
save_tree(DecisionTreeRegressor().fit(pd.DataFrame({"note_given": [0, 1], "plan_length": [5, 8]}), [0, 1]), "other.tree.json")
raw.to_csv("raw.csv", index=False)
X.to_csv("dummies.csv", index=False)
models = {"lightgbm.txt": light, "xgboost.json": extreme, "scikit-learn.tree.json": tree}
print(json.dumps({name: model.predict(X).tolist() for name, model in models.items()}))`;

let fitted: ReturnType<typeof runBesideModule>;
beforeEach(() => {
  fitted ??= runBesideModule(ensurePython(), FIT);
  for (const name of [...Object.keys(fitted.printed), "other.tree.json", "raw.csv", "dummies.csv"]) {
    files[name] ??= fitted.read(name);
  }
});
const files: Record<string, string> = {};
const file = (name) => textSource(files[name], name);
const given = (model) =>
  engine.call("train", { subject: { modelFile: file(model), given: { source: file("raw.csv") } } });

test.each(["lightgbm.txt", "xgboost.json", "scikit-learn.tree.json"])("%s predicts from either table", async (name) => {
  const [header, ...rows] = files["raw.csv"].split("\n");
  const dropped = rows.findIndex((row) => row.startsWith("Basic,a,Oslo,1.0"));
  const expected = fitted.printed[name];
  for (const [table, answers] of [
    [files["raw.csv"], expected],
    [files["dummies.csv"], expected],
    // One row, with only the levels that have no dummy.
    [`${header}\n${rows[dropped]}\n`, [expected[dropped]]],
  ]) {
    const input = { source: textSource(table) };
    const { predictions, notices } = await engine.call("predict", {
      subject: { modelFile: file(name) },
      input,
      collect: true,
    });
    expect(predictions).toEqual(answers.map((answer) => expect.closeTo(answer, 4)));
    expect(notices.filter(({ level }) => level === "warning")).toEqual([]);
  }
});

test("splits ask about levels, and importances are the raw columns'", async () => {
  const { model, notices } = await given("scikit-learn.tree.json");
  const titles = savedTrees(model).flatMap((nodes) => nodes.flatMap(({ split }) => (split ? splitTitle(split) : [])));
  expect(titles).toEqual(expect.arrayContaining(["plan is One year", "plan_kind is missing", "floor is 2"]));
  expect(Object.keys(model.importances)).toEqual(["age", "plan", "plan_kind", "home town", "floor"]);
  expect(notices.map(({ kind }) => kind)).toContain("assumed-dummies");
});

test("a name that only begins as a column's does is no dummy", async () => {
  const subject = { modelFile: file("other.tree.json") };
  const request = engine.call("predict", { subject, input: { source: file("raw.csv") }, collect: true });
  await expect(request).rejects.toThrow("note_given");
});
