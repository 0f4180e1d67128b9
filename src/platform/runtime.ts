// The entry point of a runtime's own bundle. The coordinator's bundle leaves these out, and so serves every runtime.
// The errors are here because both throw them, and `instanceof` needs a single copy of each class.

export { encodings } from "#encodings";
export { platform } from "#platform";
export * from "../base/errors";
