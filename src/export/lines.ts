// Exported text as lines that know which node they belong to, from which the editor's spans are worked out.
import { InputError } from "../base/errors";
import type { SavedNode } from "../model/format/schema";
import { parentsOf } from "../model/nodes";
import type { Exported } from "./formats";

export interface Line {
  /** An SQL literal may hold line breaks of its own, after which nothing is indented. */
  text: string;
  depth?: number;
  /** A comment for the end of the line, kept apart so that more text can still be added. */
  note?: string;
  node?: number;
}

/** Half of the longest string that V8 holds. */
const MAX_CHARACTERS = 250_000_000;

export function tooLarge(limit: string): InputError {
  return new InputError(`This model is too large to export: ${limit}. Train it with fewer trees or less depth.`, {
    settings: ["trees", "maxDepth"],
  });
}

export function linesOf(text: string): Line[] {
  return text.split("\n").map((line) => ({ text: line }));
}

export function indented(lines: readonly Line[], by: number = 1): Line[] {
  return lines.map((line) => ({ ...line, depth: (line.depth ?? 0) + by }));
}

/** For a second spelling of a tree, which the spans pass over. */
export function unmarked(lines: readonly Line[]): Line[] {
  return lines.map((line) => ({ ...line, node: undefined }));
}

/** Blocks with empty lines between them. Empty blocks are passed over. */
export function spaced(blocks: readonly Line[][], gap: number = 1): Line[] {
  const space: Line[] = new Array(gap).fill({ text: "" });
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? space.concat(block) : block));
}

/** With the `nodes` of the one tree that the lines spell out, the result has spans. */
export function joinLines(
  lines: readonly Line[],
  style: { indent: string; beforeNote: string },
  nodes: readonly SavedNode[],
): Exported {
  const spans = nodes.map((_, node) => ({ node, line: Infinity, endLine: 0 }));
  let characters = 0;
  let next = 1;
  const texts = lines.map(({ text, depth = 0, note, node }) => {
    const whole = text && style.indent.repeat(depth) + text + (note ? style.beforeNote + note : "");
    characters += whole.length + 1;
    if (characters > MAX_CHARACTERS) throw tooLarge("its text would pass 250 MB");
    const line = next;
    next += 1 + (text.match(/\r\n?|\n/g)?.length ?? 0);
    if (node !== undefined && nodes.length > 0) widen(spans[node], { line, endLine: next - 1 });
    return whole;
  });
  const parents = parentsOf(nodes);
  for (let id = nodes.length - 1; id > 0; id--) widen(spans[parents[id]], spans[id]);
  return { text: `${texts.join("\n")}\n`, ...(nodes.length > 0 && { spans }) };
}

function widen(span: { line: number; endLine: number }, by: { line: number; endLine: number }): void {
  span.line = Math.min(span.line, by.line);
  span.endLine = Math.max(span.endLine, by.endLine);
}
