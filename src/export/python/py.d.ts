/** Python source, as the text that scripts/loaders.mjs reads. */
declare module "*.py" {
  const source: string;
  export default source;
}
