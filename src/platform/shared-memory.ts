// Typed arrays that every thread reads and writes in place. A runtime with one worker has plain buffers instead.

interface ArrayKind<Values> {
  new (length: number): Values;
  new (buffer: ArrayBufferLike): Values;
  readonly BYTES_PER_ELEMENT: number;
}

const SharedBuffer = globalThis.SharedArrayBuffer ?? ArrayBuffer;
export const canShareMemory: boolean = "SharedArrayBuffer" in globalThis;

export function sharedBuffer(bytes: number): ArrayBufferLike {
  return new SharedBuffer(bytes);
}

export function sharedArray<Values>(Kind: ArrayKind<Values>, length: number): Values {
  return new Kind(sharedBuffer(length * Kind.BYTES_PER_ELEMENT));
}

/** An array that is shared only if it must be, since shared memory is slow to be freed. */
export function newArray<Values>(Kind: ArrayKind<Values>, length: number, isShared: boolean): Values {
  return isShared ? sharedArray(Kind, length) : new Kind(length);
}

/** The bytes themselves if they are shared already, or else a copy that is. */
export function inSharedMemory(bytes: Uint8Array): Uint8Array {
  if (isInSharedMemory(bytes)) return bytes;
  const copy = sharedArray(Uint8Array, bytes.length);
  copy.set(bytes);
  return copy;
}

export function isInSharedMemory({ buffer }: ArrayBufferView): boolean {
  return buffer instanceof SharedBuffer;
}
