// Users' names and labels as text, in each place where VS Code would read markup in them.
import { type Ruler, shorten } from "../base/shorten";

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** A hover has no font that we can measure, so its room is counted in characters. */
export const inCharacters: Ruler = (text) => Array.from(text).length;

/**
 * `MarkdownString.appendText` would leave `|`, `<`, `&` and addresses alone. Text that is shortened stays unlike `others`.
 */
export function asMarkdown(text: string, maxLength?: number, others?: readonly string[]): string {
  const shown =
    maxLength === undefined ? text : shorten(text, maxLength, (part) => inCharacters(oneLine(part)), others);
  return oneLine(shown)
    .trim()
    .replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** A notification makes a link of `[label](address)`, and has no escape for it. */
export function asNotification(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** A quick pick draws `$(name)` as an icon. */
export function asLabel(text: string): string {
  return oneLine(text).replace(/\$\([\w~-]+\)/g, "\\$&");
}
