// Text and its bytes, on Node.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import iconv from "iconv-lite";
import type { Encodings } from "../platform";

export const encodings: Encodings = {
  knowsEncoding: iconv.encodingExists,
  encode: (text, encoding) => new Uint8Array(iconv.encode(text, encoding)),
  decode: ({ buffer, byteOffset, length }, encoding, stripBOM) =>
    iconv.decode(Buffer.from(buffer, byteOffset, length), encoding, { stripBOM }),
  markedEncoding: getBOMEncoding,
  isUtf8,
  sha256(texts) {
    const hash = createHash("sha256");
    for (const text of texts) hash.update(text);
    return hash.digest("hex");
  },
};
