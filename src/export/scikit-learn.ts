// Python that users paste beside their own code, to save a tree that scikit-learn fitted in our format.

/**
 * - `tree_.value` holds class shares from version 1.4 and weights before it; dividing by its sum suits both.
 * - An infinite threshold is scikit-learn's split of present values from missing ones.
 * - Inputs are rounded to float32, so every threshold from one float32 up to the next is the same. The shortest is saved.
 * - With missing values, version 1.3 records impurities that are wrong or NaN. Those of classes follow from the shares.
 * - Weights are rounded only where that keeps the largest in place, so that whole counts show as whole.
 */
export const scikitLearnSnippet: string = `def save_tree(model, path, feature_names=None, target="target"):
    """Write a fitted DecisionTreeClassifier or DecisionTreeRegressor as NAME.tree.json."""
    import json
    import warnings
    import numpy as np

    def shortest(threshold):
        low = np.float32(threshold)
        if float(low) > threshold:
            low = np.nextafter(low, np.float32(-np.inf))
        low, high = float(low), float(np.nextafter(low, np.float32(np.inf)))
        nearest = (float(f"{x:.{digits}g}") for digits in range(1, 18) for x in (threshold, (low + high) / 2))
        return next(x for x in nearest if low <= x < high)

    tree = model.tree_
    if tree.n_outputs != 1:
        raise ValueError("Only a tree with one target can be saved.")
    if feature_names is None:
        feature_names = getattr(model, "feature_names_in_", [f"x{i}" for i in range(tree.n_features)])
    names = [str(name) for name in feature_names]
    if not len(names) == len(set(names)) == tree.n_features:
        raise ValueError(f"feature_names must hold {tree.n_features} different names.")
    classes = [str(label) for label in getattr(model, "classes_", [])]
    criterion = {"log_loss": "entropy", "squared_error": "mse", "friedman_mse": "mse",
                 "absolute_error": "mae"}.get(model.criterion, model.criterion)
    impurities = tree.impurity
    if classes:
        shares = tree.value[:, 0] / tree.value[:, 0].sum(axis=1, keepdims=True)
        terms = 1 - shares if criterion == "gini" else -np.log2(shares + (shares == 0))
        impurities = (shares * terms).sum(axis=1)
    if not np.isfinite(impurities).all():
        warnings.warn("This scikit-learn miscalculates impurities where values are missing, so the "
                      "gains and importances are unreliable. Predictions are not affected. Upgrade it.")
    impurities = np.where(np.isfinite(impurities) & (impurities > 0), impurities, 0.0).tolist()
    weights = tree.weighted_n_node_samples.tolist()
    missing_left = getattr(tree, "missing_go_to_left", None)

    nodes, gains = [], dict.fromkeys(names, 0.0)
    for i, (weight, impurity) in enumerate(zip(weights, impurities)):
        node = {"rows": int(tree.n_node_samples[i]), "weight": weight, "impurity": impurity}
        value = tree.value[i, 0]
        if classes:
            counts = value / value.sum() * weight
            tidy = counts.round(9)
            node["counts"] = (tidy if tidy.any() and tidy.argmax() == value.argmax() else counts).tolist()
        else:
            node["value"] = float(value[0])
        if tree.children_left[i] >= 0:
            children = [int(tree.children_left[i]), int(tree.children_right[i])]
            threshold = float(tree.threshold[i])
            gain = max(0.0, impurity - sum(weights[c] * impurities[c] for c in children) / weight)
            gains[names[tree.feature[i]]] += weight * gain
            node["split"] = {
                "column": names[tree.feature[i]],
                "threshold": None if threshold == float("inf") else shortest(threshold),
                "gain": gain,
            }
            if missing_left is not None:
                node["split"]["missingGoesTo"] = 0 if missing_left[i] else 1
            node["children"] = children
        nodes.append(node)

    head = {
        "format": "decision-tree",
        "version": 1,
        "task": "classification" if classes else "regression",
        "target": "target" if target in (None, "") else str(target),
        **({"classes": classes} if classes else {}),
        "columns": [{"name": name, "type": "number"} for name in names],
        "precision": "float32",
        "options": {"criterion": criterion} if isinstance(criterion, str) else {},
        "importances": {name: gain / (sum(gains.values()) or 1) for name, gain in gains.items()},
    }
    fields = "".join(f'  "{key}": {json.dumps(value)},\\n' for key, value in head.items())
    lines = ",\\n".join(f"    {json.dumps(node)}" for node in nodes)
    with open(path, "w", encoding="utf-8") as file:
        file.write(f'{{\\n{fields}  "nodes": [\\n{lines}\\n  ]\\n}}\\n')
`;
