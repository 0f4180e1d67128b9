"""Fits 1,000 trees with LightGBM and XGBoost at their defaults: fit-large.py TABLE FOLDER"""

import sys
from pathlib import Path

import lightgbm
import pandas as pd
import xgboost

table, folder = pd.read_csv(sys.argv[1]), Path(sys.argv[2])
y = table.pop("y").astype("category").cat.codes
X = table.astype({name: "category" for name in table.select_dtypes(exclude="number")})
lightgbm.LGBMClassifier(n_estimators=1000, verbose=-1).fit(X, y).booster_.save_model(folder / "lightgbm.txt")
model = xgboost.XGBClassifier(n_estimators=1000, enable_categorical=True).fit(X, y)
for name in ("xgboost.json", "xgboost.ubj"):
    model.save_model(folder / name)
