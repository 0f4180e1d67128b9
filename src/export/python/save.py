# Puts a scikit-learn model into the saved format, and writes it.
import json
import os
from pathlib import Path

import numpy as np

from .boosters import _booster_ensemble, _read_booster
from .inputs import _Input, _inputs_after, _is_a, _refusal
from .questions import _RawTable
from .trees import _boosting, _criterion_of, _forest, _histogram_boosting, _histogram_inputs, _tree_nodes

_ENSEMBLES = {
    ("RandomForestClassifier", "RandomForestRegressor", "ExtraTreesClassifier", "ExtraTreesRegressor"): _forest,
    ("GradientBoostingClassifier", "GradientBoostingRegressor"): _boosting,
    ("HistGradientBoostingClassifier", "HistGradientBoostingRegressor"): _histogram_boosting,
}
_BOOSTERS = "LGBMModel", "XGBModel"


def save_tree(model, path, feature_names=None, target="target"):
    """Write a fitted tree, forest or gradient boosting model as NAME.tree.json.

    It may be scikit-learn's, LightGBM's or XGBoost's, and inside a Pipeline or a search. Encoders, scalers and
    imputers are folded into the splits, so the file predicts from the raw table. `feature_names` names that table's
    columns, if no data frame did.
    """
    _write_whole(path, _file_text(_saved_model(model, feature_names, target)).encode())


def _steps_of(model):
    """The steps that a row goes through, with searches and nested pipelines opened. The last is the estimator."""
    if _is_a(model, "Pipeline"):
        steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
        return steps + _steps_of(model.steps[-1][1])
    if hasattr(model, "best_estimator_"):
        return _steps_of(model.best_estimator_)
    if hasattr(model, "cv_results_"):
        raise _refusal(model, "it kept no best model. Fit it with refit=True")
    if _is_a(model, "BaseSearchCV"):
        raise _unfitted(model)
    return [model]


def _unfitted(model):
    return ValueError(f"{type(model).__name__} is not fitted. Call fit before saving it.")


def _raw_names(steps, feature_names):
    first = next(step for step in steps if hasattr(step, "n_features_in_"))
    count = first.n_features_in_
    if feature_names is None:
        # LightGBM has had scikit-learn's attribute only since 4.5.
        fallback = getattr(first, "feature_name_", [f"x{at}" for at in range(count)])
        feature_names = getattr(first, "feature_names_in_", fallback)
    names = [str(name) for name in feature_names]
    if not len(names) == len(set(names)) == count:
        raise ValueError(f"feature_names must hold {count} different names.")
    return names


def _leaf_steps(steps):
    for step in steps:
        yield from _leaf_steps(inner for _, inner in step.steps) if _is_a(step, "Pipeline") else [step]


def _check_estimator(estimator):
    if _is_a(estimator, *_BOOSTERS):
        if not estimator.__sklearn_is_fitted__():
            raise _unfitted(estimator)
        return
    if type(estimator).__module__.partition(".")[0] in ("lightgbm", "xgboost"):
        raise _refusal(estimator, "write it with its booster's save_model, and open that file")
    if not (_ensemble_reader(estimator) or _is_a(estimator, "BaseDecisionTree") or hasattr(estimator, "tree_")):
        raise _refusal(
            estimator,
            "the model, or a pipeline's last step, must be a decision tree, a random forest, extra trees or "
            "gradient boosting",
        )
    if not any(hasattr(estimator, fitted) for fitted in ("tree_", "estimators_", "_predictors")):
        raise _unfitted(estimator)
    if getattr(estimator, "n_outputs_", 1) != 1:
        raise ValueError("Only a tree with one target can be saved.")


def _check_release(model):
    """Pipelines and histogram boosting are read from attributes that older releases lack."""
    from sklearn import __version__

    if tuple(map(int, __version__.split(".")[:2])) < (1, 2):
        raise _refusal(model, f"that needs scikit-learn 1.2 or later, and this is {__version__}. Upgrade, and fit it again")


def _ensemble_reader(estimator):
    return next((read for kinds, read in _ENSEMBLES.items() if _is_a(estimator, *kinds)), None)


def _read(estimator, names, inputs):
    """The raw table, the ensemble if it is one, the model's origin, and the criterion of its impurities."""
    if _is_a(estimator, *_BOOSTERS):
        booster, inputs = _read_booster(estimator, inputs)
        table = _RawTable(names, inputs, booster.precision)
        return table, _booster_ensemble(booster, table), booster.origin, None
    read = _ensemble_reader(estimator)
    if read is _histogram_boosting:
        table = _RawTable(names, _histogram_inputs(estimator, inputs), np.float64)
        return table, read(estimator, table), _origin(estimator), None
    table = _RawTable(names, inputs, np.float32)
    criterion = "mse" if read is _boosting else _criterion_of(estimator)
    return table, read and read(estimator, table), _origin(estimator), criterion


