// Parquet's mix of repeated and bit-packed runs, which holds a page's gaps and its places in the dictionary.
// hyparquet's own decoder fills a plain array, which is slower and which a damaged run can grow without end.

function unpackBits(bytes: Uint8Array, start: number, width: number, into: Int32Array, from: number, to: number): void {
  const mask = width === 32 ? -1 : ~(-1 << width);
  for (let index = from, at = start, shift = 0; index < to; index++) {
    let word = bytes[at] >>> shift;
    for (let bits = 8 - shift, next = at + 1; bits < width; bits += 8) word |= bytes[next++] << bits;
    into[index] = word & mask;
    shift += width;
    at += shift >> 3;
    shift &= 7;
  }
}

/** Whether the bytes are one run of `count` ones, as the gaps of a page with none are. */
export function isRunOfOnes(bytes: Uint8Array, count: number): boolean {
  let at = 0;
  let header = count * 2;
  for (; header >= 128; header >>>= 7) if (bytes[at++] !== ((header & 127) | 128)) return false;
  return bytes[at] === header && bytes[at + 1] === 1;
}

/** Decodes `count` numbers of `width` bits each. */
export function readRuns(bytes: Uint8Array, width: number, count: number): Int32Array {
  const numbers = new Int32Array(count);
  if (width > 32) throw new Error("A run's numbers are too wide.");
  for (let at = 0, done = 0; done < count && width > 0; ) {
    let header = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = bytes[at++];
      header |= (byte & 127) << shift;
    }
    const isPacked = (header & 1) === 1;
    const length = header >>> 1;
    const end = Math.min(count, done + (isPacked ? length * 8 : length));
    const needed = Math.ceil(((isPacked ? end - done : 1) * width) / 8);
    if (!(at + needed <= bytes.length)) throw new Error("A run goes past its page.");
    if (isPacked) unpackBits(bytes, at, width, numbers, done, end);
    else {
      let value = 0;
      for (let byte = 0; byte < needed; byte++) value |= bytes[at + byte] << (8 * byte);
      if (width < 32 && value >>> width) throw new Error("A run's number is wider than its bits.");
      numbers.fill(value, done, end);
    }
    at += isPacked ? length * width : needed;
    done = end;
  }
  return numbers;
}
