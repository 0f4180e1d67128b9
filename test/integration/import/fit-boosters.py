"""Fits models with LightGBM or XGBoost, saves them, and records the library's predictions and SHAP values for awkward rows.

Usage: fit-boosters.py lightgbm|xgboost FOLDER. It writes FOLDER/cases.json, and a model and a table for each case.
"""
import json
import os
import pickle
import sys
import warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
library, folder = sys.argv[1:]
os.chdir(folder)
random = np.random.default_rng(int(os.environ.get("SEED", 1)))
ROWS = 500
cases = []

frame = pd.DataFrame({
    "age": random.integers(18, 70, ROWS).astype(float),
    "monthly fee": np.where(random.random(ROWS) < 0.15, np.nan, random.normal(size=ROWS).round(3)),
    "balance": random.integers(-3, 4, ROWS) * random.integers(0, 2, ROWS) * 0.1,
    "plan": pd.Categorical(random.choice(["basic", "café", "two year", "日本", None], ROWS)),
    "shop": pd.Categorical(random.choice(np.arange(40) * 10 + 5, ROWS)),
})
signal = (
    (frame["age"] - 44) / 20
    + frame["monthly fee"].fillna(3)
    + np.sign(frame["balance"]) * 1.5
    + frame["plan"].cat.codes % 2 * 2
    + (frame["shop"].cat.codes % 3 == 0) * 1.5
    + random.normal(size=ROWS) / 2
).to_numpy()
number, positive = signal * 10, np.exp(signal / 3)
two, three = (signal > 2).astype(int), np.digitize(signal, [1, 3])
share = 1 / (1 + np.exp(2 - signal))
numeric = frame[["age", "monthly fee", "balance"]]


def is_category(column):
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_codes(table):
    return table.apply(lambda column: column.cat.codes.replace(-1, np.nan) if is_category(column) else column)


def awkward_rows(table, thresholds, unseen):
    """Rows on and beside each threshold, as a double and as a float32, and with gaps, zeros and unseen levels."""
    rows = table.sample(300, replace=True, random_state=0).reset_index(drop=True)
    for at, name in enumerate(rows):
        column = rows[name]
        if is_category(column):
            choices = [np.nan]
            if unseen:
                choices.append("never seen" if isinstance(column.cat.categories[0], str) else 777)
                column = column.cat.add_categories(choices[1:])
        else:
            choices = [np.nan, 0.0, 1e-36, -1e-36] * 3
            for cut in thresholds.get(at, []):
                single = np.float32(cut)
                near = [np.nextafter(value, way * value.dtype.type(np.inf)) for value in (np.float64(cut), single) for way in (1, -1)]
                choices += [float(value) for value in [cut, cut, single, *near] if abs(value) < 1e30]
            if name in ("plan", "shop"):
                choices = [np.nan, 77.0]
            column = column.astype(float)
        for row in np.flatnonzero(random.random(len(rows)) < (0.15 if len(choices) <= 2 else 0.5)):
            column.iloc[row] = choices[random.integers(len(choices))]
        rows[name] = column
    return rows


def record(name, file, rows, outputs, shap, **more):
    # The numbers keep a row with no values from being an empty line.
    rows.to_csv(f"{len(cases)}.csv", index_label="row_id")
    outputs = np.asarray(outputs, dtype=float).reshape(len(rows), -1).tolist()
    # By row and output: each column's contribution, and then the base.
    shap = np.asarray(shap, dtype=float).reshape(len(rows), -1, rows.shape[1] + 1).tolist()
    cases.append({"name": name, "model": file, "table": f"{len(cases)}.csv", "outputs": outputs, "shap": shap, **more})


def refused(name, file):
    cases.append({"name": name, "model": file, "isRefused": True})


