// Exported text as lines that know which node they belong to, from which the editor's spans are worked out.
import { InputError } from "../base/errors";
import type { SavedModel, SavedNode } from "../model/format/schema";
import { parentsOf, savedTreesWithTop } from "../model/nodes";
import type { Exported } from "./formats";

interface Spelling {
  nodes: readonly SavedNode[];
}

export interface Line {
  /** An SQL literal may hold line breaks of its own, after which nothing is indented. */
  text: string;
  depth?: number;
  /** A comment for the end of the line, kept apart so that more text can still be added. */
  note?: string;
  node?: number;
  /** Which of an ensemble's trees `node` is in. */
  spelling?: Spelling;
}

/** Half of the longest string that V8 holds. */
const MAX_CHARACTERS = 250_000_000;
/** An ensemble's longer text goes to a file, where nothing follows the cursor. */
const MAX_SPANNED_LINES = 200_000;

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

type Span = NonNullable<Exported["spans"]>[number];

/** Marks lines as one spelling of an ensemble's tree. SQL spells a tree once for each class. */
export function spellingOf(nodes: readonly SavedNode[], lines: readonly Line[]): Line[] {
  const spelling = { nodes };
  return lines.map((line) => ({ ...line, spelling }));
}

export function joinLines(
  lines: readonly Line[],
  style: { indent: string; beforeNote: string },
  model: SavedModel,
): Exported {
  const alone = { nodes: model.nodes };
  const spansBySpelling = new Map<Spelling, Span[]>();
  const members = new Map<readonly SavedNode[], number>(savedTreesWithTop(model).map((nodes, at) => [nodes, at]));
  const spansOf = (spelling: Spelling): Span[] => {
    const member = spelling === alone ? undefined : members.get(spelling.nodes);
    const spans =
      spansBySpelling.get(spelling) ?? spelling.nodes.map((_, node) => ({ member, node, line: Infinity, endLine: 0 }));
    spansBySpelling.set(spelling, spans);
    return spans;
  };
  let characters = 0;
  let next = 1;
  const texts = lines.map(({ text, depth = 0, note, node, spelling = alone }) => {
    const whole = text && style.indent.repeat(depth) + text + (note ? style.beforeNote + note : "");
    characters += whole.length + 1;
    if (characters > MAX_CHARACTERS) throw tooLarge("its text would pass 250 MB");
    const line = next;
    next += 1 + (text.match(/\r\n?|\n/g)?.length ?? 0);
    // A single tree's other spellings are passed over.
    const isSpanned = model.ensemble ? spelling !== alone && lines.length <= MAX_SPANNED_LINES : spelling === alone;
    if (node !== undefined && isSpanned) widen(spansOf(spelling)[node], { line, endLine: next - 1 });
    return whole;
  });
  for (const [{ nodes }, spans] of spansBySpelling) {
    const parents = parentsOf(nodes);
    for (let id = nodes.length - 1; id > 0; id--) widen(spans[parents[id]], spans[id]);
  }
  const spans = [...spansBySpelling.values()].flat().filter(({ endLine }) => endLine > 0);
  return { text: `${texts.join("\n")}\n`, spans };
}

function widen(span: { line: number; endLine: number }, by: { line: number; endLine: number }): void {
  span.line = Math.min(span.line, by.line);
  span.endLine = Math.max(span.endLine, by.endLine);
}
