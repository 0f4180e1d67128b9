// Cases whose answers depend on how a database stores the values, if the SQL lets them.
import { caseOf } from "./export-cases";
import { modelOf } from "./random-models";

const HOUR = 3_600_000;

/** Predicts how many of the thresholds a value is above. */
function ladder(column, thresholds, reading) {
  const leaf = (value) => ({ rows: 1, impurity: 0, value });
  const nodes = thresholds.flatMap((threshold, at) => [
    { ...leaf(0), split: { column: "v", threshold, gain: 0, missingGoesTo: 1 }, children: [2 * at + 1, 2 * at + 2] },
    leaf(at),
  ]);
  return modelOf({ columns: [{ name: "v", ...column }], nodes: [...nodes, leaf(thresholds.length)], reading });
}

/** Predicts the position of a level. */
function byLevel(from, levels) {
  const leaves = [...levels, "other"].map((_, value) => ({ rows: 1, impurity: 0, value }));
  const split = { column: "v", categories: levels.map((level) => [level]), multiway: true, gain: 0 };
  const nodes = [{ ...leaves.pop(), split, children: levels.map((_, at) => at + 1) }, ...leaves];
  return modelOf({ columns: [{ name: "v", type: "category", from }], nodes });
}

const rowsOf = (values) => [...values, null].map((value) => new Map([["v", value]]));

/** Thresholds that are values of the table, as C4.5's are. Single precision rounds some up and some down. */
export function decimalCases() {
  const tenths = Array.from({ length: 30 }, (_, at) => (at - 8) / 10);
  const marked = ladder({ type: "number" }, [0], { missingMarkers: ["-99.9"] });
  return [
    caseOf("thresholds", ladder({ type: "number" }, [...tenths, 1234.567]), rowsOf([...tenths, 1234.567, 1234.568])),
    caseOf("levels", byLevel("number", ["0.1", "0.7", "2"]), rowsOf([0.1, 0.7, 2, 0.3])),
    { ...caseOf("a marker", marked, rowsOf([null, -1])), cells: [[-99.9], [-1], [null]] },
  ];
}

/** Every `step` hours, over the nights when Los Angeles skips an hour and repeats one. */
export function momentCases(step = 0.5) {
  const nights = [Date.UTC(2021, 2, 13), Date.UTC(2021, 10, 6)];
  const moments = nights.flatMap((night) => Array.from({ length: 48 / step }, (_, at) => night + at * step * HOUR));
  const thresholds = nights.flatMap((night) => [0, 26.5, 32.5, 33.5, 34].map((hours) => night + hours * HOUR));
  return [
    caseOf("thresholds", ladder({ type: "date" }, thresholds), rowsOf(moments)),
    caseOf("levels", byLevel("date", ["2021-03-14", "2021-11-07"]), rowsOf(moments)),
  ];
}

/** The cases with one kind of column stored as `type`. `session` is SQL to run before the query. */
export function storedAs(cases, kind, type, session) {
  return cases.map((trial) => ({ ...trial, name: `${trial.name} as ${type}`, types: { [kind]: type }, session }));
}
