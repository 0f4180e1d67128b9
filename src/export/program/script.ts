// An ES2020 module, as TypeScript or as JavaScript. The two differ only by what stands between ‹ and ›.
import type { ExportedColumn } from "../inputs";
import { type Line, linesOf } from "../lines";
import { quote } from "../names";
import { scriptFormulaHelpers } from "./formula-helpers";
import { type Code, type Language, layOut, surround } from "./language";
import { scriptHelpers } from "./script-helpers";

const KEYWORDS =
  "arguments await break case catch class const continue debugger default delete do else enum eval export extends " +
  "false finally for function if implements import in instanceof interface let new null package private protected " +
  "public return static super switch this throw true try typeof undefined var void while with yield";

const STYLE = { indent: "  ", width: 100 };

const cellTypes: Record<ExportedColumn["kind"], string> = {
  number: "number | string",
  date: "Date | number | string",
  text: "string | number",
  flag: "boolean | string",
};

function camelCase(words: string[]): string {
  return words.map((word, at) => (at > 0 ? word[0].toUpperCase() + word.slice(1) : word)).join("");
}

/** `constructor` and its like: a row that lacks such a column still inherits something by that name. */
function isInherited(column: string): boolean {
  return column in Object.prototype;
}

function isPlainKey(column: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(column);
}

function cell(column: string): string {
  if (isInherited(column)) return `Object.getOwnPropertyDescriptor(row, ${quote(column)})?.value`;
  return isPlainKey(column) ? `row.${column}` : `row[${quote(column)}]`;
}

function typesOf(classes: Code | undefined, inputs: ExportedColumn[], isEnsemble: boolean): Line[][] {
  const fields = inputs.map(({ column, kind, countsBooleans }) => ({
    text: `${isPlainKey(column) ? column : quote(column)}?: ${isInherited(column) ? "unknown" : `${countsBooleans ? "boolean | " : ""}${cellTypes[kind]} | null`};`,
    depth: 1,
  }));
  const row = [{ text: "export interface Row {" }, ...fields, { text: "}" }];
  return [
    classes ? linesOf("export type Label = (typeof CLASSES)[number];") : [],
    fields.length > 0 ? row : linesOf("export type Row = object;"),
    isEnsemble ? linesOf("type Inputs = ReturnType<typeof read>;") : [],
  ];
}

function script(isTyped: boolean): Language {
  const spelled = (source: string): string => source.replace(isTyped ? /[‹›]/g : /‹[^›]*›/g, "");
  return {
    ...STYLE,
    comment: "//",
    beforeNote: " // ",
    gap: 1,
    terminator: ";",
    keywords: KEYWORDS.split(" "),
    operators: { and: "&&", or: "||", not: "!", yes: "true", no: "false", spread: "...", construct: "new " },
    helpers: Object.fromEntries(
      Object.entries({ ...scriptHelpers, ...scriptFormulaHelpers }).map(([name, source]) => [name, spelled(source)]),
    ),
    formulas: { nan: "NaN", none: "null", abs: "Math.abs", builtIns: [], real: String },
    variableName: camelCase,
    privateName: camelCase,
    cell,
    tidy: (level) => level.replace(/\s+/g, " ").trim(),
    lowerCase: (text) => `${text}.toLowerCase()`,
    isIn: (value, levels, negated) =>
      levels.length === 1
        ? `${value} ${negated ? "!==" : "==="} ${levels[0]}`
        : { open: negated ? "![" : "[", items: levels, close: `].includes(${value})` },
    firstKnown: (answers, otherwise) => ({
      open: "",
      items: otherwise ? [...answers, otherwise] : answers,
      close: "",
      operator: "??",
    }),
    record: (fields) => ({
      open: "{ ",
      items: fields.map(([name, value]) => (name === value ? name : `${name}: ${value}`)),
      close: " }",
    }),
    byClass: (shares) =>
      spelled(`Object.fromEntries(CLASSES.map((label, at) => [label, ${shares}[at]]))‹ as Record<Label, number>›`),
    declare: (name) => `const ${name} = `,
    declareByLeaf: (name, answer) => spelled(`const ${name}‹: Record<number, ${answer}>› = `),
    ifBlock: { before: "if (", after: ") {", end: "}" },
    define: ({ name, parameter: [given, type], returns, about, isPublic }, body) => {
      // A tree that is one leaf asks nothing, and compilers pass over an unused name that starts with an underscore.
      const mention = new RegExp(`\\b${given}\\b[.[,)]`);
      const parameter = body.some(({ text }) => mention.test(text)) ? given : `_${given}`;
      const head = `function ${name}(${parameter}‹: ${type}›)${returns ? `‹: ${returns}›` : ""} {`;
      const opening = linesOf(`${about ? `/** ${about} */\n` : ""}${isPublic ? "export " : ""}${spelled(head)}`);
      return opening.concat(body, { text: "}" });
    },
    preamble: ({ classes, needsClasses, inputs, isEnsemble }) => [
      classes && (needsClasses || isTyped)
        ? layOut(surround("export const CLASSES = ", classes, spelled("‹ as const›;")), 0, STYLE)
        : [],
      ...(isTyped ? typesOf(classes, inputs, isEnsemble) : []),
    ],
  };
}

export const typescript: Language = script(true);
export const javascript: Language = script(false);
