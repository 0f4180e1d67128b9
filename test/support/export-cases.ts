// A case is a saved model with rows to predict. What the product predicts for them is what an export must.
import { Random } from "../../src/base/random";
import { decide } from "../../src/model/decisions/decision";
import { loadModel } from "../../src/model/format/load";
import { depthFirst, savedTrees } from "../../src/model/nodes";
import { allRows, predictOutputs } from "../../src/model/predict";
import { traceRow } from "../../src/model/route";
import { Binding } from "../../src/predict/binding";

/** A row holds numbers, levels and null. Its dates, also those used as categories, are milliseconds. */
export function caseOf(name, model, rows, choices) {
  const columns = model.columns.map(({ name, type, from }) => {
    const cells = rows.map((row) => row.get(name) ?? null);
    if ((from ?? type) !== "category") {
      return { name, type: from ?? type, values: Float64Array.from(cells, (cell) => cell ?? NaN) };
    }
    const levels = [...new Set(cells)].filter((cell) => cell !== null);
    return { name, type, levels, codes: Int32Array.from(cells, (cell) => levels.indexOf(cell)) };
  });
  const loaded = loadModel(choices?.plain ? withoutStandIns(model) : model);
  const classCount = loaded.classes.length;
  const { inputs } = new Binding(loaded, false).bind({ columns, rowCount: rows.length });
  const outputs = predictOutputs(loaded.predictor, { inputs, rows: allRows(rows.length), classCount });
  const expected = Array.from(decide(outputs, classCount, loaded.decision), (value) =>
    classCount ? loaded.classes[value] : value,
  );
  const { tree } = loaded.predictor;
  const detailed = (answer, row) => [
    answer,
    ...outputs.slice(row * classCount, (row + 1) * classCount),
    ...(tree ? [depthFirst(model.nodes)[traceRow(tree, inputs, row).end]] : []),
  ];
  const cells = cellsOf(model, rows);
  return {
    name,
    model,
    cells,
    expected: choices?.details ? expected.map(detailed) : expected,
    inputs,
    outputs,
    choices,
    usesExp: model.ensemble?.link === "log" || model.ensemble?.link === "logit",
  };
}

/** What the plain form promises to answer as. */
function withoutStandIns(model) {
  const isStandIn = (key, value) => key === "surrogates" || (key === "missingGoesTo" && value === "all");
  return JSON.parse(JSON.stringify(model, (key, value) => (isStandIn(key, value) ? undefined : value)));
}

/** Rows as exported code is given them, in the order of the model's columns. */
export function cellsOf({ columns }, rows) {
  return rows.map((row, at) =>
    columns.map(({ name, type, from }) => {
      const cell = row.get(name) ?? null;
      return cell !== null && (from ?? type) === "date" ? spellDate(cell, at) : cell;
    }),
  );
}

/** Takes turns with the ways of writing one moment in ISO. */
function spellDate(moment, turn) {
  const full = new Date(moment).toISOString();
  const short = full.replace(/((T00:00)?:00)?\.000Z$|Z$/, "");
  return [full, short, short.replace("T", " ")][turn % 3];
}

/** Numbers from 0 up to 1. Set SEED to explore other inputs. */
export function seededRandom() {
  const random = new Random(Number(process.env.SEED ?? 1));
  return () => random.below(2 ** 30) / 2 ** 30;
}

/** Copies of `rows` that lie on the model's thresholds or just past them, lack values, or hold unseen levels. */
export function awkwardRows(model, rows, count, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const thresholds = new Map(model.columns.map(({ name }) => [name, []]));
  for (const { split } of savedTrees(model).flat()) {
    for (const { column, threshold } of split ? [split, ...(split.surrogates ?? [])] : []) {
      if (typeof threshold === "number") thresholds.get(column).push(threshold);
    }
  }
  const awkward = Array.from({ length: count }, () => {
    const row = new Map(pick(rows));
    const gaps = pick([0, 0, 0.2, 0.6]);
    for (const { name, type, from } of model.columns) {
      const threshold = pick(thresholds.get(name));
      if (random() < gaps) row.set(name, null);
      else if (type === "category" && random() < 0.15) row.set(name, from ? 86_400_000 * 777 : "never seen");
      else if (threshold === undefined || random() < 0.4) continue;
      else if (type === "date") row.set(name, Math.floor(threshold) + pick([0, 0, 1]));
      else row.set(name, random() < 0.7 ? threshold : threshold + Math.abs(threshold) * 1e-14);
    }
    return row;
  });
  return [...awkward, new Map()];
}
