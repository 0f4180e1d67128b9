// A model is saved only if it could be opened again, and opened only if there is memory for it.

import { platform } from "#platform";
import { InputError } from "../base/errors";
import { concatenate, sum } from "../base/numbers";
import { encodeUtf8, formatCount } from "../base/text";
import { saveNode } from "../model/format/save";
import { allMembers } from "../model/members";
import type { Model } from "../model/model";
import { LONGEST_TEXT } from "../table/source";

/** A count is two bytes of the file but twenty of the heap that reads it, so the file's size is not limit enough. */
const MAX_CLASS_COUNTS = 50_000_000;
const NODES_MEASURED = 5_000;
/** The indent and the end of a node's line in an ensemble. */
const BYTES_BETWEEN_NODES = 12;
/** Measured on forests of 1 and 200 outputs: the text, its parsed form and the checked copy of that. */
const HEAP_TO_OPEN = { perCharacter: 3.4, perValue: 13 };

function megabytes(bytes: number): string {
  return `${formatCount(Math.ceil(bytes / 2 ** 20))} MB`;
}

/** Running out of heap would end a thread with no message, and dtree with V8's. */
function heapShortfall(characters: number, values: number): string | undefined {
  const needed = characters * HEAP_TO_OPEN.perCharacter + values * HEAP_TO_OPEN.perValue;
  const room = platform.heap().limit * 0.8;
  if (needed <= room) return undefined;
  return `needs about ${megabytes(needed)} of memory, and this program may use ${megabytes(room)}`;
}

function tooLarge(cause: string): InputError {
  return new InputError(
    `The model is too large to save or export: ${cause}. ` +
      "Use fewer trees, limit the depth, or raise the minimum leaf.",
    { settings: ["trees", "maxDepth", "minLeaf"] },
  );
}

/** The size of a model's nodes as text, from an even spread of them. */
export function estimateBytes(model: Model): number {
  const members = allMembers(model);
  const step = Math.max(1, sum(members.map(({ tree }) => tree.size)) / NODES_MEASURED);
  let [bytes, at] = [0, step / 2];
  for (const { tree, signature } of members) {
    for (; at < tree.size; at += step) {
      bytes += encodeUtf8(JSON.stringify(saveNode(tree, Math.floor(at), signature))).length + BYTES_BETWEEN_NODES;
    }
    at -= tree.size;
  }
  return bytes * step;
}

/** Refuses at once, before any of the saved form is built. */
export function checkSavable(model: Model): void {
  const counts = sum(allMembers(model).map(({ tree, signature }) => tree.size * signature.classes.length));
  if (counts > MAX_CLASS_COUNTS) {
    throw tooLarge(
      `its nodes hold ${formatCount(counts)} class counts, and the limit is ${formatCount(MAX_CLASS_COUNTS)}`,
    );
  }
  const bytes = estimateBytes(model);
  if (bytes > LONGEST_TEXT)
    throw tooLarge(`it would take about ${megabytes(bytes)}, and the limit is ${megabytes(LONGEST_TEXT)}`);
  // Saving takes about as much heap as opening.
  const shortfall = heapShortfall(bytes, counts);
  if (shortfall) throw tooLarge(`it ${shortfall}`);
}

/** Encodes a model's text, and stops one that the estimate let through by a little. */
export function encodeWithinLimit(pieces: Iterable<string>, checkCancelled: () => void): Uint8Array {
  let length = 0;
  const chunks = Array.from(pieces, (piece) => {
    checkCancelled();
    const chunk = encodeUtf8(piece);
    length += chunk.length;
    if (length > LONGEST_TEXT) throw tooLarge(`it would pass the limit of ${megabytes(LONGEST_TEXT)}`);
    return chunk;
  });
  return concatenate(Uint8Array, chunks);
}

export function checkRoomToOpen(text: string, name: string): void {
  let values = 0;
  for (let at = text.indexOf(","); at >= 0; at = text.indexOf(",", at + 1)) values++;
  refuseToOpen(name, heapShortfall(text.length, values));
}

/** A node takes some 35 bytes of another library's file, and 450 of the heap. */
export function checkRoomToImport(bytes: number, name: string): void {
  refuseToOpen(name, heapShortfall(4 * bytes, 0));
}

function refuseToOpen(name: string, shortfall: string | undefined): void {
  if (!shortfall) return;
  throw new InputError(`Opening ${name} ${shortfall}. Open it ${platform.largerHeap}, or train a smaller model.`);
}