def _saved_model(model, feature_names, target):
    *steps, estimator = _steps_of(model)
    _check_estimator(estimator)
    if steps or _ensemble_reader(estimator) is _histogram_boosting:
        _check_release(model)
    names = _raw_names(_leaf_steps([*steps, estimator]), feature_names)
    inputs = [_Input(column) for column in range(len(names))]
    for step in steps:
        inputs = _inputs_after(step, inputs)
    if len(inputs) != estimator.n_features_in_:
        raise _refusal(estimator, f"it takes {estimator.n_features_in_} inputs, but its steps give {len(inputs)}")
    table, ensemble, origin, criterion = _read(estimator, names, inputs)
    trees = [tree["nodes"] for tree in ensemble["trees"]] if ensemble else [_tree_nodes(estimator, table)]

    classes = [str(label) for label in getattr(estimator, "classes_", [])]
    saved = {
        "format": "decision-tree",
        "version": 1,
        "task": "classification" if classes else "regression",
        "target": "target" if target in (None, "") else str(target),
        **({"classes": classes} if classes else {}),
        **table.fields(),
    }
    if steps or ensemble:
        table.set_thresholds()
        saved["origin"] = origin
    else:
        # A tree on its own keeps its float32 thresholds, which every release shows short.
        saved["precision"] = "float32"
        for split, threshold in (pair for splits in table.pending.values() for pair in splits):
            split["threshold"] = _shortest_float32(threshold)
    if criterion is not None:
        saved["options"] = {"criterion": criterion} if isinstance(criterion, str) else {}
    saved["importances"] = _importances(saved["columns"], trees, each_alike=_ensemble_reader(estimator) is _forest)
    saved.update({"nodes": [], "ensemble": ensemble} if ensemble else {"nodes": trees[0]})
    saved["version"] = _version_needed(saved, trees)
    return saved


def _version_needed(saved, trees):
    """Version 1 needs impurities, has no derived columns, and sends an unseen level where a missing one goes."""
    derived = {formula["name"] for formula in saved.get("derived", [])}
    for split in (node["split"] for nodes in trees for node in nodes if "split" in node):
        if split["column"] in derived or split.get("otherGoesTo") not in (None, split["missingGoesTo"]):
            return 2
    return 1 if "impurity" in trees[0][0] else 2


def _origin(estimator):
    from sklearn import __version__

    loss = getattr(estimator, "loss", None)
    origin = {"library": "scikit-learn", "version": __version__, "kind": type(estimator).__name__}
    return {**origin, "objective": loss} if isinstance(loss, str) else origin


def _shortest_float32(threshold):
    """Inputs are rounded to float32, so every threshold from one float32 up to the next is the same."""
    low = np.float32(threshold)
    if float(low) > threshold:
        low = np.nextafter(low, np.float32(-np.inf))
    low, high = float(low), float(np.nextafter(low, np.float32(np.inf)))
    nearest = (float(f"{x:.{digits}g}") for digits in range(1, 18) for x in (threshold, (low + high) / 2))
    return next(x for x in nearest if low <= x < high)


def _importances(columns, trees, each_alike):
    """Each raw column's share of the weighted gain. In a forest every tree has the same say."""
    totals = {column["name"]: 0.0 for column in columns}
    for nodes in trees:
        splits = [(node["split"], node.get("weight")) for node in nodes if "split" in node]
        gains = [split["lossReduction"] if weight is None else weight * split["gain"] for split, weight in splits]
        whole = (sum(gains) or 1) if each_alike else 1
        for (split, _), gain in zip(splits, gains):
            totals[split["column"]] += gain / whole
    whole = sum(totals.values()) or 1
    return {name: total / whole for name, total in totals.items()}


def _file_text(saved):
    """JSON with a line for each field and each node, so that it diffs well."""

    def listed(nodes, indent):
        return "[\n" + ",\n".join(f"{indent}  {json.dumps(node)}" for node in nodes) + f"\n{indent}]" if nodes else "[]"

    def spelled(key, value):
        if key != "ensemble":
            return listed(value, "  ") if key == "nodes" else json.dumps(value)
        head = "".join(f'    "{name}": {json.dumps(field)},\n' for name, field in value.items() if name != "trees")
        trees = ",\n".join(f'      {{"nodes": {listed(tree["nodes"], "      ")}}}' for tree in value["trees"])
        return f'{{\n{head}    "trees": [\n{trees}\n    ]\n  }}'

    return "{\n" + ",\n".join(f'  "{key}": {spelled(key, value)}' for key, value in saved.items()) + "\n}\n"


def _write_whole(path, content):
    """An interrupted write leaves the old file as it was."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must not be replaced.
        Path(path).write_bytes(content)
        return
    path = os.path.realpath(path)
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        Path(draft).write_bytes(content)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
