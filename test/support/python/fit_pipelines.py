"""Fits models with scikit-learn and saves them. Beside each go awkward rows, and the model's own answers for them."""
import json
import sys
import warnings

import numpy as np
import pandas as pd
import sklearn
from save_tree import save_tree
from sklearn import ensemble
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, OneHotEncoder, OrdinalEncoder, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

warnings.simplefilter("ignore")
random = np.random.default_rng(int(sys.argv[1]))
IS_OLD = sklearn.__version__.startswith("1.3")
ROWS = 500


def levels(names, skew=1.0):
    shares = skew ** np.arange(len(names))
    return pd.Series(random.choice(names, ROWS, p=shares / shares.sum()), dtype=object)


full = pd.DataFrame({
    "age": random.integers(18, 80, ROWS).astype(float),
    "income": random.lognormal(10, 1, ROWS).round(2),
    "change": random.normal(0, 0.01, ROWS),
    "plan": levels(["Monthly", "One year", "Two year"]),
    "city": levels(["Oslo", "Łódź", 'The "Hague"', "a, b", "?", "Rome", "Bern", "Riga"], 0.65),
    "shop": levels([f"s{at}" for at in range(60)]),
    "grade": random.choice([1, 2, 3, 10, 2.5], ROWS),
    "member": random.random(ROWS) < 0.4,
})
NUMBERS, WORDS = ["age", "income", "change"], ["plan", "city"]
gappy = full.assign(**{name: full[name].mask(random.random(ROWS) < 0.15) for name in [*NUMBERS, *WORDS, "grade"]})
amount = (
    2 * (full.plan == "Monthly") + (full.age > 42) + np.log(full.income) / 2 + 50 * full.change + full.member
    + full.city.isin(["Łódź", "?", "Riga"]) + (full.grade == 3) + gappy.age.isna() + gappy.city.isna()
    + 2 * full.shop.isin(["s1", "s7", "s30"]) + random.random(ROWS)
)
two = np.where(amount > amount.median(), "yes", "no")
three = pd.qcut(amount, 3, labels=False)

tree = lambda: DecisionTreeClassifier(max_depth=7, random_state=0)
regressor = lambda: DecisionTreeRegressor(max_depth=7, random_state=0)
forest = lambda kind, **more: kind(n_estimators=5, max_depth=6, random_state=0, **more)
boosting = lambda kind, **more: kind(n_estimators=6, max_depth=4, random_state=0, **more)
histogram = lambda kind, **more: kind(max_iter=6, min_samples_leaf=5, max_leaf_nodes=15, random_state=0, **more)
one_hot = lambda **more: OneHotEncoder(**{"handle_unknown": "ignore", **more})
ordinal = lambda **more: OrdinalEncoder(**{"handle_unknown": "use_encoded_value", "unknown_value": -1, **more})


def prepared(numbers, words, model, columns=WORDS, **more):
    steps = [("numbers", make_pipeline(*numbers), NUMBERS), ("words", make_pipeline(*words), columns)]
    return make_pipeline(ColumnTransformer(steps, **more), model)


def usual(model):
    words = [SimpleImputer(strategy="most_frequent"), one_hot()]
    return prepared([SimpleImputer(strategy="median"), StandardScaler()], words, model)


def encoded(encoder, model=None, columns=WORDS):
    return prepared([SimpleImputer()], [encoder], regressor() if model is None else model, columns)


Forest, Extra = ensemble.RandomForestClassifier, ensemble.ExtraTreesRegressor
Boosting, BoostingNumber = ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor
Histogram, HistogramNumber = ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor
plain = (full if IS_OLD else gappy)[NUMBERS]
coded = gappy[NUMBERS].assign(grade=gappy.grade.round())
inner = make_column_transformer((RobustScaler(), [0]), ("drop", [1]), remainder=MinMaxScaler(clip=True))

