"""One table in every format, as pandas writes it, and a longer one that takes several parts and batches."""
import numpy as np
import pandas as pd


def table(rows):
    random = np.random.default_rng(7)
    frame = pd.DataFrame(
        {
            "income": random.lognormal(10, 1, rows).round(2),
            "visits": random.integers(0, 30, rows),
            "city": random.choice(["Oslo", "São Paulo", 'The "Hague", NL', "東京 🗼", "two\nlines"], rows),
            "zip": random.choice(["007", "0420", "9000"], rows),
            "member": random.random(rows) < 0.4,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), unit="D"),
        }
    )
    score = (frame.income > 22_000) * 1.0 + (frame.visits > 12) + frame.city.isin(["Oslo", "two\nlines"])
    score += (frame.zip == "007") * 1.0 + frame.member + (frame.joined > "2021-03-01")
    frame["plan"] = np.where(score + random.normal(0, 0.3, rows) > 2.8, "gold", "basic")
    for name in ["income", "city", "joined"]:
        frame.loc[random.random(rows) < 0.05, name] = None
    return frame


for name, frame in [("short", table(1500)), ("long", table(160_000))]:
    frame.to_csv(f"{name}.csv", index=False)
    frame.to_parquet(f"{name}.parquet", row_group_size=100_000)
    frame.to_json(f"{name}.jsonl", orient="records", lines=True, date_format="iso")
short = table(1500)
short.to_excel("short.xlsx", index=False)
short.assign(joined=short.joined.dt.strftime("%Y-%m-%d")).to_parquet("text-dates.parquet")
