"""Times one peer on one table: fit.py MODEL FILE [HELD_OUT_FILE]. Prints JSON."""
import json
import resource
import sys
import time

import pandas

name, file, *held_out = sys.argv[1:]


def make_model(is_regression):
    if name.startswith("lightgbm"):
        import lightgbm

        kind = lightgbm.LGBMRegressor if is_regression else lightgbm.LGBMClassifier
        settings = {
            "lightgbm-tree": dict(n_estimators=1, max_depth=8, num_leaves=256, learning_rate=1, min_child_samples=1),
            "lightgbm-forest": dict(
                boosting_type="rf", subsample=0.632, subsample_freq=1, feature_fraction_bynode=0.2, num_leaves=1024
            ),
            "lightgbm-boosting": dict(max_depth=3, num_leaves=8),
            "lightgbm-defaults": {},
        }
        return kind(n_jobs=2, verbose=-1, **settings[name])
    if name == "tree":
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        return (DecisionTreeRegressor if is_regression else DecisionTreeClassifier)(max_depth=8, random_state=0)
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier

    return RandomForestClassifier(n_jobs=2, random_state=0) if name == "forest" else GradientBoostingRegressor()


def read(path):
    table = pandas.read_csv(path)
    target = table.pop("y")
    return table.astype({name: "category" for name in table.select_dtypes(exclude="number")}), target


started = time.perf_counter()
inputs, target = read(file)
read_ms = 1000 * (time.perf_counter() - started)
model = make_model(target.dtype.kind == "f")
started = time.perf_counter()
model.fit(inputs, target)
result = {"readMs": read_ms, "fitMs": 1000 * (time.perf_counter() - started)}
result["peakMb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
if held_out:
    result["score"] = model.score(*read(held_out[0]))
print(json.dumps(result))
