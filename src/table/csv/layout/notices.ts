// Tells the user how the head of a file was read, and where another way came close.
import type { Notice } from "../../../base/errors";
import type { Reading } from "../../../base/reading";
import { countOf } from "../../../base/text";
import { type CsvRecord, isBlank } from "../records";
import type { ScoredDialect } from "./dialect";
import type { Frame } from "./frame";

/** A runner-up within these margins is worth a word. */
const CLOSE_SCORE = 0.08;
const CLOSE_COST = 0.25;

export function strayQuoteNotice(line: number): Notice {
  const message = `The quote on line ${line} would swallow the rows below it, so quotes are read as ordinary text. If that is wrong, set the quote.`;
  return { kind: "stray-quote", settings: ["quote"], level: "info", message, lines: [line] };
}

export function hiddenRowsNotice(line: number): Notice {
  const message = `The quoted cell that opens on line ${line} holds lines that look like rows. If its quotes are stray, delete them or set the quote to none.`;
  return { kind: "hidden-rows", settings: ["quote"], level: "warning", message, lines: [line] };
}

function separatorName({ delimiter }: ScoredDialect): string {
  return { "\t": "tabs", " ": "spaces", ",": "commas", ";": "semicolons" }[delimiter] ?? `"${delimiter}"`;
}

export function dialectNotices([best, ...others]: ScoredDialect[], reading: Reading): Notice[] {
  const notices: Notice[] = [];
  if (!reading.quote && best.quote === "" && best.strayLine) notices.push(strayQuoteNotice(best.strayLine));
  if (!reading.quote && best.quote === "'") {
    const message = "Single quotes are read as enclosing cells. If they are part of the text, set the quote.";
    notices.push({ kind: "single-quotes", settings: ["quote"], level: "info", message });
  }
  const rival = others.find(({ delimiter }) => delimiter !== best.delimiter);
  if (rival && best.score - rival.score < CLOSE_SCORE) {
    const message = `Cells are read as separated by ${separatorName(best)}, but ${separatorName(rival)} fit about as well. If that is wrong, set the separator.`;
    notices.push({ kind: "close-call", settings: ["delimiter"], level: "warning", message });
  }
  return notices;
}

function describe({ header, line }: Frame): string {
  return header.length > 0 ? `a header on line ${line}` : `rows from line ${line} and no header`;
}

export function frameNotices([best, ...others]: Frame[], head: CsvRecord[], reading: Reading): Notice[] {
  const notices: Notice[] = [];
  const add = (
    kind: string,
    setting: string,
    message: string,
    lines: number[],
    level: Notice["level"] = "info",
  ): void => {
    notices.push({ kind, settings: [setting], level, message, lines: lines.slice(0, 5) });
  };
  const { header, line } = best;
  const remedy = "If that is wrong, set the header line.";
  if (reading.headerLine === undefined) {
    if (header.length === 0 && reading.headerRows === undefined)
      add(
        "no-header",
        "headerLine",
        `Line ${line} looks like data, so the file is read as having no header. ${remedy}`,
        [line],
      );
    const skipped = head.filter((record) => record.line < line && !isBlank(record)).map(({ line }) => line);
    const start = header.length > 0 ? `The header is taken to be line ${line}` : `The table starts on line ${line}`;
    const message = `${start}, skipping ${countOf(skipped.length, "line")} of titles or comments above it. ${remedy}`;
    if (skipped.length > 0) add("preamble", "headerLine", message, skipped);
  }
  for (const { line } of reading.headerRows === undefined ? header.slice(1).filter((record) => !isBlank(record)) : []) {
    const message = `Line ${line} looks like units, descriptions or further names, so it is read as part of the header. If it is a row, set the number of header rows.`;
    add("units-row", "headerRows", message, [line]);
  }
  const rival = others.find((other) => other.dataLine !== best.dataLine);
  const passed = others.find(
    ({ header, rows, profile }) =>
      header.length > 0 && profile.fields.length > 2 && rows.length > 2 && rows[rows.length - 1].line < line,
  );
  if (rival && reading.headerLine === undefined && rival.cost - best.cost < CLOSE_COST) {
    const message = `The file is read as having ${describe(best)}, but ${describe(rival)} would fit about as well. ${remedy}`;
    add("close-call", "headerLine", message, [line, rival.line], "warning");
  } else if (passed) {
    const message = `Another table starts on line ${passed.line}, and is left out for the larger one on line ${line}. To read it, set the header line.`;
    add("other-table", "headerLine", message, [passed.line], "warning");
  }
  return notices;
}
