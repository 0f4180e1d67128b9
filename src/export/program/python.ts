// Python 3.8 and later, with nothing but the standard library.
import { linesOf } from "../lines";
import { quote } from "../names";
import { pythonFormulaHelpers } from "./formula-helpers";
import { call, type Language, layOut, surround } from "./language";
import { pythonHelpers } from "./python-helpers";

const KEYWORDS =
  "and as assert async await break class continue def del elif else except finally for from global if import in is " +
  "lambda nonlocal not or pass raise return try while with yield";

/** Each import, and the sign that the helpers need it. */
const IMPORTS: [line: string, sign: string][] = [
  ["import math", "math."],
  ["import numbers", "numbers."],
  ["import re", " re."],
  ["import unicodedata", "unicodedata."],
  ["from datetime import datetime, timedelta, timezone", "datetime."],
];

export const python: Language = {
  indent: "    ",
  width: 88,
  comment: "#",
  beforeNote: "  # ",
  gap: 2,
  terminator: "",
  keywords: KEYWORDS.split(" "),
  operators: { and: "and", or: "or", not: "not ", yes: "True", no: "False", spread: "*", construct: "" },
  helpers: { ...pythonHelpers, ...pythonFormulaHelpers },
  formulas: {
    nan: 'float("nan")',
    none: "None",
    abs: "abs",
    builtIns: ["abs", "float"],
    real: (value) => String(value).replace(/^-?\d+$/, "$&.0"),
  },
  variableName: (words) => words.join("_"),
  privateName: (words) => `_${words.join("_")}`,
  cell: (column) => `row.get(${quote(column)})`,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Python takes these for spaces too.
  tidy: (level) => level.replace(/[\s\x1c-\x1f\x85]+/g, " ").trim(),
  lowerCase: (text) => `${text}.lower()`,
  isIn: (value, levels, negated) =>
    levels.length === 1
      ? `${value} ${negated ? "!=" : "=="} ${levels[0]}`
      : { open: `${value} ${negated ? "not in" : "in"} {`, items: levels, close: "}" },
  firstKnown: (answers, otherwise, use) =>
    call(use("firstKnown"), ...answers, ...(otherwise ? [`default=${otherwise}`] : [])),
  record: (fields) => ({
    open: "SimpleNamespace(",
    items: fields.map(([name, value]) => `${name}=${value}`),
    close: ")",
  }),
  byClass: (shares) => `dict(zip(CLASSES, ${shares}))`,
  declare: (name) => `${name} = `,
  declareByLeaf: (name) => `${name} = `,
  ifBlock: { before: "if ", after: ":" },
  define: ({ name, parameter, about }, body) =>
    linesOf(`def ${name}(${parameter[0]}):${about ? `\n    """${about}"""` : ""}`).concat(body),
  preamble: ({ classes, needsClasses, isEnsemble, hasDerived, code }) => [
    [
      ...IMPORTS.filter(([, sign]) => code.includes(sign)).map(([text]) => ({ text })),
      ...(isEnsemble || hasDerived ? [{ text: "from types import SimpleNamespace" }] : []),
    ],
    classes && needsClasses ? layOut(surround("CLASSES = ", classes), 0, python) : [],
  ],
};
