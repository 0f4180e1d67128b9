/** A WebAssembly text file, as the bytes that scripts/loaders.mjs assembles. */
declare module "*.wat" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
  /** The same, importing a memory that is not shared. */
  export const withPlainMemory: Uint8Array<ArrayBuffer>;
}
