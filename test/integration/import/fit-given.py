"""Fits models on some rows, and prints what pandas and the libraries make of the other rows. Arguments: samples, folder."""
import json
import os
import sys

import numpy as np
import pandas as pd
import xgboost

samples, folder = sys.argv[1:]
os.chdir(folder)
sys.path.insert(0, folder)
penguins, diabetes = (pd.read_csv(f"{samples}/{name}.csv") for name in ["penguins", "diabetes"])


def impurity(y):
    return float(y.var(ddof=0) if pd.api.types.is_float_dtype(y) else 1 - (y.value_counts(normalize=True) ** 2).sum())


def leaves(ends, y):
    """Each reached leaf's rows and impurity, in an order that needs no node numbers."""
    return sorted([len(group), impurity(group)] for _, group in y.groupby(np.asarray(ends)))


def scores(model, X, y, labels=None):
    from sklearn import metrics

    if labels is None:
        return {"r2": metrics.r2_score(y, model.predict(X)), "mae": metrics.mean_absolute_error(y, model.predict(X))}
    shares = model.predict_proba(X).astype(float)
    shares /= shares.sum(axis=1, keepdims=True)
    predicted = np.array(labels)[shares.argmax(axis=1)]
    auc = metrics.roc_auc_score(y, shares[:, 1] if len(labels) == 2 else shares, multi_class="ovr")
    confusion = metrics.confusion_matrix(y, predicted).tolist()
    return {"accuracy": metrics.accuracy_score(y, predicted), "auc": auc, "confusion": confusion}


def halves(table, name):
    table[1::2].to_csv(f"{name}.csv", index=False)
    return table[::2], table[1::2].reset_index(drop=True)


def scikit_learn():
    from save_tree import save_tree
    from sklearn.tree import DecisionTreeRegressor

    # Best first, so the file's nodes are not in the order of a walk. From an array, so nothing has a name.
    seen, new = halves(diabetes.astype({"progression": float}), "scikit-learn")
    model = DecisionTreeRegressor(max_leaf_nodes=12, random_state=0).fit(seen.values[:, :-1], seen.progression.values)
    save_tree(model, "scikit-learn.tree.json")
    X, y, tree = new.values[:, :-1], new.progression, model.tree_
    reached = model.decision_path(X).toarray().astype(bool)
    nodes, pending = [], [0]
    while pending:
        id = pending.pop()
        here = reached[:, id]
        node = {"lines": (np.flatnonzero(here) + 2).tolist()}
        children = [tree.children_left[id], tree.children_right[id]] if tree.children_left[id] >= 0 else []
        if here.any():
            node["impurity"] = impurity(y[here])
        if here.any() and children:
            parts = [y[reached[:, child]] for child in children if reached[:, child].any()]
            node["gain"] = node["impurity"] - sum(len(part) * impurity(part) for part in parts) / here.sum()
            stump = DecisionTreeRegressor(max_depth=1).fit(X[here], y[here]).tree_
            node["best"] = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / here.sum()
        nodes.append(node)
        pending += children[::-1]
    return {"nodes": nodes, "scores": scores(model, X, y)}


def light_gbm():
    import lightgbm

    table = penguins.dropna(subset="sex").rename(columns=lambda name: name.replace("_", " "))
    seen, new = halves(table, "lightgbm")
    features = lambda rows: rows.drop(columns="sex").astype({"species": "category", "island": "category"})
    model = lightgbm.LGBMClassifier(n_estimators=6, min_child_samples=8, n_jobs=1, verbose=-1).fit(features(seen), seen.sex)
    model.booster_.save_model("lightgbm.txt")
    ends = model.predict(features(new), pred_leaf=True)
    splits = model.booster_.trees_to_dataframe().query("split_feature == 'body_mass_g'")
    gains = splits.groupby("threshold").split_gain.sum().sort_values()
    sides = new.sex.groupby(new["body mass g"] <= gains.index[-1])
    gain = impurity(new.sex) - sum(len(side) * impurity(side) for _, side in sides) / len(new)
    return {
        "leaves": [leaves(column, new.sex) for column in ends.T],
        "scores": scores(model, features(new), new.sex, ["female", "male"]),
        "labels": model.predict(features(new)).tolist(),
        "cuts": {"splits": len(splits), "distinct": len(gains), "threshold": gains.index[-1], "gain": gain},
    }


def xg_boost():
    table = penguins[["species", "island", "sex", "bill_depth_mm"]]
    seen, new = halves(table, "xgboost")
    features = lambda rows: rows.drop(columns="species").astype({"island": "category", "sex": "category"})
    model = xgboost.XGBClassifier(n_estimators=2, enable_categorical=True, n_jobs=1)
    model.fit(features(seen), seen.species.astype("category").cat.codes)
    model.get_booster().save_model("xgboost.json")
    shares = model.predict_proba(features(new))
    ends = model.get_booster().predict(xgboost.DMatrix(features(new), enable_categorical=True), pred_leaf=True)
    return {"leaves": [leaves(column, new.species) for column in ends.T], "shares": shares.tolist()}


is_old = xgboost.__version__.startswith("2.")
print(json.dumps({"xgboost": xg_boost()} if is_old else {"scikitLearn": scikit_learn(), "lightGbm": light_gbm()}))
