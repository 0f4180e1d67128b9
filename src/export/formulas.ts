// The derived columns that exported code must compute, and the table's own columns that it reads for them.
import { termOfFormula } from "../expression/check";
import { formulasFor } from "../expression/formulas";
import type { Term, ValueType } from "../expression/terms";
import type { SavedModel } from "../model/format/schema";
import type { ExportedColumn, ExportedColumns } from "./inputs";

export interface ExportedFormula {
  name: string;
  expression: string;
  term: Term;
}

const KINDS: Record<ValueType, ExportedColumn["kind"]> = {
  number: "number",
  date: "date",
  text: "text",
  boolean: "flag",
};

/** Those that the named columns need, in the order in which they are computed. */
export function formulasBehind({ derived }: SavedModel, columns: Iterable<string>): ExportedFormula[] {
  return formulasFor(derived, columns).map((formula) => ({ ...formula, term: termOfFormula(formula) }));
}

/** One of the table's own columns, as an expression reads it. An expression can tell any marker from a gap. */
export function sourceColumn({ reading }: SavedModel, column: string, type: ValueType): ExportedColumn {
  const all = reading?.columns?.find(({ name }) => name === column)?.missingMarkers ?? reading?.missingMarkers ?? [];
  const markers = all.filter((marker) => type === "text" || /\d/.test(marker));
  return { column, kind: KINDS[type], hasLevels: false, isTimeOfDay: false, isFloat32: false, markers };
}

/** The table's own columns that some formulas read, each with its type. */
export function sourcesIn(formulas: readonly ExportedFormula[]): Map<string, ValueType> {
  const sources = new Map<string, ValueType>();
  const visit = (term: Term): void => {
    if (term.op === "column") sources.set(term.name, term.type);
    else if (term.op !== "constant") term.args.forEach(visit);
  };
  for (const { term } of formulas) visit(term);
  for (const { name } of formulas) sources.delete(name);
  return sources;
}

/** All that a row must hold: the inputs that are not derived, and the sources of those that are. */
export function rowColumns(model: SavedModel, inputs: ExportedColumns): ExportedColumn[] {
  const sources = [...sourcesIn(formulasBehind(model, inputs.keys()))].filter(([name]) => !inputs.has(name));
  return [
    ...[...inputs.values()].filter(({ isDerived }) => !isDerived),
    ...sources.map(([name, type]) => sourceColumn(model, name, type)),
  ];
}
