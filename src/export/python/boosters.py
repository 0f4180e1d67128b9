# Reads a LightGBM or XGBoost model that was fitted through its scikit-learn interface.
import json
from typing import NamedTuple

import numpy as np

from .inputs import _is_a, _refusal
from .trees import _add_split, _with_mean_steps

# In a dense matrix, LightGBM reads anything this close to 0 as 0.
_ZERO_REACH = 1.0000000180025095e-35
_LIGHTGBM_LINKS = {
    **dict.fromkeys(["regression", "regression_l1", "huber", "fair", "quantile", "mape", "lambdarank", "rank_xendcg"]),
    **dict.fromkeys(["poisson", "gamma", "tweedie"], "log"),
    "cross_entropy": "logit",
}
_LIGHTGBM_CLASS_LINKS = {"binary": None, "multiclass": None, "multiclassova": "one-vs-rest"}
_XGBOOST_LINKS = {
    **dict.fromkeys(f"reg:{loss}error" for loss in "squared squaredlog pseudohuber absolute quantile expectile".split()),
    **dict.fromkeys(["rank:pairwise", "rank:ndcg", "rank:map"]),
    **dict.fromkeys(["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox"], "log"),
    **dict.fromkeys(["reg:logistic", "binary:logistic"], "logit"),
}
_XGBOOST_CLASS_LINKS = dict.fromkeys(["binary:logistic", "multi:softprob", "multi:softmax"])


class _Question(NamedTuple):
    feature: int
    threshold: float
    goes_left: object
    missing_left: bool


class _Booster(NamedTuple):
    origin: dict
    precision: type
    head: dict  # The ensemble's fields, but for its trees.
    trees: list  # Of nodes, parents first. A split has its `question`, `children` and `gain`.
    absent: list  # For each input, the values that the model takes for missing.


def _link_of(model, objective, for_numbers, for_classes):
    links = for_classes if hasattr(model, "classes_") else for_numbers
    if objective not in links:
        raise _refusal(model, f"the predictions of its objective, {objective}, cannot be reproduced")
    return {"link": links[objective]} if links[objective] else {}


def _own_categories(model):
    return _refusal(model, "it encodes categories itself. Write it with its booster's save_model, and open that file")


def _lightgbm_question(node, inputs):
    feature, threshold = node["split_feature"], node["threshold"]
    if node["decision_type"] == "==":
        codes = set(map(int, str(threshold).split("||")))
        return _Question(feature, 0.0, lambda code: int(code) in codes, False)
    if threshold >= 1e300:
        threshold = np.inf
    elif abs(threshold) <= _ZERO_REACH and not inputs[feature].is_sparse:
        threshold = _ZERO_REACH if threshold >= 0 else float(np.nextafter(-_ZERO_REACH, -1))
    # A feature that had no gaps in training reads a gap as 0.
    return _Question(feature, threshold, None, threshold >= 0 if node["missing_type"] == "None" else node["default_left"])


def _lightgbm(model, inputs):
    dump = model.booster_.dump_model()
    if dump["pandas_categorical"]:
        raise _own_categories(model)
    objective, *settings = dump.get("objective", "custom").split(" ")
    head = _link_of(model, objective, _LIGHTGBM_LINKS, _LIGHTGBM_CLASS_LINKS)
    for name, _, value in (setting.partition(":") for setting in settings):
        if name == "sqrt":
            head["link"] = "square-root"
        elif name == "sigmoid" and float(value) != 1:
            head["linkScale"] = float(value)
    trees, absent = [], [[] for _ in inputs]
    for tree in dump["tree_info"]:
        pending, nodes = [tree["tree_structure"]], []
        for node in pending:
            if "leaf_const" in node:
                raise _refusal(model, "it has linear leaves. Fit it with linear_tree=False")
            kind = "internal" if "split_feature" in node else "leaf"
            # Before 4.6, a tree of one leaf has no count.
            rows = {"rows": node[f"{kind}_count"]} if f"{kind}_count" in node else {}
            nodes.append({**rows, "cover": node.get(f"{kind}_weight", 0), "value": node[f"{kind}_value"]})
            if kind == "leaf":
                continue
            question = _lightgbm_question(node, inputs)
            if question.goes_left and inputs[question.feature].codes is None:
                raise _own_categories(model)
            if node["missing_type"] == "Zero":
                absent[question.feature] = [0.0]
            nodes[-1].update(question=question, gain=node["split_gain"], children=[len(pending), len(pending) + 1])
            pending += node["left_child"], node["right_child"]
        # Before 4.6 the root's weight is given as 0.
        nodes[0]["cover"] = nodes[0]["cover"] or sum(child["cover"] for child in nodes[1:3])
        trees.append(nodes)
    scores = dump["num_tree_per_iteration"]
    head = {"initial": [0] * scores, "learningRate": scores / len(trees) if dump["average_output"] else 1, **head}
    return _Booster({"library": "LightGBM", "objective": objective}, np.float64, head, trees, absent)


