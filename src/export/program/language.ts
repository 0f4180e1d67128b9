// What Python and JavaScript must each supply, and the layout of an expression that is too long for its line.
import type { ExportedColumn } from "../inputs";
import type { Line } from "../lines";
import type { FormulaHelperName } from "./formula-helpers";

/** Text, or a list between brackets, which is broken over lines if it must be. Commas part it, or an `operator`. */
export type Code = string | { open: string; items: Code[]; close: string; operator?: string };

export type HelperName =
  | "number"
  | "flagOrNumber"
  | "text"
  | "date"
  | "unless"
  | "unlessZero"
  | "missing"
  | "atMost"
  | "above"
  | "oneOf"
  | "noneOf"
  | "among"
  | "firstKnown"
  | "shares"
  | "likeliest"
  | "withCutoff"
  | "Pieces"
  | "mean"
  | "meanShares"
  | "voteShares"
  | "votedMedian"
  | "boost"
  | "logistic"
  | "softmax"
  | "scaled"
  | "eachLogistic"
  | "exponential"
  | "signedSquare"
  | "blend"
  | "blendShares";

export type AnyHelperName = HelperName | FormulaHelperName;

/** The types that TypeScript spells out. */
export type TypeName = "Row" | "Inputs" | Answer | "Record<Label, number>";

/** What a tree's function returns. */
export type Answer = "Label" | "number" | "number[]";

export interface FunctionSignature {
  name: string;
  parameter: [name: string, type: TypeName];
  /** Absent where it is left to be inferred. */
  returns?: TypeName;
  about?: string;
  isPublic?: boolean;
}

export interface Language {
  indent: string;
  width: number;
  comment: string;
  beforeNote: string;
  /** Empty lines between functions. */
  gap: number;
  terminator: string;
  keywords: readonly string[];
  operators: { and: string; or: string; not: string; yes: string; no: string; spread: string; construct: string };
  /** The source of each function that the code may call. One may call another. */
  helpers: Partial<Record<AnyHelperName, string>>;
  /** What derived columns are spelled with. No variable may hide one of the `builtIns`. */
  formulas: { nan: string; none: string; abs: string; builtIns: string[]; real(value: number): string };
  variableName(words: string[]): string;
  privateName(words: string[]): string;
  cell(column: string): string;
  /** A level with its spacing tidied, exactly as the `text` helper tidies a value. */
  tidy(level: string): string;
  lowerCase(text: string): string;
  isIn(value: string, levels: string[], negated: boolean): Code;
  /** The first of some answers that is known, or else `otherwise`, which may itself be absent. */
  firstKnown(answers: Code[], otherwise: string | undefined, use: (helper: HelperName) => string): Code;
  record(fields: [name: string, value: string][]): Code;
  /** Class shares as a mapping from label to share. */
  byClass(shares: string): string;
  declare(name: string): string;
  /** What starts the definition of a mapping from a leaf's number to an answer. */
  declareByLeaf(name: string, answer: Answer): string;
  ifBlock: { before: string; after: string; end?: string };
  define(signature: FunctionSignature, body: Line[]): Line[];
  /** What comes between the opening comment and the first function. `code` is all the helpers' source. */
  preamble(model: {
    classes?: Code;
    needsClasses: boolean;
    inputs: ExportedColumn[];
    isEnsemble: boolean;
    hasDerived: boolean;
    code: string;
  }): Line[][];
}

export function call(name: string, ...items: Code[]): Code {
  return { open: `${name}(`, items, close: ")" };
}

export function list(items: Code[]): Code {
  return { open: "[", items, close: "]" };
}

export function surround(before: string, code: Code, after: string = ""): Code {
  if (typeof code === "string") return before + code + after;
  return { ...code, open: before + code.open, close: code.close + after };
}

export function flat(code: Code): string {
  if (typeof code === "string") return code;
  return code.open + code.items.map(flat).join(code.operator ? ` ${code.operator} ` : ", ") + code.close;
}

/** Items of at most this length share their lines. */
const SHORT_ITEM = 24;

export function layOut(code: Code, depth: number, language: Pick<Language, "indent" | "width">): Line[] {
  const room = (level: number): number => language.width - level * language.indent.length;
  const text = flat(code);
  if (typeof code === "string" || text.length <= room(depth)) return [{ text, depth }];
  const { open, items, close, operator } = code;
  const [only] = items;
  if (items.length === 1 && typeof only !== "string") return layOut(surround(open, only, close), depth, language);
  const lines: Line[] = [{ text: open.trimEnd(), depth }];
  const isPacked = items.length > 8 && items.every((item) => typeof item === "string" && item.length <= SHORT_ITEM);
  for (const [at, item] of items.entries()) {
    const after = !operator ? "," : at < items.length - 1 ? ` ${operator}` : "";
    const previous = lines[lines.length - 1];
    const joined = isPacked && lines.length > 1 ? `${previous.text} ${item}${after}` : undefined;
    if (joined && joined.length <= room(depth + 1)) previous.text = joined;
    else for (const line of layOut(surround("", item, after), depth + 1, language)) lines.push(line);
  }
  return [...lines, { text: close.trimStart(), depth }];
}
