// A column's different cells, exactly as written, numbered in order of appearance.
import { scramble } from "../../base/random";

/** What a part of the file found, as plain data. */
export type SpellingList = Pick<Spellings, "texts" | "hashes" | "counts" | "firstLines">;

/** FNV-1a over UTF-16 units, cut to the 30 bits that any JavaScript engine stores without a box. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return scramble(hash) >>> 2;
}

/**
 * A hash table with linear probing. A `Map` is several times slower once a column holds a million identifiers, since
 * it visits the strings to compare and to grow, and it cannot take hashes that other threads have worked out.
 */
export class Spellings {
  readonly texts: string[] = [];
  readonly hashes: number[] = [];
  readonly counts: number[] = [];
  readonly firstLines: number[] = [];
  /** A code plus one, or 0 where free. At most half full. */
  private slots = new Int32Array(8);

  /** Counts the text, and returns its code. */
  add(text: string, line: number, count: number, hash: number = hashOf(text)): number {
    const { slots, hashes, texts } = this;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] > 0; slot = (slot + 1) & mask) {
      const code = slots[slot] - 1;
      if (hashes[code] !== hash || texts[code] !== text) continue;
      this.counts[code] += count;
      return code;
    }
    hashes.push(hash);
    this.counts.push(count);
    this.firstLines.push(line);
    slots[slot] = texts.push(text);
    if (texts.length * 2 > slots.length) this.grow();
    return texts.length - 1;
  }

  private grow(): void {
    const { hashes } = this;
    const slots = new Int32Array(this.slots.length * 2);
    const mask = slots.length - 1;
    for (let code = 0; code < hashes.length; code++) {
      let slot = hashes[code] & mask;
      while (slots[slot] > 0) slot = (slot + 1) & mask;
      slots[slot] = code + 1;
    }
    this.slots = slots;
  }
}
