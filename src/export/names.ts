// The user's names and labels as identifiers, and as quoted text that cannot end a string or a comment.

/** A string literal that is valid in Python and JavaScript, with everything invisible escaped. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/[\p{Control}\p{Format}\u2028\u2029]/gu, (character) =>
    character.length > 1 ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const MAX_WORDS_LENGTH = 40;

/** `Petal width (cm)` and `petalWidthCm` give `petal`, `width`, `cm`. The first word starts with a letter. */
export function wordsOf(name: string): string[] {
  // Python compares identifiers in this form. Characters beyond U+FFFF may be newer than the user's interpreter.
  const words = name
    .normalize("NFKC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[\u{10000}-\u{10ffff}]|[^\p{XID_Continue}]|[^\p{L}\p{M}\p{Nd}]/gu, " ")
    .trim()
    .slice(0, MAX_WORDS_LENGTH)
    .match(/\S+/g);
  return /^\p{XID_Start}/u.test(words?.[0] ?? "") ? (words as string[]) : ["column", ...(words ?? [])];
}

/** Hands out each name once, adding a number to one that is taken. */
export class Names {
  private readonly taken: Set<string>;
  private readonly nextNumber = new Map<string, number>();

  constructor(reserved: Iterable<string>) {
    this.taken = new Set(reserved);
  }

  claim(wanted: string): string {
    let name = wanted;
    while (this.taken.has(name)) {
      const number = this.nextNumber.get(wanted) ?? 2;
      this.nextNumber.set(wanted, number + 1);
      name = `${wanted}_${number}`;
    }
    this.taken.add(name);
    return name;
  }
}
