// Turns one field of a run of rows into a column's values. Every cell of a file passes through these loops.
import type { Executor } from "../../base/executor";
import { readCell } from "../values/cells";
import { Kind, typeOfKind } from "../values/kinds";
import { isBoolean, wordsOf } from "../values/labels";
import { readPlainNumber } from "../values/numbers";
import { addOccurrence } from "../values/occurrences";
import type { Spellings } from "../values/spellings";
import { emptyTally, type Findings, mostStrays, type Plan, type Tally, tallyCell } from "../values/tally";
import type { CsvRecord } from "./records";

function readUnusualValue(raw: string, line: number, plan: Plan, { tally, strays }: Findings): number {
  const cell = tallyCell(tally, raw, plan, line);
  if (cell.kind === Kind.Empty || cell.kind === Kind.Marker) return NaN;
  if (plan.countsBooleans && isBoolean(raw.trim())) return /t/i.test(raw) ? 1 : 0;
  if (typeOfKind(cell.kind) !== plan.type || (plan.onlyUnit && cell.unit && cell.unit !== plan.onlyUnit)) {
    addOccurrence(strays, line, raw);
    return NaN;
  }
  const takesOther = plan.type === "date" ? plan.dateOrder === "dmy" : plan.decimal === ",";
  return takesOther ? (cell.otherValue ?? cell.value) : cell.value;
}

export function fillValues(
  rows: CsvRecord[],
  field: number,
  plan: Plan,
  values: Float64Array,
  firstRow: number,
  findings: Findings,
): void {
  const { tally } = findings;
  const { kinds } = tally;
  const decimalComma = plan.decimal === ",";
  // A marker such as -999 would pass for a number.
  const triesPlain = plan.type === "number" && !plan.missingMarkers?.some((marker) => /\d/.test(marker));
  for (let index = 0; index < rows.length; index++) {
    const raw = rows[index].cells[field] ?? "";
    const row = firstRow + index;
    let kind = triesPlain ? readPlainNumber(raw, decimalComma, values, row) : Kind.Text;
    if (kind === Kind.Text && triesPlain) kind = readPlainNumber(raw.trim(), decimalComma, values, row);
    if (kind === Kind.Text) values[row] = readUnusualValue(raw, rows[index].line, plan, findings);
    else {
      kinds[kind]++;
      if (kind >= Kind.PointOrThousands) tally.doubtful ??= { text: raw, line: rows[index].line };
    }
  }
}

export function fillCodes(
  rows: CsvRecord[],
  field: number,
  codes: Int32Array,
  firstRow: number,
  spellings: Spellings,
): void {
  for (let index = 0; index < rows.length; index++) {
    codes[firstRow + index] = spellings.add(rows[index].cells[field] ?? "", rows[index].line, 1);
  }
}

const scratch = new Float64Array(1);

export function tallyRows(
  rows: CsvRecord[],
  field: number,
  choices: Partial<Plan>,
  tally: Tally = emptyTally(),
): Tally {
  for (const { cells, line } of rows) {
    const raw = cells[field] ?? "";
    const kind =
      choices.missingMarkers?.length || choices.type === "date" ? Kind.Text : readPlainNumber(raw, false, scratch, 0);
    if (kind === Kind.Text || kind >= Kind.PointOrThousands) tallyCell(tally, raw, choices, line);
    else tally.kinds[kind]++;
  }
  return tally;
}

/** Stops once there is so much text that the rest cannot make it a column of values. */
export function tallySpellings(spellings: Spellings, plan: Plan, rowCount: number, executor: Executor): Tally {
  const tally = emptyTally();
  let seen = 0;
  for (const [code, text] of spellings.texts.entries()) {
    if (code % 4096 === 0) executor.checkCancelled();
    tallyCell(tally, text, plan, spellings.firstLines[code], spellings.counts[code]);
    seen += spellings.counts[code];
    const words = tally.kinds[Kind.Text];
    if (code > 1000 && words > mostStrays(rowCount) && words > seen * 0.9) break;
  }
  return tally;
}

/** Whether a column that is called a date holds a spreadsheet's day counts, or days written as `20240131`. */
export function holdsSerialDates(name: string, rows: CsvRecord[], field: number): boolean {
  if (!/ (?:date|datum|fecha) |^ day $/.test(wordsOf(name))) return false;
  const cells = rows.map(({ cells }) => cells[field]?.trim() ?? "").filter((cell) => readCell(cell).kind > Kind.Marker);
  const isSerial = (cell: string): boolean =>
    /^(?:\d{5}(?:[.,]\d+)?|\d{8})$/.test(cell) && readCell(cell, { type: "date" }).kind === Kind.Serial;
  return cells.length > 0 && cells.every(isSerial);
}
