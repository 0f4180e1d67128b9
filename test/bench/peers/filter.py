"""The CPU time that pandas and NumPy need to filter a table and order its columns: filter.py FILE CONDITION…"""
import json
import sys
import time

import pandas

file, *conditions = sys.argv[1:]
table = pandas.read_csv(file)
times = []
for condition in conditions:
    started = time.process_time()
    kept = table.query(condition)
    query_ms = 1000 * (time.process_time() - started)
    orders = [kept[name].to_numpy().argsort() for name in kept.columns[:-1]]
    times.append({"rows": len(kept), "queryMs": query_ms, "ms": 1000 * (time.process_time() - started)})
print(json.dumps({"filters": times}))
