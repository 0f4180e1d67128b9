"""Parquet files with each of pyarrow's codecs, encodings and types, and some that must be refused."""
import datetime as dt
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

random = np.random.default_rng(1)
rows = 3000
gaps = lambda: random.random(rows) < 0.2
wide = pa.table(
    {
        "double": pa.array(random.normal(size=rows), mask=gaps()),
        "single": pa.array((random.normal(size=rows) * 10.0 ** random.integers(-20, 20, rows)).astype("float32")),
        "long": pa.array(random.integers(-(10**14), 10**14, rows), mask=gaps()),
        "int": pa.array(random.integers(-5, 900, rows).astype("int32")),
        "flag": pa.array(random.random(rows) < 0.5, mask=gaps()),
        "word": pa.array([f"w{n}" for n in random.integers(0, 700, rows)], mask=gaps()),
    }
)
wide.to_pandas(integer_object_nulls=True).to_csv("wide.csv", index=False)
small_pages = {"data_page_size": 2000, "write_batch_size": 100, "row_group_size": 1100}
for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
    for version in ["1.0", "2.0"]:
        pq.write_table(wide, f"{codec}-{version}.parquet", compression=codec, data_page_version=version, **small_pages)
pq.write_table(wide, "plain.parquet", use_dictionary=False, write_page_checksum=True)
pq.write_table(wide, "overflowing-dictionary.parquet", dictionary_pagesize_limit=1000, **small_pages)
encodings = {"double": "BYTE_STREAM_SPLIT", "long": "DELTA_BINARY_PACKED", "int": "DELTA_BINARY_PACKED", "word": "DELTA_BYTE_ARRAY"}
pq.write_table(wide, "delta.parquet", use_dictionary=False, column_encoding=encodings, data_page_version="2.0")
required = wide.drop_null()
required = required.cast(pa.schema([field.with_nullable(False) for field in required.schema]))
pq.write_table(required, "required.parquet")
required.to_pandas().to_csv("required.csv", index=False)

moment, early = dt.datetime(2024, 1, 31, 14, 5, 6, 789999), dt.datetime(1969, 12, 31, 23, 59, 59, 999500)
types = pa.table(
    {
        "list": [[1], [], None],
        "record": [{"a": 1, "b": "x"}, None, {"a": 2, "b": "y"}],
        "blob": [b"\xff", b"", None],
        "code": ["007", "12", None],
        "price": pa.array([Decimal("19.90"), Decimal("-0.05"), None], pa.decimal128(9, 2)),
        "exact": pa.array([Decimal("1.1"), Decimal("-123456789012345678.5"), None], pa.decimal128(38, 18)),
        "id": pa.array([2**63 + 1, 3, None], pa.uint64()),
        "count": pa.array([2**32 - 1, 0, None], pa.uint32()),
        "half": pa.array(np.array([1.5, -0.0, np.nan], "float16")),
        "ratio": [float("inf"), float("nan"), 0.25],
        "day": [dt.date(2024, 1, 31), dt.date(1900, 1, 1), None],
        "us": pa.array([moment, early, None], pa.timestamp("us")),
        "ns": pa.array([moment, early, None], pa.timestamp("ns", "Asia/Tokyo")),
        "time": [dt.time(9, 30), dt.time(0, 0), None],
        "key": pa.array([uuid.UUID(int=255).bytes, None, None], pa.uuid()),
        "nothing": pa.nulls(3),
    }
)
pq.write_table(types, "types.parquet")
pq.write_table(types, "legacy.parquet", use_deprecated_int96_timestamps=True, store_decimal_as_integer=True)

frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": pd.Categorical(list("abab"), list("abz"))})
frame.iloc[[0, 3, 1]].to_parquet("shuffled.parquet")
frame.set_axis(pd.Index(list("pqrs"), name="who")).to_parquet("named.parquet")
frame.set_axis(pd.RangeIndex(10, 18, 2, name="id")).to_parquet("range.parquet")
frame.iloc[:0].to_parquet("no-rows.parquet")
pd.DataFrame({"amount": [f"{n}.5" for n in range(30)], "y": [-999, 1, 2] * 10}).to_parquet("text.parquet")

zeros = pa.table({"x": np.zeros(1_000_000, "int8")})
with pq.ParquetWriter("many-rows.parquet", zeros.schema) as writer:
    for _ in range(51):
        writer.write_table(zeros)
pq.write_table(pa.table({"text": ["a" * 2**23]}), "long-text.parquet", compression="zstd", use_dictionary=False, write_statistics=False)
