# Reads the trees of a fitted estimator as lists of saved nodes.
import warnings

import numpy as np

from .inputs import _encoded, _inputs_after, _is_a, _refusal

_CRITERIA = {"log_loss": "entropy", "squared_error": "mse", "friedman_mse": "mse", "absolute_error": "mae"}


def _criterion_of(estimator):
    return _CRITERIA.get(estimator.criterion, estimator.criterion)


def _impurities(estimator, shares):
    """With missing values, version 1.3 records impurities that are wrong or NaN. Those of classes follow from shares."""
    impurities = estimator.tree_.impurity
    if shares is not None:
        terms = 1 - shares if _criterion_of(estimator) == "gini" else -np.log2(shares + (shares == 0))
        impurities = (shares * terms).sum(axis=1)
    if not np.isfinite(impurities).all():
        warnings.warn(
            "This scikit-learn miscalculates impurities where values are missing, so the gains and importances are "
            "unreliable. Predictions are not affected. Upgrade it."
        )
    return np.where(np.isfinite(impurities) & (impurities > 0), impurities, 0.0).tolist()


def _class_weights(shares, weights):
    """Rounded, so that whole counts show as whole, unless that would move the largest or the shares."""
    counts = shares * weights[:, None]
    tidy = counts.round(9)
    is_harmless = (weights >= 0.01) & (tidy.argmax(axis=1) == shares.argmax(axis=1))
    return np.where(is_harmless[:, None], tidy, counts).tolist()


def _tree_nodes(estimator, table):
    tree = estimator.tree_
    # `value` holds class shares from version 1.4 and weights before it; dividing by its sum suits both.
    values = tree.value[:, 0]
    shares = values / values.sum(axis=1, keepdims=True) if hasattr(estimator, "classes_") else None
    impurities, weights = _impurities(estimator, shares), tree.weighted_n_node_samples.tolist()
    key = "value" if shares is None else "counts"
    outputs = values[:, 0].tolist() if shares is None else _class_weights(shares, tree.weighted_n_node_samples)
    nodes = [
        {"rows": rows, "weight": weight, "impurity": impurity, key: output}
        for rows, weight, impurity, output in zip(tree.n_node_samples.tolist(), weights, impurities, outputs)
    ]
    missing_left = getattr(tree, "missing_go_to_left", np.zeros(len(nodes)))
    arrays = tree.children_left, tree.children_right, tree.feature, tree.threshold, missing_left
    reaching = {0: {}}
    for at, (left, right, feature, threshold, is_missing_left) in enumerate(zip(*(each.tolist() for each in arrays))):
        if left < 0:
            continue
        split = _add_split(nodes, at, [left, right], reaching, table, feature, threshold, None, is_missing_left)
        below = sum(weights[child] * impurities[child] for child in (left, right))
        split["gain"] = max(0.0, impurities[at] - below / weights[at])
        # Fields keep their order from release to release, so that a file saved again has no changes.
        split["missingGoesTo"] = split.pop("missingGoesTo")
    return nodes


def _add_split(nodes, at, children, reaching, table, *question):
    split, is_swapped, below = table.split(*question, reaching.pop(at))
    children = children[::-1] if is_swapped else children
    nodes[at].update(split=split, children=children)
    reaching.update(zip(children, below))
    return split


def _with_mean_steps(nodes, size):
    """Boosting sets the steps of leaves only. A node above them takes their mean, so that all are on one scale."""
    for node in reversed(nodes):
        children = [nodes[child] for child in node.get("children", [])]
        weights = [child[size] for child in children]
        if children:
            node["value"] = sum(weight * child["value"] for weight, child in zip(weights, children)) / (sum(weights) or 1)
    return nodes


def _forest(model, table):
    return {"method": "forest", "trees": [{"nodes": _tree_nodes(tree, table)} for tree in model.estimators_]}


def _boosting(model, table):
    is_dummy = _is_a(model.init_, "DummyClassifier", "DummyRegressor")
    if not (model.init_ == "zero" or is_dummy and model.init_.strategy not in ("stratified", "uniform")):
        raise _refusal(model, f"its init, a {type(model.init_).__name__}, gives each row its own starting score")
    # The exponential loss gives half the log-odds.
    factor = 2 if model.loss == "exponential" else 1
    trees = [_tree_nodes(tree, table) for tree in model.estimators_.ravel()]
    for nodes in trees:
        for node in nodes:
            node["value"] *= factor
    initial = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))[0] * factor
    return {
        "method": "boosting",
        "initial": initial.tolist(),
        "learningRate": float(model.learning_rate),
        "trees": [{"nodes": _with_mean_steps(nodes, "weight")} for nodes in trees],
    }


def _histogram_inputs(model, inputs):
    """From version 1.4 the model encodes its categories and puts them first. Before, they were their own codes."""
    preprocessor = getattr(model, "_preprocessor", None)
    if preprocessor is not None:
        categories = [source for source, is_one in zip(inputs, model.is_categorical_) if is_one]
        numbers = [source for source, is_one in zip(inputs, model.is_categorical_) if not is_one]
        return _inputs_after(preprocessor.named_transformers_["encoder"], categories) + numbers
    known, is_category = model._bin_mapper.bin_thresholds_, model._bin_mapper.is_categorical_
    return [
        _encoded(model, source, known[at], known[at], np.nan) if is_category[at] else source
        for at, source in enumerate(inputs)
    ]


def _histogram_nodes(predictor, table, learning_rate):
    # The learning rate is already in its leaves.
    nodes = [{"rows": int(node["count"]), "value": float(node["value"]) / learning_rate} for node in predictor.nodes]
    reaching = {0: {}}
    for at, node in enumerate(predictor.nodes):
        if node["is_leaf"]:
            continue
        goes_left = _member_test(predictor.raw_left_cat_bitsets[node["bitset_idx"]]) if node["is_categorical"] else None
        question = int(node["feature_idx"]), float(node["num_threshold"]), goes_left, node["missing_go_to_left"]
        split = _add_split(nodes, at, [int(node["left"]), int(node["right"])], reaching, table, *question)
        split["lossReduction"] = float(node["gain"])
    return _with_mean_steps(nodes, "rows")


def _member_test(bitset):
    return lambda code: int(bitset[int(code) // 32]) >> int(code) % 32 & 1


def _histogram_boosting(model, table):
    link = type(model._loss.link).__name__
    if link not in (("LogitLink", "MultinomialLogit") if hasattr(model, "classes_") else ("IdentityLink", "LogLink")):
        raise _refusal(model, f"its loss has the link {link}")
    rate = float(model.learning_rate)
    return {
        "method": "hist-boosting",
        "initial": np.ravel(model._baseline_prediction).tolist(),
        "learningRate": rate,
        **({"link": "log"} if link == "LogLink" else {}),
        "trees": [{"nodes": _histogram_nodes(tree, table, rate)} for trees in model._predictors for tree in trees],
    }
