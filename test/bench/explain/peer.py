"""Times LightGBM's SHAP values: peer.py TRAINING TABLE MODEL SETTINGS. It fits MODEL if that is not there."""
import json
import os
import sys
import time

import lightgbm
import pandas

training, table, path, settings = sys.argv[1:]


def read(file):
    rows = pandas.read_csv(file)
    target = rows.pop("y")
    return rows.astype({name: "category" for name in rows.select_dtypes(exclude="number")}), target


if not os.path.exists(path):
    inputs, target = read(training)
    kind = lightgbm.LGBMRegressor if target.dtype.kind == "f" else lightgbm.LGBMClassifier
    kind(n_jobs=2, verbose=-1, **json.loads(settings)).fit(inputs, target).booster_.save_model(path)
booster, (inputs, _) = lightgbm.Booster(model_file=path), read(table)
started, cpu = time.perf_counter(), time.process_time()
values = booster.predict(inputs, pred_contrib=True, num_threads=2)
times = {"ms": 1000 * (time.perf_counter() - started), "cpuMs": 1000 * (time.process_time() - cpu)}
size = abs(values.reshape(len(inputs), -1, inputs.shape[1] + 1)[:, :, :-1]).sum()
print(json.dumps({**times, "size": size}))
