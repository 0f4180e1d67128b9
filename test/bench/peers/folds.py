"""Times five folds of scikit-learn's 100-tree forest on two cores: folds.py FILE. Prints JSON."""
import json
import sys
import time

import pandas
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

table = pandas.read_csv(sys.argv[1])
target = table.pop("y")
inputs = pandas.get_dummies(table)
started = time.perf_counter()
cross_val_score(RandomForestClassifier(n_jobs=2, random_state=0), inputs, target, cv=5)
print(json.dumps({"fitMs": 1000 * (time.perf_counter() - started)}))