def fit_lightgbm():
    import lightgbm as lgb

    usual = {"verbose": -1, "num_leaves": 7, "min_data_in_leaf": 5, "min_data_per_group": 5, "cat_smooth": 1, "num_threads": 1}

    def train(target, table=frame, rounds=6, data={}, more={}, **parameters):
        return lgb.train({**usual, **parameters}, lgb.Dataset(table, target, **data), rounds, **more)

    def add(name, booster, table=frame, predict=None, names=None):
        thresholds = {}
        pending = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
        for node in pending:
            if "threshold" in node:
                pending += [node["left_child"], node["right_child"]]
                if node["decision_type"] == "<=":
                    thresholds.setdefault(node["split_feature"], []).append(node["threshold"])
        rows = awkward_rows(table, thresholds, unseen=True)
        file = f"{len(cases)}{['.txt', '.model', '.lgb', ''][len(cases) % 4]}"
        booster.save_model(file)
        shap = booster.predict(rows.to_numpy() if names else rows, pred_contrib=True)
        if "\naverage_output\n" in booster.model_to_string():
            # LightGBM averages a forest's trees when it predicts, but sums their contributions.
            shap /= booster.current_iteration()
        record(name, file, rows.set_axis(names or rows.columns, axis=1), (predict or booster.predict)(rows), shap)

    for objective in ["regression", "regression_l1", "huber", "fair", "quantile", "mape"]:
        add(objective, train(number, objective=objective))
    for objective in ["poisson", "gamma", "tweedie"]:
        add(objective, train(positive, objective=objective))
    for objective in ["lambdarank", "rank_xendcg"]:
        add(objective, train(three, data={"group": [50] * 10}, objective=objective))
    add("square root", train(number, reg_sqrt=True))
    add("cross_entropy", train(share, objective="cross_entropy"))
    add("binary", train(two, objective="binary"))
    add("sigmoid", train(two, objective="binary", sigmoid=0.7))
    for target, count in [(two, 2), (three, 3)]:
        add(f"multiclass of {count}", train(target, objective="multiclass", num_class=count))
        add(f"one-vs-all of {count}", train(target, objective="multiclassova", num_class=count, sigmoid=1.3))
    add("custom objective", train(number, objective=lambda scores, data: (scores - data.get_label(), np.ones(ROWS))))
    forest = {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6}
    add("forest", train(number, **forest))
    add("forest of counts", train(positive, objective="poisson", **forest))
    add("forest of classes", train(three, objective="multiclass", num_class=3, **forest))
    add("DART", train(two, objective="binary", boosting="dart", drop_rate=0.5, skip_drop=0))
    add("zero as missing", train(number, zero_as_missing=True))
    add("no missing", train(number, use_missing=False))
    add("weights", train(number, data={"weight": positive}))
    add("one leaf", train(number, min_gain_to_split=1e12))
    add("a class with no rows", train(three, objective="multiclass", num_class=4))
    add("continued", train(number[:60], frame[:60], more={"init_model": train(number)}))

    stopping = {"valid_sets": [lgb.Dataset(frame[400:], number[400:])], "callbacks": [lgb.early_stopping(3, verbose=False)]}
    stopped = train(number[:400], frame[:400], 200, more={**stopping, "keep_training_booster": True}, learning_rate=0.9)
    assert stopped.best_iteration < stopped.num_trees()
    add("best iteration", stopped)
    wrapper = lgb.LGBMClassifier(n_estimators=5, verbose=-1).fit(frame, np.array(["no", "yes"])[two])
    add("LGBMClassifier", wrapper.booster_, predict=wrapper.predict_proba)

    codes = as_codes(frame)
    array = train(number, codes.to_numpy(), data={"categorical_feature": [3, 4]})
    add("array with codes", array, codes, lambda rows: array.predict(rows.to_numpy()), [f"Column_{at}" for at in range(5)])
    mixed = frame.assign(plan=frame["plan"].cat.as_ordered())
    mixed.insert(0, "constant", pd.Categorical(["same"] * ROWS))
    add("ordered and constant categories", train(number, mixed), mixed)
    declared = frame.assign(plan=codes["plan"])
    add("codes beside names", train(number, declared, data={"categorical_feature": ["plan", "shop"]}), declared)

    for name, booster in [
        ("linear leaves", train(number, numeric, linear_tree=True)),
        ("cross_entropy_lambda", train(share, objective="cross_entropy_lambda")),
    ]:
        booster.save_model(name)
        refused(name, name)
    with open("dump.json", "w") as file:
        json.dump(stopped.dump_model(), file)
    refused("dump", "dump.json")
    import joblib

    for level in [0, 3]:
        joblib.dump(wrapper, f"model-{level}.joblib", compress=level)
        refused(f"joblib {level}", f"model-{level}.joblib")