# Each has a model, its table and target, and what it would raise an error for or is known to read otherwise.
cases = {
    "usual": (usual(tree()), gappy, two, ""),
    "forest": (forest(Forest, class_weight="balanced"), plain, three, "gaps" * IS_OLD),
    "forest of numbers": (usual(forest(ensemble.RandomForestRegressor)), gappy, amount, ""),
    "extra trees": (usual(forest(Extra)), gappy, amount, ""),
    "extra trees of classes": (forest(ensemble.ExtraTreesClassifier), full[NUMBERS], two, "gaps"),
    "boosting": (usual(boosting(Boosting, subsample=0.7)), gappy, two, ""),
    "boosting of three": (usual(boosting(Boosting)), gappy, three, ""),
    "exponential": (boosting(Boosting, loss="exponential"), full[NUMBERS], amount > 8.5, "gaps"),
    "huber": (usual(boosting(BoostingNumber, loss="huber")), gappy, amount, ""),
    "from zero": (usual(boosting(BoostingNumber, loss="quantile", init="zero")), gappy, amount, ""),
    "histogram": (histogram(Histogram), gappy[NUMBERS], two, ""),
    "histogram of codes": (histogram(Histogram, categorical_features=[3]), coded, three, ""),
    "poisson": (
        prepared([StandardScaler()], [ordinal()], histogram(HistogramNumber, loss="poisson", categorical_features=[3, 4])),
        gappy, amount, "",
    ),
    "gamma": (usual(histogram(HistogramNumber, loss="gamma")).set_params(columntransformer__sparse_threshold=0), gappy, amount, ""),
    "search": (GridSearchCV(usual(tree()), {"decisiontreeclassifier__max_depth": [2, 5]}, cv=2), gappy, two, ""),
    "search inside": (usual(GridSearchCV(regressor(), {"max_depth": [2, 5]}, cv=2)), gappy, amount, ""),
    "missing as a level": (encoded(one_hot()), gappy, amount, ""),
    "first dropped": (encoded(OneHotEncoder(drop="first")), gappy, amount, "unseen"),
    "binary dropped": (encoded(one_hot(drop="if_binary"), columns=["member", "grade", "plan"]), gappy, amount, ""),
    "infrequent": (encoded(one_hot(max_categories=4, handle_unknown="infrequent_if_exist")), gappy, amount, ""),
    "infrequent dropped": (encoded(one_hot(min_frequency=70, drop="first")), gappy, amount, ""),
    "many levels": (encoded(one_hot(), forest(Extra), ["shop"]), gappy, amount, ""),
    "ordinal": (encoded(ordinal(encoded_missing_value=-2)), gappy, amount, ""),
    "ordinal infrequent": (encoded(ordinal(max_categories=4, encoded_missing_value=9)), gappy, amount, ""),
    "ordinal in order": (
        prepared([MaxAbsScaler()], [OrdinalEncoder(categories=[["Two year", "Monthly", "One year"]]), StandardScaler()], regressor(), ["plan"]),
        full, amount, "gaps unseen",
    ),
    "ordinal then imputed": (prepared([SimpleImputer()], [ordinal(), SimpleImputer()], regressor()), gappy, amount, ""),
    "indicators": (
        prepared(
            [StandardScaler(), SimpleImputer(add_indicator=True), MinMaxScaler()],
            [SimpleImputer(strategy="constant", fill_value="none given", add_indicator=True), one_hot()],
            forest(Extra),
        ),
        gappy, amount, "",
    ),
    "markers": (
        prepared([SimpleImputer(missing_values=-1, add_indicator=True)], [SimpleImputer(missing_values="?", strategy="most_frequent"), one_hot()], regressor()),
        full.assign(age=gappy.age.fillna(-1)), amount, "gaps",
    ),
    "gaps as None": (usual(regressor()), gappy.assign(city=gappy.city.where(gappy.city.notna(), None)), amount, "gaps"),
    "blank level": (encoded(one_hot()), gappy.assign(city=gappy.city.fillna(" ")), amount, "gaps"),
    "sparse scaled": (
        Pipeline([*encoded(one_hot(), columns=["shop"]).steps[:-1], ("scale", StandardScaler(with_mean=False)), ("model", regressor())]),
        gappy, amount, "",
    ),
    "number and category": (
        make_pipeline(make_column_transformer((one_hot(), ["grade"]), ("passthrough", ["grade", "age"])), forest(Extra)),
        full, amount, "gaps",
    ),
    "nested": (
        Pipeline([
            ("nothing", "passthrough"),
            ("columns", ColumnTransformer(
                [
                    ("numbers", make_pipeline(SimpleImputer(), inner), NUMBERS),
                    ("flags", MissingIndicator(features="all"), ["income", "age"]),
                    ("words", one_hot(sparse_output=False), make_column_selector("^plan|city")),
                    ("none", StandardScaler(), []),
                    ("unused", "drop", ["shop", "grade"]),
                ],
                remainder="passthrough",
                transformer_weights={"numbers": 0.3},
            )),
            ("rest", make_pipeline(StandardScaler(), forest(Extra))),
        ]),
        gappy, amount, "",
    ),
    "data frames": (
        make_pipeline(
            make_column_transformer((SimpleImputer(), NUMBERS), (SimpleImputer(strategy="most_frequent"), WORDS), verbose_feature_names_out=False),
            make_column_transformer((one_hot(sparse_output=False), ["city"]), (ordinal(), ["plan"]), remainder=StandardScaler()),
            tree(),
        ).set_output(transform="pandas"),
        gappy, three, "",
    ),
    "float32 codes": (
        make_pipeline(make_column_transformer((ordinal(dtype=np.float32), ["shop", "city"])), StandardScaler(), forest(ensemble.RandomForestRegressor)),
        full, amount, "gaps",
    ),
    "float32 numbers": (make_pipeline(SimpleImputer(), StandardScaler(), MinMaxScaler(), regressor()), gappy[NUMBERS].astype(np.float32), amount, ""),
    "empty column": (make_pipeline(SimpleImputer(), regressor()), gappy[NUMBERS].assign(age=np.nan), amount, ""),
}
fit_options = {}
if not IS_OLD:
    typed = gappy.astype({name: "category" for name in [*WORDS, "shop"]})
    cases["histogram of categories"] = (histogram(Histogram, categorical_features="from_dtype"), typed, two, "")
    cases["gaps reach the tree"] = (prepared([RobustScaler()], [ordinal(unknown_value=np.nan)], tree()), gappy, two, "")

    from lightgbm import LGBMClassifier, LGBMRegressor
    from xgboost import XGBClassifier, XGBRegressor, XGBRFClassifier

    light = lambda kind, **more: kind(n_estimators=5, num_leaves=12, min_child_samples=5, verbose=-1, n_jobs=1, **more)
    extreme = lambda kind, **more: kind(n_estimators=5, max_depth=4, n_jobs=1, **more)
    # The shops make the matrix sparse.
    sparse = lambda numbers, model: prepared(numbers, [one_hot()], model, ["shop", *WORDS])
    zeros = gappy.assign(age=gappy.age // 10 - 4, change=gappy.change.round(2))
    bagged = {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1}
    cases.update({
        "LightGBM": (usual(light(LGBMClassifier, sigmoid=0.7)), gappy, two, ""),
        "LightGBM one-vs-all": (sparse(["passthrough"], light(LGBMClassifier, objective="multiclassova")), zeros, three, ""),
        "LightGBM forest": (usual(light(LGBMRegressor, objective="poisson", **bagged)), gappy, amount, ""),
        "LightGBM codes": (prepared([MinMaxScaler()], [ordinal()], light(LGBMRegressor, reg_sqrt=True, categorical_column=[3, 4], min_data_per_group=5)), gappy, amount, ""),
        "LightGBM zeros": (sparse([SimpleImputer()], light(LGBMRegressor, zero_as_missing=True)), zeros, amount, "tiny"),
        "XGBoost": (usual(extreme(XGBClassifier)), gappy, two == "yes", ""),
        "XGBoost forest": (sparse(["passthrough"], extreme(XGBRFClassifier)), zeros, three, ""),
        "XGBoost sparse": (sparse([SimpleImputer(), StandardScaler()], extreme(XGBRegressor, objective="reg:gamma")), gappy, amount, ""),
        "XGBoost zeros": (sparse([SimpleImputer(), MinMaxScaler()], extreme(XGBRegressor, booster="dart", rate_drop=0.5)), zeros, amount, ""),
        "XGBoost medians": (sparse([SimpleImputer(strategy="median"), RobustScaler()], extreme(XGBRegressor)), zeros, amount, ""),
        "XGBoost marker": (prepared(["passthrough"], [ordinal()], extreme(XGBRegressor, missing=-1)), zeros, amount, ""),
        "XGBoost alone": (extreme(XGBClassifier, missing=-1), zeros[NUMBERS], three, ""),
        "LightGBM search": (GridSearchCV(light(LGBMClassifier), {"learning_rate": [0.1, 0.5]}, cv=2), gappy[NUMBERS], two, ""),
    })
    held = StandardScaler().fit_transform(gappy[NUMBERS])[:60], three[:60][::-1]
    stopped = XGBClassifier(n_estimators=20, early_stopping_rounds=2, n_jobs=1)
    cases["XGBoost stopped"] = (make_pipeline(StandardScaler(), stopped), gappy[NUMBERS], three, "")
    fit_options["XGBoost stopped"] = {"xgbclassifier__eval_set": [held], "xgbclassifier__verbose": False}


def awkward(table, saved, refused):
    """The table, and copies of it with gaps, unseen levels, and numbers on both sides of every threshold."""
    trees = [tree["nodes"] for tree in saved["ensemble"]["trees"]] if "ensemble" in saved else [saved["nodes"]]
    splits = [node["split"] for nodes in trees for node in nodes if "split" in node]
    categories = {column["name"] for column in saved["columns"] if column["type"] == "category"}
    rows = pd.concat([table, table], ignore_index=True)
    for name in table:
        if name == "member":
            continue
        cells = np.array(rows[name], dtype=float if name in [*NUMBERS, "grade"] else object)
        cuts = [split for split in splits if split["column"] == name and split.get("threshold") is not None]
        odd = [value for cut in cuts for value in (cut["threshold"], np.nextafter(cut["threshold"], np.inf), cut.get("stated", cut)["threshold"])]
        if "tiny" in refused:
            odd = [value for value in odd if not 0 < abs(value) < 1e-30]
        if name in categories and "unseen" not in refused:
            odd = [77 if name == "grade" else "never seen"]
        for values, share in (odd, 0.4 if cuts else 0.1), ([] if "gaps" in refused else [np.nan], 0.1):
            chosen = random.random(len(cells)) < share
            if values:
                cells[chosen] = random.choice(np.array(values, dtype=cells.dtype), chosen.sum())
        rows[name] = pd.Series(cells, dtype=cells.dtype)
    return pd.concat([table.astype(rows.dtypes), rows], ignore_index=True)


results = {}
for name, (model, table, target, refused) in cases.items():
    save_tree(model.fit(table, target, **fit_options.get(name, {})), f"{name}.tree.json")
    with open(f"{name}.tree.json") as file:
        rows = awkward(table, json.load(file), refused)
    rows.to_csv(f"{name}.csv", index_label="row")
    typed = rows.astype({column: np.float32 for column in table.select_dtypes(np.float32)})
    results[name] = {
        "rows": [{key: None if pd.isna(cell) else cell for key, cell in row.items()} for row in rows.to_dict("records")],
        "outputs": getattr(model, "predict_proba", model.predict)(typed).ravel().tolist(),
        "importances": getattr(model, "feature_importances_", np.array([])).tolist(),
    }
print(json.dumps(results))
