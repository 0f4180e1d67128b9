// The lines that each node's branch takes in exported code, kept true as the user edits it.
import type { Exported } from "../../engine/api";

export type CodeSpan = NonNullable<Exported["spans"]>[number];

/** Parents come before their children, so the last span around a line is the deepest. */
export function innermostAt(spans: CodeSpan[], line: number): CodeSpan | undefined {
  return spans.findLast((span) => span.line <= line && line <= span.endLine);
}

/**
 * After text with `breaks` line breaks has replaced a stretch. `isAbove` says that only whole lines before `endLine`
 * were replaced. A branch whose lines are all gone is dropped.
 */
export function followEdit(
  spans: CodeSpan[],
  { line, endLine, isAbove }: { line: number; endLine: number; isAbove: boolean },
  breaks: number,
): CodeSpan[] {
  const shift = breaks - (endLine - line);
  const lastReplaced = isAbove ? endLine - 1 : endLine;
  const moved = spans.map((span) => ({
    ...span,
    line: span.line > lastReplaced ? span.line + shift : Math.min(span.line, line),
    endLine: span.endLine < line ? span.endLine : Math.max(span.endLine, lastReplaced) + shift,
  }));
  return moved.filter((span) => span.line <= span.endLine);
}
