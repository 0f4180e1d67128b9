// SQL expressions as lines of text, and the ways to put them together.
import { indented, type Line } from "../lines";

export interface Sql {
  lines: Line[];
  /** How many steps must come before it, to work out the columns that it names. */
  after: number;
}

export type SqlPart = Sql | string;

/** Side by side: each part starts on the line where the one before it ends. */
export function joined(parts: readonly SqlPart[]): Sql {
  const whole: Sql = { lines: [{ text: "" }], after: 0 };
  for (const part of parts) {
    const { lines, after } = asSql(part);
    const open = whole.lines.pop() as Line;
    whole.lines.push({ ...open, ...lines[0], text: open.text + lines[0].text, depth: open.depth });
    for (const line of indented(lines.slice(1), open.depth ?? 0)) whole.lines.push(line);
    whole.after = Math.max(whole.after, after);
  }
  return whole;
}

export function sql(texts: TemplateStringsArray, ...parts: SqlPart[]): Sql {
  return joined(texts.flatMap((text, at) => (at < parts.length ? [text, parts[at]] : [text])));
}

/** One below another, each but the last followed by `separator`. */
export function stacked(parts: readonly SqlPart[], separator: string = ""): Sql {
  const all = parts.map((part, at) => (separator && at < parts.length - 1 ? joined([part, separator]) : asSql(part)));
  return { lines: all.flatMap(({ lines }) => lines), after: all.reduce((most, { after }) => Math.max(most, after), 0) };
}

export function nested(part: SqlPart): Sql {
  const { lines, after } = asSql(part);
  return { lines: indented(lines), after };
}

export function asSql(part: SqlPart): Sql {
  return typeof part === "string" ? { lines: [{ text: part }], after: 0 } : part;
}
