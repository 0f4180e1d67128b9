// The function of exported code that computes a row's derived columns.
import { formatValue } from "../../base/text";
import { constantOf, isNull, likeExpression, type Operation, type Term, type ValueType } from "../../expression/terms";
import type { SavedModel } from "../../model/format/schema";
import { formulasBehind, sourceColumn, sourcesIn } from "../formulas";
import type { ExportedColumns } from "../inputs";
import type { Line } from "../lines";
import { quote } from "../names";
import type { FormulaHelperName } from "./formula-helpers";
import { type Code, call, list } from "./language";
import type { Writer } from "./writer";

/** `args` has the operands as code, and `terms` as they are. */
type Write = (args: Code[], writer: Writer, terms: Term[]) => Code;

const infix =
  (operator: string): Write =>
  (items) => ({ open: "(", items, close: ")", operator });

/** `fixed` are texts that follow the operands. */
const helper =
  (name: FormulaHelperName, ...fixed: string[]): Write =>
  (args, writer) =>
    call(writer.use(name), ...args, ...fixed.map(quote));

const comparison =
  (sign: string): Write =>
  (args, writer, [{ type }]) => {
    const isOrderOfText = type === "text" && /[<>]/.test(sign) && writer.language.helpers.sqlSortable;
    const [a, b] = isOrderOfText ? args.map((arg) => call(writer.use("sqlSortable"), arg)) : args;
    return call(writer.use("sqlCompare"), a, quote(sign), b);
  };

const writers: Record<Operation, Write> = {
  add: infix("+"),
  subtract: infix("-"),
  multiply: infix("*"),
  divide: helper("sqlDivide"),
  remainder: helper("sqlRemainder"),
  negate: (args) => call("-", ...args),
  abs: (args, { language }) => call(language.formulas.abs, ...args),
  floor: helper("sqlFloor"),
  ceil: helper("sqlCeil"),
  trunc: helper("sqlTrunc"),
  round: helper("sqlRound"),
  sqrt: helper("sqlSqrt"),
  exp: helper("sqlExp"),
  ln: helper("sqlLn"),
  log10: helper("sqlLog10"),
  power: helper("sqlPower"),
  indicator: helper("sqlIndicator"),
  milliseconds: ([date]) => date,
  year: helper("sqlDatePart", "year"),
  month: helper("sqlDatePart", "month"),
  day: helper("sqlDatePart", "day"),
  weekday: helper("sqlDatePart", "weekday"),
  hour: helper("sqlDatePart", "hour"),
  minute: helper("sqlDatePart", "minute"),
  leadingNumber: helper("sqlLeadingNumber"),
  length: helper("sqlLength"),
  lower: helper("sqlLower"),
  upper: helper("sqlUpper"),
  trim: helper("sqlTrim"),
  concat: helper("sqlConcat"),
  replace: helper("sqlReplace"),
  substring: ([text], writer, [, ...range]) =>
    call(writer.use("sqlSubstring"), text, ...range.map(constantOf).map(String)),
  padded: ([number], writer, [, digits]) => call(writer.use("sqlPadded"), number, String(constantOf(digits))),
  equal: comparison("=="),
  notEqual: comparison("!="),
  less: comparison("<"),
  lessOrEqual: comparison("<="),
  greater: comparison(">"),
  greaterOrEqual: comparison(">="),
  isIn: ([value, ...listed], writer) => call(writer.use("sqlIn"), value, list(listed)),
  like: ([text], writer, [, pattern]) =>
    call(writer.use("sqlLike"), text, quote(likeExpression(constantOf(pattern) as string))),
  isNull: helper("sqlIsNull"),
  not: helper("sqlNot"),
  and: helper("sqlAnd"),
  or: helper("sqlOr"),
  coalesce: helper("sqlCoalesce"),
  choose: (args, writer) => {
    const parts = [...args.slice(0, -1), writer.language.operators.yes, ...args.slice(-1)];
    const cases = parts.flatMap((part, at) => (at % 2 === 0 ? list([part, parts[at + 1]]) : []));
    return call(writer.use("sqlCase"), ...cases);
  },
};

function literal({ type, value }: Term & { op: "constant" }, writer: Writer): string {
  const { operators, formulas } = writer.language;
  if (typeof value === "string") return quote(value);
  if (isNull(value)) return type === "number" || type === "date" ? formulas.nan : formulas.none;
  if (type === "boolean") return value ? operators.yes : operators.no;
  return type === "date" ? `${writer.use("date")}(${quote(formatValue(value, "date"))})` : formulas.real(value);
}

function codeOf(term: Term, names: ReadonlyMap<string, string>, writer: Writer): Code {
  if (term.op === "column") return names.get(term.name) as string;
  if (term.op === "constant") return literal(term, writer);
  const args = term.args.map((arg) => codeOf(arg, names, writer));
  return writers[term.op](args, writer, term.args);
}

function readSource(model: SavedModel, column: string, type: ValueType, writer: Writer): Code {
  const reader = ({ number: "number", date: "date", text: "sqlText", boolean: "sqlCondition" } as const)[type];
  return call(writer.use(reader), writer.cell(sourceColumn(model, column, type)));
}

/**
 * No lines if no input is derived. Otherwise the writer reads such inputs from this function's result from now on.
 * SQL's NULL is NaN for a number or a date, and the language's null for text or a condition.
 */
export function deriveFunction(model: SavedModel, inputs: ExportedColumns, writer: Writer): Line[] {
  const formulas = formulasBehind(model, inputs.keys());
  if (formulas.length === 0) return [];
  const { language } = writer;
  const sources = sourcesIn(formulas);
  const names = writer.nameColumns(
    [...sources.keys(), ...formulas.map(({ name }) => name)],
    language.formulas.builtIns,
  );
  const declare = (column: string, code: Code): Line[] =>
    writer.statement(language.declare(names.get(column) as string), code);
  const fields = formulas.flatMap(({ name }) => (inputs.has(name) ? (names.get(name) as string) : []));
  const body = [
    ...[...sources].flatMap(([column, type]) => declare(column, readSource(model, column, type, writer))),
    ...formulas.flatMap(({ name, term }) => {
      const code = codeOf(term, names, writer);
      return declare(name, term.type === "text" ? call(writer.use("sqlText"), code) : code);
    }),
    ...writer.statement("return ", language.record(fields.map((field) => [field, field]))),
  ];
  const name = language.privateName(["derive"]);
  writer.derivation = { name, fields: names };
  const about = "The columns that are computed from a row's own. A missing value passes through as NULL does in SQL.";
  return language.define({ name, parameter: ["row", "Row"], about }, body);
}
