// The kinds of cell. A column's type, decimal mark and date order follow from how many it has of each.

export const Kind = {
  Empty: 0,
  Marker: 1,
  Text: 2,
  /** `12`, `1e5`: it says nothing of the decimal mark. */
  Whole: 3,
  /** `007`. */
  Code: 4,
  /** `1.5`, `1,234,567`: the decimal mark is a point. */
  Point: 5,
  /** `1,5`, `1.234.567`. */
  Comma: 6,
  /** `1.234`: a fraction, or over a thousand. */
  PointOrThousands: 7,
  /** `1,234`. */
  CommaOrThousands: 8,
  /** `2024-01-31`, `31 Jan 2024`: it says nothing of the order of day and month. */
  Date: 9,
  /** `10:30`. */
  Time: 10,
  /** `31/01/2024`. */
  DayFirst: 11,
  /** `01/31/2024`. */
  MonthFirst: 12,
  /** `01/02/2024`. */
  DayOrMonthFirst: 13,
  /** `99/01/31`. */
  YearFirst: 14,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];
export const KIND_COUNT = Object.keys(Kind).length;

export interface Cell {
  kind: Kind;
  /** With a decimal point, or the month first, where the cell could be read two ways. NaN if it is no value. */
  value: number;
  /** The other reading: with a decimal comma, or the day first. */
  otherValue?: number;
  /** `$`, `%`, `kg`. */
  unit?: string;
}

export function typeOfKind(kind: number): "number" | "date" | undefined {
  if (kind >= Kind.Date) return "date";
  return kind >= Kind.Whole ? "number" : undefined;
}
