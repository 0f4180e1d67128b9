// The first lines of a file, from which its layout is judged.
import { InputError } from "../../../base/errors";
import { limits } from "../../limits";
import { type Bytes, withLineFeeds } from "../../source";
import { lineTooLong, measureRecords } from "../blocks";
import { countLineFeeds } from "../records";
import { SEPARATOR_LINE } from "./dialect";

const HEAD_BYTES = 64 * 1024;
const HEAD_LINES = 50;
const MOST_HEAD_LINES = 100_000;
/** A very wide table shows its layout in fewer lines. */
const WIDE_BYTES = 2 ** 20;
const WIDE_LINES = 12;
/** What is often mistaken for a CSV file, by its first bytes. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^PK\cC\cD/, "a spreadsheet or a zip archive. Save or unpack it as CSV, or as a workbook whose name ends in .xlsx"],
  [
    /^\xd0\xcf\cQ\xe0/,
    "an Excel workbook in the old .xls format, or an encrypted one. Save it as .xlsx or CSV, with no password",
  ],
  [/^(?:[^ -~]\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/, "compressed. Unpack it first"],
  [/^PAR1\cU/, "a Parquet file. End its name in .parquet"],
  [/^(?:ARROW1\0|FEA1)/, "an Arrow or Feather file. Save it as Parquet or CSV"],
  [/^SQLite format 3/, "a database. Export one of its tables as CSV"],
  [/^%PDF-/, "a PDF document. Export its table as CSV"],
  [
    /^\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:/,
    "JSON. Convert it to CSV or, if it has one object on each line, end its name in .jsonl",
  ],
  [/^\s*<(?:!doctype html|html[\s>]|\?xml )/i, "a web page or XML. Download or export the table itself as CSV"],
  [/^version \S+git-lfs/, "a Git LFS pointer. Fetch its content with git lfs pull"],
];

/** Enough whole lines to judge by, below the header's if that is known. */
export function readHead(bytes: Bytes, headerLine: number = 0): { raw: Uint8Array; text: string } {
  const { name } = bytes.source;
  const signature = String.fromCharCode(...bytes.read(0, 100));
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(signature));
  if (format) throw new InputError(`${name} is ${format[1]}.`);
  for (let length = HEAD_BYTES; ; length *= 2) {
    const wantedLines = headerLine + (length < WIDE_BYTES ? HEAD_LINES : WIDE_LINES);
    const raw = bytes.readLines(0, length);
    const text = withLineFeeds(bytes.decode(raw, 0));
    bytes.checkDecoded(raw, text, 1);
    const isLong = length >= limits.rowBytes;
    if (isLong && raw.length === 0) throw lineTooLong(name, 1);
    // Comments, and lines inside one long quoted cell, show nothing of the table.
    const lines = countLineFeeds(text);
    const table = text.replace(/^#.*\n/gm, "");
    const { records, unclosed } = measureRecords(table, { delimiter: ",", quote: '"' }, true);
    const showsTable = lines >= wantedLines && (records >= 10 || unclosed?.ranOut === false);
    if (isLong || length >= bytes.size || showsTable || lines > headerLine + MOST_HEAD_LINES) {
      return { raw: raw.slice(), text };
    }
  }
}

/** Empties the lines that are markup, and takes lone quotes out of opening comments, where they open no cell. */
export function withoutMarkup(text: string): string {
  return text
    .replace(SEPARATOR_LINE, "\n")
    .replace(/^(\s*)```.*/, "$1")
    .replace(/\n```\s*$/, "\n")
    .replace(/^(?:#.*\n|\n)+/, (comments) => comments.replace(/^[^"\n]*"[^"\n]*$/gm, (line) => line.replace('"', "'")));
}