def _xgboost_nodes(tree, scale):
    order, nodes = [0], []
    for at in order:
        condition = tree["split_conditions"][at]
        nodes.append({"cover": tree["sum_hessian"][at], "value": condition * scale})
        if tree["left_children"][at] < 0:
            continue
        children, missing_left = [tree["left_children"][at], tree["right_children"][at]], bool(tree["default_left"][at])
        with np.errstate(over="ignore"):
            below = float(np.nextafter(np.float32(condition), np.float32(-np.inf)))
        # An endless condition parts the present values from the missing.
        if below == -np.inf:
            children, missing_left = children[::-1], not missing_left
        threshold = np.inf if below == -np.inf or condition == np.inf else below
        question = _Question(tree["split_indices"][at], threshold, None, missing_left)
        nodes[-1].update(question=question, gain=tree["loss_changes"][at], children=[len(order), len(order) + 1])
        order += children
    return _with_mean_steps(nodes, "cover")


def _xgboost(model, inputs):
    file = json.loads(model.get_booster().save_raw("json"))
    learner = file["learner"]
    booster, parameters = learner["gradient_booster"], learner["learner_model_param"]
    if booster["name"] == "gblinear":
        raise _refusal(model, "its booster, gblinear, has no trees")
    forest = booster.get("gbtree", booster)["model"]
    if int(parameters["num_target"]) > 1 or any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in forest["trees"]):
        raise _refusal(model, "it has several targets, or vector leaves")
    if "c" in learner["feature_types"]:
        raise _own_categories(model)
    objective = learner["objective"]["name"]
    head = _link_of(model, objective, _XGBOOST_LINKS, _XGBOOST_CLASS_LINKS)

    # The base score is a prediction, and since 3.1 there may be one for each class.
    scores = max(1, int(parameters["num_class"]))
    initial = np.broadcast_to(np.array(parameters["base_score"].strip("[]").split(","), float), scores)
    if _XGBOOST_LINKS.get(objective) == "logit":
        initial = -np.log(1 / initial.astype(np.float32).clip(1e-6, 1 - 1e-6) - 1)
    elif _XGBOOST_LINKS.get(objective) == "log":
        initial = np.log(initial)

    # The file has each score's parallel trees side by side, and here the scores take turns.
    turns = list(zip(*([at for at, its in enumerate(forest["tree_info"]) if its == score] for score in range(scores))))
    if "best_iteration" in learner["attributes"]:
        rounds = int(learner["attributes"]["best_iteration"]) + 1
        turns = turns[: rounds * int(forest["gbtree_model_param"]["num_parallel_tree"])]
    drops = booster.get("weight_drop") or forest.get("weight_drop")
    trees = [_xgboost_nodes(forest["trees"][at], drops[at] if drops else 1) for turn in turns for at in turn]

    # What a sparse matrix leaves out is missing to XGBoost, and not 0.
    marked = [] if model.missing is None or np.isnan(model.missing) else [float(model.missing)]
    absent = [[*marked, 0.0] if source.is_sparse and marked != [0] else marked for source in inputs]
    origin = {"library": "XGBoost", "version": ".".join(map(str, file["version"])), "objective": objective}
    return _Booster(origin, np.float32, {"initial": initial.tolist(), "learningRate": 1, **head}, trees, absent)


def _read_booster(model, inputs):
    """The booster, and its inputs with the values that it takes for missing made so."""
    booster = (_lightgbm if _is_a(model, "LGBMModel") else _xgboost)(model, inputs)
    # Where every split sends a value the way of the missing ones anyway, it needs no care.
    astray = [set() for _ in inputs]
    for feature, threshold, _, missing_left in (node["question"] for nodes in booster.trees for node in nodes if "question" in node):
        astray[feature].update(value for value in booster.absent[feature] if (value <= threshold) != missing_left)
    return booster, [source.without(values, booster.precision) for source, values in zip(inputs, astray)]


def _booster_ensemble(booster, table):
    for nodes in booster.trees:
        reaching = {0: {}}
        for at, node in enumerate(nodes):
            if "question" in node:
                split = _add_split(nodes, at, node.pop("children"), reaching, table, *node.pop("question"))
                split["lossReduction"] = node.pop("gain")
    return {"method": "boosting", **booster.head, "trees": [{"nodes": nodes} for nodes in booster.trees]}
