// Universal Binary JSON, as XGBoost writes it: big-endian, with counted arrays and arrays of one type.
import { formatCount } from "../../base/text";
import { Damage } from "../../model/format/damage";

/** XGBoost's own documents nest eight deep. */
const MAX_DEPTH = 32;

/** By its marker: a number's size in bytes, and how it is read. */
const numberTypes = new Map<string, [number, (view: DataView, at: number) => number]>([
  ["i", [1, (view, at) => view.getInt8(at)]],
  ["U", [1, (view, at) => view.getUint8(at)]],
  ["I", [2, (view, at) => view.getInt16(at)]],
  ["u", [2, (view, at) => view.getUint16(at)]],
  ["l", [4, (view, at) => view.getInt32(at)]],
  ["m", [4, (view, at) => view.getUint32(at)]],
  ["L", [8, (view, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4)]],
  ["M", [8, (view, at) => view.getUint32(at) * 2 ** 32 + view.getUint32(at + 4)]],
  ["d", [4, (view, at) => view.getFloat32(at)]],
  ["D", [8, (view, at) => view.getFloat64(at)]],
]);

class Reader {
  private at = 0;
  private readonly view: DataView;
  private readonly decoder = new TextDecoder();

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(depth: number): unknown {
    if (depth > MAX_DEPTH) throw this.unexpected();
    const marker = this.marker();
    if (marker === "{") return this.object(depth);
    if (marker === "[") return this.array(depth);
    if (marker === "S") return this.text();
    if (marker === "T" || marker === "F") return marker === "T";
    return marker === "Z" ? null : this.number(marker);
  }

  private unexpected(): Damage {
    return new Damage(`byte ${formatCount(this.at)} is not what UBJSON has there`);
  }

  /** Passes over so many bytes, and returns where they start. */
  private take(length: number): number {
    if (length > this.bytes.length - this.at)
      throw new Damage(`it is cut short after ${formatCount(this.bytes.length)} bytes`);
    this.at += length;
    return this.at - length;
  }

  private marker(): string {
    return String.fromCharCode(this.bytes[this.take(1)]);
  }

  private skips(marker: string): boolean {
    const isNext = this.bytes[this.at] === marker.charCodeAt(0);
    if (isNext) this.at++;
    return isNext;
  }

  private number(marker: string): number {
    const type = numberTypes.get(marker);
    if (!type) throw this.unexpected();
    return type[1](this.view, this.take(type[0]));
  }

  private length(): number {
    const length = this.number(this.marker());
    if (!Number.isInteger(length) || length < 0) throw this.unexpected();
    return length;
  }

  private text(): string {
    const start = this.take(this.length());
    return this.decoder.decode(this.bytes.subarray(start, this.at));
  }

  private object(depth: number): Record<string, unknown> {
    const entries: [string, unknown][] = [];
    while (!this.skips("}")) entries.push([this.text(), this.value(depth + 1)]);
    return Object.fromEntries(entries);
  }

  private array(depth: number): unknown[] {
    const items: unknown[] = [];
    if (this.skips("$")) {
      const type = numberTypes.get(this.marker());
      if (!type || this.marker() !== "#") throw this.unexpected();
      const [size, read] = type;
      for (let at = this.take(this.length() * size); at < this.at; at += size) items.push(read(this.view, at));
    } else if (this.skips("#")) {
      for (let left = this.length(); left > 0; left--) items.push(this.value(depth + 1));
    } else {
      while (!this.skips("]")) items.push(this.value(depth + 1));
    }
    return items;
  }
}

export function parseUbjson(bytes: Uint8Array): unknown {
  return new Reader(bytes).value(0);
}
