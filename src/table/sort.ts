// Puts labels in code point order, millions of them if need be, and can be cancelled meanwhile.
import { compareCodePoints } from "../base/text";

/** A run this short is finished by comparing. */
const SHORT_RUN = 16;

/** A label's byte at `depth`, plus one; 0 past its end. Surrogates move above all other units, where they belong. */
function byteAt(label: string, depth: number, isNarrow: boolean): number {
  const at = isNarrow ? depth : depth >> 1;
  if (at >= label.length) return 0;
  const unit = label.charCodeAt(at);
  if (isNarrow) return unit + 1;
  const rank = unit < 0xd800 ? unit : unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
  return (depth & 1 ? rank & 255 : rank >> 8) + 1;
}

/** The positions of different labels, in their order: a radix sort from the first byte on. */
export function sortedOrder(labels: readonly string[], checkCancelled: () => void): Int32Array {
  const order = Int32Array.from(labels.keys());
  const compare = (a: number, b: number): number => compareCodePoints(labels[a], labels[b]);
  if (labels.length <= SHORT_RUN) return order.sort(compare);
  const isNarrow = !labels.some((label) => /[\u0100-\uffff]/.test(label));
  const bytes = new Uint16Array(labels.length);
  const moved = new Int32Array(labels.length);
  const ends = new Int32Array(257);
  const runs = [{ from: 0, to: labels.length, depth: 0 }];
  for (let run = runs.pop(); run; run = runs.pop()) {
    const { from, to, depth } = run;
    if (to - from <= SHORT_RUN) {
      for (let at = from + 1; at < to; at++) {
        const item = order[at];
        let place = at;
        for (; place > from && compare(order[place - 1], item) > 0; place--) order[place] = order[place - 1];
        order[place] = item;
      }
      continue;
    }
    ends.fill(0);
    for (let at = from; at < to; at++) {
      if (((at - from) & 0xffff) === 0) checkCancelled();
      bytes[at] = byteAt(labels[order[at]], depth, isNarrow);
      ends[bytes[at]]++;
    }
    for (let byte = 0, start = from; byte < ends.length; byte++) {
      const count = ends[byte];
      if (byte > 0 && count > 1) runs.push({ from: start, to: start + count, depth: depth + 1 });
      ends[byte] = start;
      start += count;
    }
    for (let at = from; at < to; at++) moved[ends[bytes[at]]++] = order[at];
    order.set(moved.subarray(from, to), from);
  }
  return order;
}
