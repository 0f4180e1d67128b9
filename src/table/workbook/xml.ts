// Reads a workbook's XML parts as events, so that none is ever held whole.
import { limits } from "../limits";
import type { Archive } from "./archive";

export type Attributes = Record<string, string | undefined>;

export interface XmlListener {
  /** Names come without their prefix. Attributes are parsed only if asked for, and are still escaped. */
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
  /** Called between pieces, with the share that has been read. Reading ends once it returns true. */
  pause?(share: number): boolean;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** saxen's own decoder breaks characters beyond U+FFFF. */
export function unescapeXml(text: string): string {
  if (!text.includes("&")) return text;
  return text.replace(/&(?:#(\d+|x[\da-fA-F]+)|(amp|lt|gt|quot|apos));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name],
  );
}

/** Excel writes what XML cannot hold as `_x000D_`. */
export function unescapeCell(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function localName(name: string): string {
  const colon = name.indexOf(":");
  return colon < 0 ? name : name.slice(colon + 1);
}

export function readXml(archive: Archive, path: string, listener: XmlListener): void {
  let sinceTag = 0;
  const parser = new archive.libraries.XmlParser();
  parser.on("openTag", (name, attributes) => {
    sinceTag = 0;
    listener.open(localName(name), attributes);
  });
  parser.on("closeTag", (name) => listener.close?.(localName(name)));
  parser.on("text", (text) => listener.text?.(unescapeXml(text)));
  parser.on("cdata", (text) => listener.text?.(text));
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (const [piece, share] of archive.unpack(path)) {
    if (piece.length === 0) continue;
    decoder ??= new TextDecoder(piece[0] === 0xff ? "utf-16le" : piece[0] === 0xfe ? "utf-16be" : "utf-8");
    // The parser looks through an unfinished token again for every piece.
    if (sinceTag > limits.rowBytes / 8) throw new Error("A token has no end.");
    sinceTag += piece.length;
    parser.write(decoder.decode(piece, { stream: true }));
    if (listener.pause?.(share)) return;
  }
  parser.end();
}
