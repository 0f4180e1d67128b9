// The reader's parallel work: parsing one part of a file into its stretch of the shared columns.
import type { Executor, Job } from "../../base/executor";
import type { Source } from "../../base/reading";
import { type Bytes, changedWhileRead, withBytes } from "../source";
import { type SpellingList, Spellings } from "../values/spellings";
import type { Plan } from "../values/tally";
import { type Findings, noFindings } from "../values/tally";
import { fillCodes, fillValues } from "./fill";
import { parseRecords } from "./records";
import { noRowFindings, type RowFindings, type RowShape, takeRows } from "./rows";
import { type CountedBlock, selector } from "./survey";
import type { Dialect } from "./types";

export interface OutputColumn {
  field: number;
  plan: Plan;
  /** Values, or for a category the numbers of the part's own spellings. */
  cells: Float64Array | Int32Array;
}

export interface PartInput {
  source: Source;
  dialect: Dialect;
  shape: RowShape;
  blocks: CountedBlock[];
  /** Where the part's rows go in the arrays. */
  firstRow: number;
  targets: OutputColumn[];
  lines: Int32Array;
  /** How many more lines each row takes. Left untouched where that is none, so it costs no memory. */
  extraLines: Int32Array;
}

export interface PartOutput {
  rowCount: number;
  rows: RowFindings;
  columns: (Findings & { spellings?: SpellingList })[];
}

function readPart(bytes: Bytes, input: PartInput, executor: Executor): PartOutput {
  const { targets, lines, extraLines } = input;
  const rowFindings = noRowFindings();
  const findings = targets.map(noFindings);
  const spellings = targets.map(({ plan }) => (plan.type === "category" ? new Spellings() : undefined));
  let row = input.firstRow;
  for (const block of input.blocks) {
    executor.checkCancelled();
    const records = parseRecords(bytes.text(block.start, block.end), input.dialect, block.line);
    let rows = takeRows(records, input.shape, rowFindings);
    if (block.seed !== undefined) rows = rows.filter(selector(block.rows, rows.length, block.seed));
    if (rows.length > block.rows) throw changedWhileRead(input.source);
    for (let index = 0; index < targets.length; index++) {
      const { field, plan, cells } = targets[index];
      const known = spellings[index];
      if (known) fillCodes(rows, field, cells as Int32Array, row, known);
      else fillValues(rows, field, plan, cells as Float64Array, row, findings[index]);
    }
    for (const { line, lastLine } of rows) {
      if (lastLine > line) extraLines[row] = lastLine - line;
      lines[row++] = line;
    }
  }
  const columns = findings.map((found, index) => {
    if (!spellings[index]) return found;
    const { texts, hashes, counts, firstLines } = spellings[index];
    // A cell is a slice that keeps its whole block's text alive, and a clone is not.
    return { ...found, spellings: { texts: structuredClone(texts), hashes, counts, firstLines } };
  });
  return { rowCount: row - input.firstRow, rows: rowFindings, columns };
}

export const readPartJob: Job<PartInput, PartOutput> = {
  name: "read-part",
  run: (input, executor) => withBytes(input.source, (bytes) => readPart(bytes, input, executor)),
};
