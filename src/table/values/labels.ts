// When two spellings are one label, and how a cell is quoted in a message.

/** All but single spaces between ASCII and the commonest letters of other scripts, which nothing here would change. */
const NEEDS_TIDYING =
  /[^ -~\u00a1-\u02af\u0400-\u045f\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uac00-\ud7a3]|^ | $| {2}|^="/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: exports pad with NUL, and DOS ends a file with SUB.
const INVISIBLE = /[\u0000\u001a\u200b\u200e\u200f\u2060\ufeff]/g;

/** The label as it is shown: trimmed, composed, and without characters that cannot be seen. */
export function tidyLabel(raw: string): string {
  if (!NEEDS_TIDYING.test(raw)) return raw;
  // Exports write `="007"` to keep a spreadsheet from dropping the zeros.
  return raw
    .replace(INVISIBLE, "")
    .trim()
    .replace(/^="([^\s"](?:[^"]*[^\s"])?|)"$/, "$1")
    .normalize("NFC");
}

/** A key that is equal for labels that differ only in spacing or Unicode form. NFKC would also merge `x²` with `x2`. */
export function plainSpelling(raw: string): string {
  if (!NEEDS_TIDYING.test(raw)) return raw;
  return tidyLabel(raw)
    .replace(/[\uff01-\uffee]+/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s{2,}|[^\S ]/g, " ");
}

/** A key that is equal for names that differ only in case or spacing: `Petal Length` and `petal_length`. */
export function looseName(name: string): string {
  return plainSpelling(name).toLowerCase().replace(/[ _]/g, "");
}

export function isBoolean(label: string): boolean {
  return /^(?:true|false)$/i.test(label);
}

export function quoted(text: string): string {
  const plain = plainSpelling(text.slice(0, 200));
  return `"${plain.length > 40 ? `${plain.slice(0, 39)}…` : plain}"`;
}

/** The words of a column's name, in lower case between spaces: `orderDate` gives ` order date `. */
export function wordsOf(name: string): string {
  return ` ${name.replace(/(?<=[a-z])(?=[A-Z])|\P{L}+/gu, " ").toLowerCase()} `;
}
