// Users' names and labels as text, in each place where VS Code would read markup in them.

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** `MarkdownString.appendText` would leave `|`, `<`, `&` and addresses alone. */
export function asMarkdown(text: string, maxLength: number = Infinity): string {
  const characters = Array.from(oneLine(text.slice(0, maxLength * 4)).trim());
  const shown = characters.length > maxLength ? [...characters.slice(0, maxLength - 1), "…"] : characters;
  return shown.join("").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** A notification makes a link of `[label](address)`, and has no escape for it. */
export function asNotification(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** A quick pick draws `$(name)` as an icon. */
export function asLabel(text: string): string {
  return oneLine(text).replace(/\$\([\w~-]+\)/g, "\\$&");
}
