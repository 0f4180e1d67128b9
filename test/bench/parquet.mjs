// Reading a million rows from Parquet, beside reading the same table from CSV.
import { existsSync, renameSync } from "node:fs";
import { ensurePython } from "../../scripts/programs.mjs";
import { dtree, measure, race, table } from "./measure.mjs";

const STUMP = ["--max-depth", "1", "--prune", "none", "--folds", "0"];
const CONVERT = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2], compression=sys.argv[3])";

function converted(csv, codec) {
  const path = csv.replace(/csv$/, `${codec}.parquet`);
  if (existsSync(path)) return path;
  measure(ensurePython(), ["-c", CONVERT, csv, `${path}.part`, codec]);
  renameSync(`${path}.part`, path);
  return path;
}

/** Snappy is what pandas, Spark and DuckDB write unless told, and zstd is what polars does. */
export function parquet() {
  for (const shape of ["numeric", "mixed"]) {
    const csv = table(shape, 1_000_000);
    const codecs = ["snappy", "zstd"];
    const files = [csv, ...codecs.map((codec) => converted(csv, codec))];
    // They take turns, so that all meet the same load.
    const turns = [1, 2, 3].map(() => files.map((file) => dtree(file, STUMP).readMs));
    const [ofCsv, ...ours] = files.map((_, at) => Math.min(...turns.map((turn) => turn[at])));
    for (const [at, codec] of codecs.entries())
      race(`1,000,000 ${shape} rows, read from Parquet with ${codec}`, ours[at], "from CSV", ofCsv, 1);
  }
}
