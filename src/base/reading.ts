// The choices that turn a file into a table. Users override them, and models record them.
import * as v from "valibot";

export const columnTypeSchema = v.picklist(["number", "category", "date"]);
export type ColumnType = v.InferOutput<typeof columnTypeSchema>;

const columnChoicesSchema = v.object({
  name: v.string(),
  type: v.optional(columnTypeSchema),
  /** Cells that mean "no value", beside the empty cell. */
  missingMarkers: v.optional(v.array(v.string())),
  decimal: v.optional(v.picklist([".", ","])),
  dateOrder: v.optional(v.picklist(["dmy", "mdy", "ymd"])),
  /** What was found, for holding another file to: the unit of its numbers, and whether they are all 0 or 1. */
  unit: v.optional(v.string()),
  binary: v.optional(v.boolean()),
});
export type ColumnChoices = v.InferOutput<typeof columnChoicesSchema>;

/** Whether true and false are 1 and 0 in a model's column of numbers: if it held only those, or another program read it. */
export function countsBooleans(choices: ColumnChoices | undefined): boolean {
  return !choices || choices.binary === true;
}

export const quoteNames = ["double", "single", "none"] as const;
export type Quote = (typeof quoteNames)[number];

/** Whatever is absent is found from the file. */
export const readingSchema = v.object({
  /** A workbook's sheet, by its name. */
  sheet: v.optional(v.string()),
  delimiter: v.optional(v.string()),
  quote: v.optional(v.picklist(quoteNames)),
  /** The header's line, counted from 1; 0 for a file with no header. */
  headerLine: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  /** How many rows the header takes. With 0, the table's rows start on `headerLine`. */
  headerRows: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  /** The line of the last row. It is recorded only if it was given, since a file may grow. */
  lastLine: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  /** Defaults for every column. */
  missingMarkers: columnChoicesSchema.entries.missingMarkers,
  decimal: columnChoicesSchema.entries.decimal,
  dateOrder: columnChoicesSchema.entries.dateOrder,
  columns: v.optional(v.array(columnChoicesSchema)),
  /** Read only a seeded sample of this many rows. */
  sample: v.optional(v.object({ rows: v.pipe(v.number(), v.integer(), v.minValue(1)), seed: v.number() })),
});
export type Reading = v.InferOutput<typeof readingSchema>;

/** The choices for another sheet, without those that name this one's lines or columns. */
export function onSheet(reading: Reading, sheet: string | undefined): Reading {
  if (sheet === reading.sheet) return reading;
  const { missingMarkers, decimal, dateOrder, sample } = reading;
  const kept = Object.entries({ sheet, missingMarkers, decimal, dateOrder, sample });
  return Object.fromEntries(kept.filter(([, value]) => value !== undefined));
}

/** The sample to offer for a table that is too large: a first one, or half of the one that still was. */
export function nextSampleRows({ sample }: Reading): number {
  return sample ? Math.ceil(sample.rows / 2) : 100_000;
}

/** Bytes to read: a file; or, in shared memory, a copy of a file or an editor's text as UTF-8. */
export type Source = {
  /** Stays the same while the content changes: a URI or a path. */
  id: string;
  /** What messages call it: `iris.csv`. */
  name: string;
  /** An iconv-lite name, which VS Code's encoding ids are. UTF-8 by default. */
  encoding?: string;
} & ({ path: string } | { bytes: Uint8Array /** Changes whenever the bytes do. */; version: string });

/** An editor's text has been decoded already, so it alone has bytes and no encoding. */
export function isEditorText(source: Source): boolean {
  return "bytes" in source && source.encoding === undefined;
}

/** A stretch of text. Lines count from 1, characters in UTF-16 units from 0, and the end is exclusive. */
export interface TextRange {
  line: number;
  character: number;
  endLine: number;
  endCharacter: number;
}
