// Steps as a boolean mask over a pandas DataFrame named `df`. A comparison with a gap is false there, and not unknown,
// so each surrogate is asked only where the tests before it are known to have no answer.
import { termOfFormula } from "../../expression/check";
import type { Term, ValueType } from "../../expression/terms";
import type { SavedModel } from "../../model/format/schema";
import { ZERO_REACH } from "../../model/model";
import type { Test } from "../branches";
import { sourceColumn } from "../formulas";
import { type ExportedColumn, spellMoment, type Value } from "../inputs";
import { quote } from "../names";
import { checkLength } from "./length";
import { asType, pandasTerm } from "./pandas-terms";
import type { Step } from "./steps";

/** Levels that `read_csv` takes for gaps unless told otherwise. */
const READ_AS_GAPS = /^(?:None|NA|N\/A|n\/a|NULL|null|NaN|nan|<NA>|#N\/A|#NA)$/;

const EMPTY_AS_GAP = '.replace("", None)';

/** How a table's column is known to be written. Without it, the code allows for gaps and padding. */
export type IsClean = (column: string) => boolean;

export class PandasMask {
  private readonly operands = new Map<string, string>();

  constructor(
    private readonly model: SavedModel,
    private readonly isClean: IsClean,
  ) {}

  /** Where a condition is true, and not false or unknown. */
  holds(term: Term): string {
    return `${this.of(term)}.fillna(False)`;
  }

  private of(term: Term): string {
    return checkLength(pandasTerm(term, (name, type) => this.operand(name, type)));
  }

  /** A column as an expression reads it: in one of pandas' nullable types. */
  private operand(column: string, type: ValueType): string {
    const formula = this.model.derived?.find(({ name }) => name === column);
    const operand =
      this.operands.get(column) ?? (formula ? this.derived(termOfFormula(formula)) : this.source(column, type));
    this.operands.set(column, operand);
    return operand;
  }

  private derived(term: Term): string {
    if (term.type === "text") return `${this.of(term)}.str.strip()${EMPTY_AS_GAP}`;
    return term.type === "number" ? `${this.of(term)}.where(np.isfinite)` : this.of(term);
  }

  private source(column: string, type: ValueType): string {
    const input = sourceColumn(this.model, column, type);
    const series = this.series(input);
    if (type === "boolean") return asType(`${series}.map({"true": True, "false": False})`, type);
    return (
      asType(series, type) + (type === "text" && !input.markers.length && !this.isClean(column) ? EMPTY_AS_GAP : "")
    );
  }

  /** Terms that must all hold. */
  terms(steps: readonly Step[]): string[] {
    return steps.map(({ tests, otherwise }) =>
      tests.reduceRight((rest: string | boolean, test) => {
        const yes = this.yes(test);
        if (rest === false) return yes;
        if (rest === true && test.kind === "among") return `~${this.isIn(test.input, test.others)}`;
        if (rest === true && test.kind === "noneOf") return `~${this.isIn(test.input, test.levels)}`;
        const unknown = rest === true ? this.unknown(test) : `${this.unknown(test)} & ${rest}`;
        return "levels" in test && test.kind !== "noneOf" && !test.levels.length
          ? `(${unknown})`
          : `(${yes} | ${unknown})`;
      }, otherwise),
    ) as string[];
  }

  private series(input: ExportedColumn): string {
    const series = this.typed(input);
    return input.zeroIsMissing ? `${series}.where(lambda s: s.abs() > ${ZERO_REACH})` : series;
  }

  private typed(input: ExportedColumn): string {
    const { column, kind, markers, isTimeOfDay } = input;
    if (input.isDerived) {
      const derived = this.operand(column, kind === "flag" ? "boolean" : kind);
      if (kind === "flag") return `${derived}.astype("string").str.lower()`;
      return kind === "number" ? `${derived}.astype("float64")` : derived;
    }
    const isClean = this.isClean(column);
    let series = `df[${quote(column)}]`;
    if (kind === "number") {
      if (!isClean) series = `pd.to_numeric(${series}, errors="coerce")`;
      const numbers = markers.map(Number).filter(Number.isFinite);
      return numbers.length > 0 ? `${series}.replace([${numbers.join(", ")}], float("nan"))` : series;
    }
    if (kind !== "text" || !isClean) series += '.astype("string").str.strip()';
    if (markers.length > 0) series += `.mask(lambda s: s.isin([${["", ...markers].map(quote).join(", ")}]))`;
    if (kind === "flag") return `${series}.str.lower()`;
    if (kind === "text") return series;
    const { dateOrder } = this.model.reading?.columns?.find(({ name }) => name === column) ?? {};
    const order = dateOrder === "dmy" ? ", dayfirst=True" : "";
    return `pd.to_datetime(${isTimeOfDay ? '"1970-01-01 " + ' : ""}${series}, format="mixed", utc=True, errors="coerce"${order})`;
  }

  private literal(input: ExportedColumn, value: Value): string {
    if (typeof value === "string") return quote(value);
    if (input.kind !== "date") return String(value);
    return `pd.Timestamp("${spellMoment({ ...input, isTimeOfDay: false }, value)}", tz="UTC")`;
  }

  private isIn(input: ExportedColumn, levels: readonly Value[]): string {
    return `${this.series(input)}.isin([${levels.map((level) => this.literal(input, level)).join(", ")}])`;
  }

  private yes(test: Test): string {
    const { input } = test;
    const series = this.series(input);
    if ("threshold" in test) {
      return `(${series} ${test.kind === "atMost" ? "<=" : ">"} ${this.literal(input, test.threshold)})`;
    }
    if (test.kind !== "noneOf") return this.isIn(input, test.levels);
    return test.levels.length > 0 ? `(${series}.notna() & ~${this.isIn(input, test.levels)})` : `${series}.notna()`;
  }

  private unknown(test: Test): string {
    const { input } = test;
    return test.kind === "among"
      ? `~${this.isIn(input, [...test.levels, ...test.others])}`
      : `${this.series(input)}.isna()`;
  }
}

/** Python's compiler nests a chain of operators, and gives up on a deep one. */
function chained(terms: readonly string[], way: "all" | "any"): string {
  if (terms.length > 100) return `pd.concat([${terms.join(", ")}], axis=1).${way}(axis=1)`;
  return terms.join(way === "all" ? " & " : "\n  | ");
}

/** The rows of `df` in which all of `filter` holds, and all the terms of any one of the `ways`. */
export function pandasFilter(filter: readonly string[], ways: readonly string[][], steps: readonly Step[]): string {
  if (ways.length === 0) return "df.iloc[:0]";
  const levels = steps.flatMap(({ tests }) =>
    tests.flatMap((test) => ("levels" in test ? [...test.levels, ...("others" in test ? test.others : [])] : [])),
  );
  const lost = levels.find((level) => READ_AS_GAPS.test(String(level)));
  const note = lost === undefined ? "" : `  # ${quote(String(lost))} is a level: read with keep_default_na=False`;
  const each = ways.map((terms) => `(${chained(terms, "all")})`);
  const terms = [...filter, ...(ways.length === 1 ? ways[0] : [`(${chained(each, "any")})`])];
  return terms.length > 0 ? `df[${chained(terms, "all")}]${note}` : "df";
}
