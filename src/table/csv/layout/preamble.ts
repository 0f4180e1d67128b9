// Sets aside the titles and export details that could pass for a header or for rows.

import { isValue } from "../../values/cells";
import { type CsvRecord, filledWidth, isApart, isFilled, isProse, opensSection } from "../records";
import { type Body, FIELDS_JUDGED, hasOnlyUnits, isRemark, isUnit } from "./body";

/** Drops the export details above a full row of names, which may have numbers in them as the rows do. */
function withoutDetails(records: CsvRecord[], body: Body): CsvRecord[] {
  let start = 0;
  let rowsAbove = 0;
  for (let at = 1; at < Math.min(records.length - 1, 300) && rowsAbove < 3; at++) {
    const [before, record, after] = records.slice(at - 1, at + 2);
    const fitsBefore = body.fit(before);
    if (body.isData(before) && fitsBefore.words === 0 && before.cells.length === body.width) rowsAbove++;
    const { values, words } = body.fit(record);
    if (values > 0 || words === 0 || body.fullness(record) < 1 || isRemark(record) || rowsAbove >= 3) continue;
    // Without an empty line between, only details that could not be rows of this table give way.
    const isOdd = (earlier: CsvRecord): boolean =>
      body.fit(earlier).words > 0 && earlier.cells.slice(0, FIELDS_JUDGED).some(isValue);
    const followsDetails =
      rowsAbove === 0 &&
      (words > 1 || body.width === 2) &&
      (records.slice(start, at).some(isOdd) || filledWidth(before.cells) > body.width + 1);
    if (
      (opensSection(before, record, after) || (followsDetails && !hasOnlyUnits(record, body))) &&
      body.recurring(record).length === 0
    )
      start = at;
  }
  return records.slice(start);
}

/** Drops a title with commas in it, which would pass for names over units, or with a year in it for data. */
function withoutSentence(records: CsvRecord[], body: Body): CsvRecord[] {
  const [first, second, third] = records;
  if (!third || first.cells.length < 2 || !isProse(first, second) || !isProse(first, third)) return records;
  const { values, words } = body.fit(second);
  const isNames = values === 0 && words > 0 && body.fullness(second) === 1 && body.recurring(second).length === 0;
  return isNames && !second.cells.filter(isFilled).every(isUnit) ? records.slice(1) : records;
}

/** Over a table of labels, drops a first section of details, which show by their width or their numbers. */
function withoutFirstSection(records: CsvRecord[], body: Body): CsvRecord[] {
  const start = records.findIndex((record, at) => at > 0 && isApart(records[at - 1], record));
  const [details, [names, row]] = [records.slice(0, start), records.slice(start)];
  if (start < 0 || !row || isApart(names, row) || body.fullness(names) < 1 || body.recurring(names).length > 0)
    return records;
  const areNarrow = details.every(({ cells }) => filledWidth(cells) < filledWidth(names.cells));
  const areFigures = details[0].cells.some(isValue) && details.every((record) => body.recurring(record).length === 0);
  return areNarrow || areFigures ? records.slice(start) : records;
}

export function withoutPreamble(records: CsvRecord[], body: Body): CsvRecord[] {
  if (body.typed.length === 0) return withoutFirstSection(records, body);
  return withoutDetails(withoutSentence(records, body), body);
}
