/** A grammar, as the parser that scripts/loaders.mjs generates from it. */
declare module "*.peggy" {
  export function parse(text: string): unknown;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: Peggy names it.
  export class SyntaxError extends Error {
    expected: { type: string; text?: string; description?: string }[];
    location: { start: { offset: number } };
  }
}
