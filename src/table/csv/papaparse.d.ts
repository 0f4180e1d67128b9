// The part of papaparse that is used. Its published types would bring Node's into the core.
declare module "papaparse" {
  export class Parser {
    constructor(dialect: { delimiter: string; newline: string; quoteChar?: string; fastMode?: boolean });
    parse(text: string, baseIndex: number, ignoresLastRow: boolean): { data: string[][] };
  }
}
