// The table's columns made ready to compare, whatever their types and the session's time zone.
import { ZERO_REACH } from "../../model/model";
import type { ExportedColumn, ExportedColumns } from "../inputs";
import { asSql, type Sql } from "./expression";
import { isBooleanName, type SqlQuery } from "./query";

/** Any start of an ISO date is completed by the rest of this. */
export const EARLIEST_MOMENT = "0001-01-01 00:00:00.000";
export const TIME_START = "yyyy-mm-dd ".length;

export interface SqlInput {
  /** The column, or a working column if it needs tidying. */
  value: Sql;
  /**
   * Dates that are stored as text, spelled so that they sort. It is NULL where the column has one of PostgreSQL's
   * types for dates: their text depends on the session, so `value` itself is compared.
   */
  isoText?: Sql;
}

/** Whether a single-precision column would hold another number in this one's place. */
export function movesInSingle({ isFloat32, isComputed, isDerived }: ExportedColumn, number: number): boolean {
  const single = Math.fround(number);
  return !isFloat32 && !isComputed && !isDerived && single !== number && single !== 0 && Number.isFinite(single);
}

export function prepareInputs(
  inputs: ExportedColumns,
  query: SqlQuery,
  terms: { derived(column: string): Sql },
): Map<string, SqlInput> {
  const cellOf = ({ column, isDerived }: ExportedColumn): Sql =>
    isDerived ? terms.derived(column) : asSql(query.column(column));
  return new Map(Array.from(inputs, ([column, input]) => [column, prepare(input, cellOf(input), query)]));
}

/** A column's value, or NULL where it is one that stands for "missing". */
export function withoutMarkers(input: ExportedColumn, column: string, { dialect }: SqlQuery): string {
  const { text, textType, exactText, asStored } = dialect;
  const { kind, markers } = input;
  let value = kind === "text" && exactText ? exactText(column) : column;
  if (kind === "number") {
    for (const marker of markers.map(Number).filter(Number.isFinite)) {
      value = `NULLIF(${value}, ${movesInSingle(input, marker) ? asStored(marker, column) : marker})`;
    }
  } else if (markers.length > 0) {
    const spelled = kind === "text" && exactText ? value : `CAST(${column} AS ${textType})`;
    value = `CASE WHEN ${spelled} NOT IN (${markers.map(text).join(", ")}) THEN ${value} END`;
  }
  return value;
}

function prepare(input: ExportedColumn, cell: Sql, query: SqlQuery): SqlInput {
  const { textType, timestamps } = query.dialect;
  const { kind, isTimeOfDay, hasLevels } = input;
  const column = cell.lines[0].text;
  const asText = (value: string): string => `CAST(${value} AS ${textType})`;
  const working = (value: string, stem: string = "input"): Sql =>
    value === column && !isBooleanName(input.column)
      ? cell
      : query.define(`${stem} ${input.column}`, { ...asSql(value), after: cell.after }, false);

  let value = withoutMarkers(input, column, query);
  if (input.zeroIsMissing) value = `CASE WHEN ABS(${value}) > ${ZERO_REACH} THEN ${value} END`;
  if (kind === "flag") {
    // SQLite and MySQL store a boolean as a number.
    value = `CASE ${asText(value)} WHEN '1' THEN 'true' WHEN '0' THEN 'false' ELSE LOWER(${asText(value)}) END`;
  }
  if (kind !== "date") return { value: working(value) };

  query.readsDates = true;
  if (timestamps) return { value: working(timestamps.of(isTimeOfDay ? `CONCAT('1970-01-01 ', ${value})` : value)) };
  // Thresholds are spelled to the millisecond, so a shorter spelling of the same moment never sorts after them.
  const full = EARLIEST_MOMENT.slice(isTimeOfDay ? TIME_START : 0);
  let sortable = `SUBSTR(RTRIM(REPLACE(${asText(value)}, 'T', ' '), 'Z'), 1, ${full.length})`;
  if (hasLevels) sortable = `${sortable} || SUBSTR('${full}', LENGTH(${sortable}) + 1)`;
  if (isTimeOfDay) return { value: working(sortable) };
  // The literal takes the column's type, and keeps its spelling only if that is text.
  const isText = `${asText(`COALESCE('2000-01-01T00:00', ${column})`)} = '2000-01-01T00:00'`;
  return { isoText: working(`CASE WHEN ${isText} THEN ${sortable} END`), value: working(value, "moment") };
}
