// The little of WebAssembly that is used here. TypeScript declares it only along with the browser's API.
declare namespace WebAssembly {
  class Memory {
    constructor(pages: { initial: number; maximum: number });
    readonly buffer: ArrayBuffer;
  }
  class Module {
    constructor(bytes: Uint8Array);
  }
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: Record<string, unknown>;
  }
}

/** Assembled by scripts/wat.mjs. */
declare module "*.wat" {
  const bytes: Uint8Array;
  export default bytes;
}
