// The kinds of cell. A column's type, decimal mark and date order follow from how many it has of each.

/** An enum, since the bundler turns its members into literals. */
export enum Kind {
  Empty,
  Marker,
  /** `inf`: no value to split on, but no sign that the column is text. */
  Infinite,
  Text,
  /** `12`, `1e5`: it says nothing of the decimal mark. */
  Whole,
  /** `007`. */
  Code,
  /** Too many digits for a double to hold. */
  Rounded,
  /** `1.5`, `1,234,567`: the decimal mark is a point. */
  Point,
  /** `1,5`, `1.234.567`. */
  Comma,
  /** `1.234`: a fraction, or over a thousand. */
  PointOrThousands,
  /** `1,234`. */
  CommaOrThousands,
  /** `2024-01-31`, `31 Jan 2024`: it says nothing of the order of day and month. */
  Date,
  /** A number among dates: `20240131`, or a spreadsheet's `45322`. */
  Serial,
  /** `10:30`. */
  Time,
  /** `31/01/2024`. */
  DayFirst,
  /** `01/31/2024`. */
  MonthFirst,
  /** `01/02/2024`. */
  DayOrMonthFirst,
  /** `99/01/31`. */
  YearFirst,
}
export const KIND_COUNT = Kind.YearFirst + 1;

/** What a value has beside its digits: `<0.5`, `1.2M`, or the flag or footnote mark of `84.3 p`. */
export type Notation = "bound" | "scale" | "flag";

export interface Cell {
  kind: Kind;
  /** With a decimal point, or the month first, where the cell could be read two ways. NaN if it is no value. */
  value: number;
  /** The other reading: with a decimal comma, or the day first. */
  otherValue?: number;
  /** `$`, `%`, `kg`. */
  unit?: string;
  notation?: Notation;
}

export function typeOfKind(kind: number): "number" | "date" | undefined {
  if (kind >= Kind.Date) return "date";
  return kind >= Kind.Whole ? "number" : undefined;
}
