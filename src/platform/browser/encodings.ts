// Text and its bytes, with a browser's own decoders.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../base/errors";
import { concatenate } from "../../base/numbers";
import { encodeUtf8 } from "../../base/text";
import type { Encodings } from "../platform";

/** VS Code's names for which the web has a label that is more than a hyphen apart. */
const LABELS = new Map([
  ["macroman", "macintosh"],
  ["shiftjis", "shift_jis"],
  ["cp950", "big5"],
  ["big5hkscs", "big5"],
]);

function decoderFor(encoding: string, options: TextDecoderOptions): TextDecoder {
  const label = LABELS.get(encoding) ?? encoding.replace(/^(?:utf|windows|iso8859|koi8|euc)/, "$&-");
  try {
    return new TextDecoder(label, options);
  } catch {
    throw new InputError(`A browser cannot decode ${encoding}. Save the file as UTF-8, or open it in desktop VS Code.`);
  }
}

/** A decoder takes no shared memory, which a page has if it is isolated from other origins. */
function unshared(bytes: Uint8Array): Uint8Array {
  return bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();
}

export const encodings: Encodings = {
  // Every name comes from VS Code. Those that a browser lacks are refused by `decode`.
  knowsEncoding: () => true,
  // Only line ends are ever encoded, and the other encodings write ASCII as it is.
  encode(ascii, encoding) {
    const bytes = encodeUtf8(ascii);
    if (!encoding.startsWith("utf16")) return bytes;
    return new Uint8Array(Uint16Array.from(bytes, (byte) => (encoding === "utf16be" ? byte << 8 : byte)).buffer);
  },
  decode: (bytes, encoding, stripsByteOrderMark) =>
    decoderFor(encoding, { ignoreBOM: !stripsByteOrderMark }).decode(unshared(bytes)),
  markedEncoding: getBOMEncoding,
  isUtf8(bytes) {
    try {
      decoderFor("utf8", { fatal: true }).decode(unshared(bytes));
      return true;
    } catch {
      return false;
    }
  },
  async sha256(pieces) {
    // A piece of bytes is valid only until the next is read.
    const copies = Array.from(pieces, (piece) => (typeof piece === "string" ? encodeUtf8(piece) : piece.slice()));
    const bytes = concatenate(Uint8Array, copies) as Uint8Array<ArrayBuffer>;
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  },
};
