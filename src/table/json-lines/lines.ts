// One line of JSON Lines: its object, and where its keys and values are.
import { InputError } from "../../base/errors";
import type { Source } from "../../base/reading";

/** A noncharacter, which marks a number that is kept as its text. */
export const AS_WRITTEN = "\ufdd0";
/** A string is matched whole, so that nothing inside it is taken for a token. */
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const VALUES = new RegExp(String.raw`${STRING}|-?\d[\d.eE+-]*|NaN|-?Infinity`, "g");
const STRUCTURE = new RegExp(String.raw`${STRING}|[{}[\],]`, "g");
const MAY_HAVE_LONG_INTEGER = /:\s*-?\d{16}/;

/** Python writes NaN and Infinity, which JSON lacks, and a double would round a long identifier. */
function mendValue(token: string): string {
  if (token === "NaN") return "null";
  if (token.endsWith("Infinity")) return token.replace("Infinity", "1e999");
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${AS_WRITTEN}${token}"` : token;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseLine(text: string, line: number, { name }: Source): Record<string, unknown> {
  // Files that were joined end to end keep their byte-order marks, which this trims.
  const own = text.trim();
  const mayNeedMending = MAY_HAVE_LONG_INTEGER.test(own) || own.includes("NaN");
  const row = (mayNeedMending ? undefined : parse(own)) ?? parse(own.replace(VALUES, mendValue));
  if (typeof row === "object" && row !== null && !Array.isArray(row)) return row as Record<string, unknown>;
  const fault = row === undefined ? "is not valid JSON" : "is not a JSON object";
  const opensDocument = line === 1 && /^(?:\[\s*(?:\{|$)|\{$)/.test(own);
  const remedy = opensDocument
    ? 'Write each row as one object on a line of its own, as pandas does with to_json(orient="records", lines=True).'
    : 'Correct or remove it: each line must hold one row, such as {"age": 41, "city": "Oslo"}.';
  throw new InputError(`Line ${line} of ${name} ${fault}. ${remedy}`, { line });
}

/** A key with its value, by offsets in their line. Ends are exclusive. */
export interface Member {
  key: string;
  start: number;
  keyEnd: number;
  valueStart: number;
  end: number;
}

/** The members of a line that has been parsed, in their written order. An object would list keys such as "2020" first. */
export function membersOf(text: string): Member[] {
  const members: Member[] = [];
  let open: Omit<Member, "valueStart" | "end"> | undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRUCTURE)) {
    if (depth === 1 && open && (token === "," || token === "}")) {
      const between = text.slice(open.keyEnd, index);
      const valueStart = open.keyEnd + between.search(/[^\s:]/);
      members.push({ ...open, valueStart, end: open.keyEnd + between.trimEnd().length });
      open = undefined;
    } else if (depth === 1 && !open && token[0] === '"')
      open = { key: JSON.parse(token), start: index, keyEnd: index + token.length };
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
  }
  return members;
}
