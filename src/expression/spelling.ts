// Names and values as an expression spells them, and the `name = expression` that defines a column.

const KEYWORD = /^(?:and|as|between|case|else|end|false|from|in|is|like|not|null|or|then|true|when)$/i;

/** A column's name, in double quotes only if it needs them. */
export function spellName(name: string): string {
  const isPlain = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) && !/[^\0-\uffff]/u.test(name) && !KEYWORD.test(name);
  return isPlain ? name : `"${name.replaceAll('"', '""')}"`;
}

export function spellText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The name before a definition's first `=`, and where its expression starts. Undefined if it has no name. */
export function splitDefinition(definition: string): { name: string; offset: number } | undefined {
  const [head, quoted, plain] = /^\s*(?:"((?:[^"]|"")*)"\s*|([^="'<>!]*))=(?!=)\s*/.exec(definition) ?? [];
  const name = (quoted?.replaceAll('""', '"') ?? plain)?.trim();
  return head && name ? { name, offset: head.length } : undefined;
}