def fit_xgboost():
    import xgboost as xgb

    has_names = not xgb.__version__.startswith("2")

    def matrix(table, target=None, **more):
        return xgb.DMatrix(table, target, enable_categorical=True, **more)

    def train(target, table=frame, rounds=6, data={}, more={}, **parameters):
        return xgb.train({"max_depth": 3, "nthread": 1, **parameters}, matrix(table, target, **data), rounds, **more)

    def add(name, model, table=frame, predict=None, names=None):
        booster = model.get_booster() if hasattr(model, "get_booster") else model
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
        thresholds = {}
        for tree in trees.get("gbtree", trees)["model"]["trees"]:
            for left, feature, cut in zip(tree["left_children"], tree["split_indices"], tree["split_conditions"]):
                if left >= 0:
                    thresholds.setdefault(feature, []).append(cut)
        # With the names at hand, XGBoost refuses a level that it has not seen.
        rows = awkward_rows(table, thresholds, unseen=not has_names)
        outputs = predict(rows) if predict else booster.predict(matrix(rows))
        inputs = matrix(rows.to_numpy(), feature_types=booster.feature_types) if names else matrix(rows)
        rounds = int(booster.attr("best_iteration") or -1) + 1
        shap = booster.predict(inputs, pred_contribs=True, iteration_range=(0, rounds))
        file = f"{len(cases)}.json"
        twin = f"{len(cases)}{['.ubj', '.bst', '.model'][len(cases) % 3]}"
        model.save_model(file)
        model.save_model(twin)
        written = rows if has_names else as_codes(rows)
        record(name, file, written.set_axis(names or rows.columns, axis=1), outputs, shap, twin=twin)

    for objective in ["reg:squarederror", "reg:absoluteerror"]:
        add(objective, train(number, objective=objective))
    add("reg:pseudohubererror", train(signal, objective="reg:pseudohubererror", huber_slope=5))
    add("reg:quantileerror", train(number, objective="reg:quantileerror", quantile_alpha=0.3))
    if has_names:
        add("reg:expectileerror", train(number, objective="reg:expectileerror", expectile_alpha=0.3))
    for objective in ["reg:squaredlogerror", "count:poisson", "reg:gamma", "reg:tweedie", "survival:cox"]:
        add(objective, train(positive, objective=objective))
    bounds = {"label_lower_bound": positive, "label_upper_bound": positive * 2}
    add("survival:aft", train(None, data=bounds, objective="survival:aft"))
    for objective in ["rank:pairwise", "rank:ndcg", "rank:map"]:
        add(objective, train(two, data={"group": [50] * 10}, objective=objective))
    add("reg:logistic", train(share, objective="reg:logistic"))
    for objective in ["binary:logistic", "binary:logitraw"]:
        add(objective, train(two, objective=objective))
    add("base score", train(two, objective="binary:logistic", base_score=0.02))
    for target, count in [(two, 2), (three, 3)]:
        add(f"multi:softprob of {count}", train(target, objective="multi:softprob", num_class=count))
    softmax = train(three, objective="multi:softmax", num_class=3)
    scores = lambda rows: np.exp(softmax.predict(matrix(rows), output_margin=True))
    add("multi:softmax", softmax, predict=lambda rows: scores(rows) / scores(rows).sum(axis=1, keepdims=True))
    parallel = {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 3, "subsample": 0.6}
    add("parallel trees", train(three, rounds=2, **parallel))
    add("DART", train(three, rounds=3, booster="dart", rate_drop=0.5, **parallel))
    add("one level at a time", train(number, max_cat_to_onehot=100))
    add("approx", train(number, tree_method="approx"))
    add("leaf by leaf", train(number, grow_policy="lossguide", max_depth=0, max_leaves=12))
    add("one leaf", train(number, gamma=1e12))
    pruned = train(two, numeric, objective="binary:logistic", tree_method="exact", gamma=4, max_depth=5)
    assert b'"num_deleted":"0"' not in pruned.save_raw("json")[:6000]
    add("deleted nodes", pruned, numeric)
    gaps = numeric["monthly fee"].isna().to_numpy() * 10 + signal / 10
    for method in ["hist", "approx", "exact"]:
        add(f"gaps alone by {method}", train(gaps, numeric, tree_method=method), numeric)

    stopping = {"evals": [(matrix(frame[400:], three[400:]), "held")], "early_stopping_rounds": 3, "verbose_eval": False}
    stopped = train(three[:400], frame[:400], 100, more=stopping, eta=1.5, **parallel)
    best = (0, stopped.best_iteration + 1)
    assert best[1] < stopped.num_boosted_rounds()
    add("best iteration", stopped, predict=lambda rows: stopped.predict(matrix(rows), iteration_range=best))
    codes = as_codes(frame)
    types = {"feature_types": ["q", "q", "q", "c", "c"]}
    array = train(number, codes.to_numpy(), data=types)
    add("array with codes", array, codes, lambda rows: array.predict(matrix(rows.to_numpy(), **types)), [f"f{at}" for at in range(5)])

    wrapper = xgb.XGBClassifier(n_estimators=50, learning_rate=1, max_depth=3, enable_categorical=True, early_stopping_rounds=2)
    wrapper.fit(frame[:400], two[:400], eval_set=[(frame[400:], two[400:])], verbose=False)
    forest = xgb.XGBRFRegressor(n_estimators=5, enable_categorical=True).fit(frame, number)
    # XGBoost 2 reads an attribute that scikit-learn has since dropped.
    wrapper._estimator_type, forest._estimator_type = "classifier", "regressor"
    add("XGBClassifier", wrapper, predict=wrapper.predict_proba)
    add("XGBRFRegressor", forest, predict=forest.predict)

    for name, booster in [
        ("gblinear", xgb.train({"booster": "gblinear"}, matrix(numeric, number), 2)),
        ("vector leaves", train(three, numeric, objective="multi:softprob", num_class=3, multi_strategy="multi_output_tree")),
        ("two targets", train(np.c_[number, positive], numeric)),
        ("binary:hinge", train(two, objective="binary:hinge")),
        ("no trees", train(number, rounds=0)),
    ]:
        booster.save_model(f"{len(cases)}.json")
        refused(name, f"{len(cases)}.json")
    for form in ["text", "json"]:
        pruned.dump_model(f"dump.{form}", dump_format=form)
        refused(f"{form} dump", f"dump.{form}")
    with open("settings.json", "w") as file:
        file.write(pruned.save_config())
    refused("settings", "settings.json")
    for protocol in [0, pickle.HIGHEST_PROTOCOL]:
        with open(f"{protocol}.pkl", "wb") as file:
            pickle.dump(pruned, file, protocol)
        refused("pickle", f"{protocol}.pkl")
    if not has_names:
        pruned.save_model("old.deprecated")
        refused("old binary", "old.deprecated")


{"lightgbm": fit_lightgbm, "xgboost": fit_xgboost}[library]()
with open("cases.json", "w") as file:
    json.dump(cases, file)
