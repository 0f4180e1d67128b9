"""Times what pandas and NumPy need to filter a table and order its columns: peer-filter.py FILE CONDITION…"""
import json
import sys
import time

import pandas

file, *conditions = sys.argv[1:]
table = pandas.read_csv(file)
times = []
for condition in conditions:
    started = time.perf_counter()
    kept = table.query(condition)
    query_ms = 1000 * (time.perf_counter() - started)
    orders = [kept[name].to_numpy().argsort() for name in kept.columns[:-1]]
    times.append({"rows": len(kept), "queryMs": query_ms, "ms": 1000 * (time.perf_counter() - started)})
print(json.dumps({"filters": times}))
