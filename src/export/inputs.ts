// The columns that exported code reads, and the values that it compares them with.

import { countsBooleans } from "../base/reading";
import { formatValue } from "../base/text";
import { termOfFormula } from "../expression/check";
import { formulasFor } from "../expression/formulas";
import { operationsIn } from "../expression/terms";
import { algorithms } from "../model/algorithms";
import type { SavedColumn, SavedModel, SavedNode, SavedSplit } from "../model/format/schema";
import { savedTrees } from "../model/nodes";

export interface ExportedColumn {
  column: string;
  /** A `flag` is true or false in any letter case. Categories made from numbers or dates keep that kind. */
  kind: "number" | "date" | "text" | "flag";
  hasLevels: boolean;
  /** Its dates are all on 1970-01-01, which is where the reader puts a time that has no date. */
  isTimeOfDay: boolean;
  isFloat32: boolean;
  /** A part's output, which a stack's top tree reads. It is never missing. */
  isComputed?: boolean;
  /** The code computes it from the row's own columns. */
  isDerived?: boolean;
  /** Its last digit depends on the mathematics library, and its thresholds are values that rows really have. */
  needsMargin?: boolean;
  /** Texts that mean "missing", where the code would otherwise treat them differently from a missing value. */
  markers: string[];
  /** A number at zero, or all but at zero, is missing. */
  zeroIsMissing?: boolean;
  /** The texts `true` and `false` are 1 and 0. */
  countsBooleans?: boolean;
}

/** By column name, in the model's order. Columns that no split or surrogate asks about are left out. */
export type ExportedColumns = ReadonlyMap<string, ExportedColumn>;

/** A threshold or a level. Dates are milliseconds. */
export type Value = number | string;

const DAY = 86_400_000;

export function inputsOf(model: SavedModel): ExportedColumns {
  const inputs = askedOf(savedTrees(model), model.columns, model.precision === "float32");
  const choices = new Map(model.reading?.columns?.map((column) => [column.name, column]));
  return new Map(
    inputs.map(({ input, questions }) => {
      if (model.derived?.some(({ name }) => name === input.column)) return [input.column, asDerived(input, model)];
      const markers = choices.get(input.column)?.missingMarkers ?? model.reading?.missingMarkers ?? [];
      // A level that no list holds goes the way of a missing value, except at a split that has a way for it.
      const tellsApart = questions.some(({ multiway, otherGoesTo }) => multiway || otherGoesTo !== undefined);
      const isLabel = input.kind === "text" || input.kind === "flag";
      const needed = markers.filter((marker) => (isLabel ? tellsApart : /\d/.test(marker)));
      const counts = input.kind === "number" && countsBooleans(choices.get(input.column));
      return [input.column, { ...input, markers: needed, countsBooleans: counts }];
    }),
  );
}

function asDerived(input: ExportedColumn, { derived, options }: SavedModel): ExportedColumn {
  const used = formulasFor(derived, [input.column]).flatMap((formula) => [...operationsIn(termOfFormula(formula))]);
  const isInexact = used.some((op) => ["exp", "ln", "log10", "power"].includes(op));
  const needsMargin = isInexact && algorithms[options?.algorithm ?? "cart"].observesThresholds;
  return { ...input, isDerived: true, isTimeOfDay: false, needsMargin };
}

/** What a stack's top tree reads: some of the outputs of its parts. */
export function stackedInputs(top: SavedNode[], names: readonly string[]): ExportedColumns {
  const columns = names.map((name) => ({ name, type: "number" as const }));
  return new Map(askedOf([top], columns, false).map(({ input }) => [input.column, { ...input, isComputed: true }]));
}

function askedOf(
  trees: readonly SavedNode[][],
  columns: readonly SavedColumn[],
  isFloat32: boolean,
): { input: ExportedColumn; questions: SavedSplit[] }[] {
  const asked = new Map(columns.map(({ name }): [string, SavedSplit[]] => [name, []]));
  for (const nodes of trees) {
    for (const { split } of nodes) {
      for (const rule of split ? [split, ...(split.surrogates ?? [])] : []) asked.get(rule.column)?.push(rule);
    }
  }
  return columns.flatMap((column) => {
    const questions = asked.get(column.name) ?? [];
    if (questions.length === 0) return [];
    const levels = [...new Set(questions.flatMap(({ categories = [] }) => categories.flat()))];
    const kind = kindOf(column, levels);
    const moments = [...levels.map(parseMoment), ...questions.flatMap(({ threshold }) => threshold ?? [])];
    const isTimeOfDay = kind === "date" && moments.some(Boolean) && moments.every((ms) => ms >= 0 && ms < DAY);
    const hasLevels = column.type === "category";
    const { name, zeroIsMissing } = column;
    return { input: { column: name, kind, hasLevels, isTimeOfDay, isFloat32, zeroIsMissing, markers: [] }, questions };
  });
}

function kindOf({ type, from }: SavedColumn, levels: readonly string[]): ExportedColumn["kind"] {
  if (type !== "category") return type;
  if (from === "number" && levels.every((level) => Number.isFinite(Number(level)))) return from;
  if (from === "date" && levels.every((level) => Number.isFinite(parseMoment(level)))) return from;
  const flags = new Set(levels.map((level) => level.toLowerCase()).filter((level) => /^(?:true|false)$/.test(level)));
  return levels.length > 0 && flags.size === levels.length ? "flag" : "text";
}

function parseMoment(level: string): number {
  return Date.parse(level.includes(" ") ? `${level.replace(" ", "T")}Z` : level);
}

export function levelValue({ kind }: ExportedColumn, level: string): Value {
  if (kind === "number") return Number(level);
  if (kind === "date") return parseMoment(level);
  return kind === "flag" ? level.toLowerCase() : level;
}

/** The first and last moments that Python and SQL can spell. */
const FIRST_MOMENT = Date.parse("0001-01-01T00:00:00.000Z");
const LAST_MOMENT = Date.parse("9999-12-31T23:59:59.999Z");

/** A share of a threshold that takes in the last few digits' worth of error. */
const MARGIN = 2 ** -48;

/** The largest value that takes the first branch, as it stands in the row, so that the code need round nothing. */
export function thresholdValue({ kind, isFloat32, needsMargin }: ExportedColumn, threshold: number): number {
  if (needsMargin && kind === "number") return threshold + Math.abs(threshold) * MARGIN;
  const value = isFloat32 ? lastRoundingTo(threshold) : threshold;
  return kind === "date" ? Math.min(LAST_MOMENT, Math.max(FIRST_MOMENT, Math.floor(value))) : value;
}

/** The largest double whose float32 rounding is at most `threshold`. Rounding keeps order, so halving finds it. */
function lastRoundingTo(threshold: number): number {
  const FLOAT32_LIMIT = 2 ** 128;
  const near = Math.min(FLOAT32_LIMIT, Math.max(-FLOAT32_LIMIT, threshold));
  const reach = Math.abs(near) * 2 ** -22 + 2 ** -148;
  let [low, high] = [near - reach, near + reach];
  for (let middle = near; middle > low && middle < high; middle = (low + high) / 2) {
    if (Math.fround(middle) <= threshold) low = middle;
    else high = middle;
  }
  return low;
}

/** `2021-03-04`, `2021-03-04 10:30`, or `10:30` for a time of day. */
export function spellMoment({ isTimeOfDay }: ExportedColumn, moment: number): string {
  const text = formatValue(moment, "date");
  return isTimeOfDay ? text.slice(11) || "00:00" : text;
}
