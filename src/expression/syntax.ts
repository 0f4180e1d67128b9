// An expression's text as a tree of what was written, or a fault that says where it stops making sense.
import { SyntaxError as GrammarError, parse } from "./grammar.peggy";

/** Offsets in an expression's text; the end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Operators are calls too, named by their signs or keywords. */
export type Syntax = Span &
  (
    | { kind: "literal"; value: number | string | boolean | null }
    | { kind: "name"; name: string }
    | { kind: "call"; name: string; args: Syntax[] }
  );

/** What is wrong with a part of an expression. The message is one or more sentences. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly span: Span,
    readonly isOfSyntax: boolean = false,
  ) {
    super(message);
  }
}

export const TOO_DEEP = "This is nested too deeply. Derive a part of it as a column of its own.";

const QUOTES: Record<string, string> = { "'": "'", '"': '"', "`": "`", "]": "[" };
/** What must come next, where one of these may. An operator nearly always may, and so says nothing. */
const CLOSERS = [")", "then", "end", "as", "from", "(", "when"];

/** Spellings from other languages, and SQL's own. */
const FOREIGN: [RegExp, string][] = [
  [/^&/, "Write AND."],
  [/^\|/, "Write OR."],
  [/^[!~]/, "Write NOT."],
  [/^\^/, "Write power(x, y)."],
  [/^[‘’“”]/, "Write straight quotes."],
  [/^[≤≥≠]/, "Write <=, >= or <>."],
];

function syntaxFault(text: string, { expected, location }: GrammarError): Fault {
  const at = location.start.offset;
  const literals = expected.flatMap((item) => item.text?.toLowerCase() ?? []);
  const wantsValue = expected.some(({ description }) => description === "a value");
  const closer = expected.some(({ type }) => type === "class") && literals.find((literal) => literal in QUOTES);
  if (at === text.length && closer && !wantsValue) {
    const start = text.replaceAll(closer + closer, "  ").lastIndexOf(QUOTES[closer]);
    return new Fault(`This ${QUOTES[closer]} is never closed.`, { start, end: at }, true);
  }
  const found = /^(?:[\p{L}\p{N}_.]+|.?)/su.exec(text.slice(at))?.[0] ?? "";
  const next = CLOSERS.find((literal) => literals.includes(literal) && (literal !== "(" || !literals.includes("+")));
  const mayEnd = expected.some(({ type }) => type === "end");
  const wanted = wantsValue ? "a column or a value" : mayEnd ? "an operator" : (next?.toUpperCase() ?? "more");
  const hint = FOREIGN.find(([sign]) => sign.test(found))?.[1];
  const message = found ? `Expected ${wanted} here, not ${found}.` : `Expected ${wanted} at the end.`;
  return new Fault(hint ? `${message} ${hint}` : message, { start: at, end: at + found.length }, true);
}

export function parseExpression(text: string): Syntax {
  try {
    return parse(text) as Syntax;
  } catch (error) {
    if (error instanceof RangeError) throw new Fault(TOO_DEEP, { start: 0, end: text.length });
    throw error instanceof GrammarError ? syntaxFault(text, error) : error;
  }
}
