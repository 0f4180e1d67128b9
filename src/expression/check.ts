// From an expression's text to a term: finds its columns and functions, and checks its types.
import { closest, distance } from "fastest-levenshtein";
import { InputError, UsageError } from "../base/errors";
import type { Formula } from "../base/formula";
import { valueTypeOf } from "./formulas";
import { type FunctionName, functionAliases, functionParameters } from "./function-names";
import { functions } from "./functions";
import { as, type Operand } from "./operands";
import { type Build, operators } from "./operators";
import { spellName } from "./spelling";
import { Fault, parseExpression, type Syntax, TOO_DEEP } from "./syntax";
import { columnTerm, constant, lowerAscii, type Term, type ValueType } from "./terms";

/** The columns that an expression may name. */
export type Scope = ReadonlyMap<string, ValueType>;

/** Python compiles no deeper than 200 brackets, and an operation may take two. */
const MAX_DEPTH = 90;
const MAX_SIZE = 200_000;

export function foldCase(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

export function nearest(name: string, names: readonly string[]): string | undefined {
  const folded = names.map(foldCase);
  const best = folded.length > 0 ? closest(foldCase(name), folded) : undefined;
  const isNear = best !== undefined && distance(foldCase(name), best) <= Math.max(1, name.length / 3);
  return isNear ? names[folded.indexOf(best)] : undefined;
}

/** By its exact name or, where only one column fits, in any letter case. */
function findColumn(syntax: Syntax & { kind: "name" }, scope: Scope): Term {
  const names = scope.has(syntax.name)
    ? [syntax.name]
    : [...scope.keys()].filter((name) => foldCase(name) === foldCase(syntax.name));
  if (names.length === 1) return columnTerm(names[0], scope.get(names[0]) as ValueType);
  const meant = nearest(syntax.name, [...scope.keys()]);
  const hint = meant ? `Did you mean "${meant}"?` : `If it is text, write it in single quotes: '${syntax.name}'.`;
  throw new Fault(`There is no column "${syntax.name}". ${hint}`, syntax);
}

function findFunction(syntax: Syntax & { kind: "call" }): Build {
  const { args, start } = syntax;
  if (Object.hasOwn(operators, syntax.name)) return operators[syntax.name];
  if (syntax.name.startsWith("cast as ")) throw new Fault("A value can be cast as INTEGER or REAL.", syntax);
  const name = Object.hasOwn(functionAliases, syntax.name) ? functionAliases[syntax.name] : syntax.name;
  if (!Object.hasOwn(functions, name)) {
    const meant = nearest(name, Object.keys(functions));
    const hint = meant ? `Did you mean ${meant}?` : `There are ${Object.keys(functionParameters).join(", ")}.`;
    throw new Fault(`There is no function ${name}. ${hint}`, { start, end: start + name.length });
  }
  const spelled = functionParameters[name as FunctionName];
  const parameters = spelled.split(", ");
  const least = parameters.filter((parameter) => /^\w/.test(parameter)).length;
  if (args.length >= least && (args.length <= parameters.length || spelled.endsWith("…"))) {
    return functions[name as FunctionName];
  }
  throw new Fault(`Write this as ${name}(${spelled}).`, syntax);
}

function termOf(syntax: Syntax, scope: Scope, depth: number): Term {
  if (syntax.kind === "name") return findColumn(syntax, scope);
  if (syntax.kind === "literal") {
    const { value } = syntax;
    if (value === Infinity) throw new Fault("This number is too large.", syntax);
    return typeof value === "boolean" ? constant(+value, "boolean") : constant(value ?? NaN);
  }
  if (depth > MAX_DEPTH) throw new Fault(TOO_DEEP, syntax);
  const build = findFunction(syntax);
  const term = build(syntax.args.map((arg) => operandOf(arg, scope, depth + 1)));
  if (term.depth > MAX_DEPTH || term.size > MAX_SIZE) throw new Fault(TOO_DEEP, syntax);
  return term;
}

function operandOf(syntax: Syntax, scope: Scope, depth: number): Operand {
  return { term: termOf(syntax, scope, depth), start: syntax.start, end: syntax.end };
}

/** Runs `check`, and words its fault for the user. `text` is what the option holds, with the expression at `offset`. */
function placingFaults(setting: "where" | "derive", text: string, offset: number, check: () => Term): Term {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const place = { text, start: offset + error.span.start, end: offset + error.span.end };
    const advice = { settings: [setting], place };
    throw new (error.isOfSyntax ? UsageError : InputError)(error.message, advice);
  }
}

/** The likelier cause of a fault that lies in a name such as `petal length (cm)`, written with no quotes. */
function unquotedName(text: string, { span }: Fault, scope: Scope): Fault | undefined {
  for (const name of [...scope.keys()].sort((a, b) => b.length - a.length)) {
    const start = lowerAscii(text).lastIndexOf(lowerAscii(name), span.start);
    const end = start + name.length;
    if (start < 0 || end <= span.start || spellName(name) === name) continue;
    if (/[\w"`[']/.test(text[start - 1] ?? "") || /\w/.test(text[end] ?? "")) continue;
    return new Fault(`Write this column's name in double quotes: ${spellName(name)}.`, { start, end }, true);
  }
  return undefined;
}

function checked(text: string, scope: Scope): Operand {
  try {
    return operandOf(parseExpression(text), scope, 0);
  } catch (error) {
    throw (error instanceof Fault && unquotedName(text, error, scope)) || error;
  }
}

export function checkCondition(text: string, scope: Scope): Term {
  return placingFaults("where", text, 0, () => as("boolean", checked(text, scope)));
}

/** The expression is the part of `text` from `offset` on. */
export function checkFormula(text: string, scope: Scope, offset: number = 0): Term {
  return placingFaults("derive", text, offset, () => checked(text.slice(offset), scope).term);
}

export function termOfFormula({ expression, inputs }: Formula): Term {
  return checkFormula(expression, new Map(inputs.map((input) => [input.name, valueTypeOf(input)])));
}
