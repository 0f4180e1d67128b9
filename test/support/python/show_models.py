"""Prints, by name, the outputs that a notebook would store for `show_tree` of models from each library."""
import json
import sys

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from save_tree import save_tree, show_tree
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

penguins = pd.read_csv(sys.argv[1])
X, y = penguins.drop(columns="species"), penguins.species
words = ["island", "sex"]
typed, codes = X.astype(dict.fromkeys(words, "category")), y.factorize()[0]
columns = make_column_transformer((OneHotEncoder(), words), remainder=make_pipeline(SimpleImputer(), StandardScaler()))
pipeline = make_pipeline(columns, DecisionTreeClassifier(random_state=0)).fit(X, y)
save_tree(pipeline, "penguins.tree.json", target="species")

random = np.random.default_rng(0)
noise, coin = random.random((2000, 4)), random.integers(0, 2, 2000)
forest = RandomForestClassifier(30, random_state=0).fit(noise, coin)
save_tree(forest, "forest.tree.json")
markup = '<img src=x onerror="document.title=1">'
shown = {
    "pipeline": show_tree(pipeline, target="species"),
    "file": show_tree("penguins.tree.json"),
    "markup": show_tree(DecisionTreeClassifier().fit([[0], [1]], [markup, "b"]), feature_names=[markup]),
    "LightGBM": show_tree(lightgbm.LGBMClassifier(n_estimators=4, verbose=-1).fit(typed, codes)),
    "XGBoost": show_tree(xgboost.XGBClassifier(n_estimators=4, enable_categorical=True).fit(typed, codes)),
    "large forest": show_tree(forest),
    "large file": show_tree("forest.tree.json"),
    "large LightGBM": show_tree(lightgbm.train({"verbose": -1}, lightgbm.Dataset(noise, coin), 200)),
    "large XGBoost": show_tree(xgboost.train({}, xgboost.DMatrix(noise, coin), 200)),
}
print(json.dumps({name: each._repr_mimebundle_() for name, each in shown.items()}))
