// What the rows of a file look like, so that the records above them can be told from them.
import { readCell } from "../../values/cells";
import { Kind, typeOfKind } from "../../values/kinds";
import { readNumber } from "../../values/numbers";
import { type CsvRecord, filledWidth, isFilled, usualWidth } from "../records";

/** So many fields are evidence enough, however wide the table. */
export const FIELDS_JUDGED = 200;

const UNIT =
  /^(?:[([].*[)\]]|[-–\p{Sc}%°µ].{0,6}|.{1,6}\/.{1,6}|units?|deg(?:rees)? ?[CF]?|[ymd]{2,4}[-/.].*|hh:mm.*)$/iu;

export function isUnit(cell: string): boolean {
  return UNIT.test(cell.trim()) || readNumber(`1 ${cell.trim()}`)?.unit !== undefined;
}

export function hasOnlyUnits({ cells }: CsvRecord, body: Body): boolean {
  return body.typed.every(({ field }) => !isFilled(cells[field] ?? "") || isUnit(cells[field]));
}

/** A comment, a declaration of Weka's, or a label such as `Account:`. */
export function isRemark({ cells }: CsvRecord): boolean {
  return /^\s*(?:#+ +\S|\/\/|@(?:relation|attribute|data)\b)|:\s*$/i.test(cells[0]);
}

/** Judged by the lower half of the records, which is surely data. */
export class Body {
  readonly width: number;
  /** The fields that hold numbers or dates. */
  readonly typed: { field: number; type: string }[] = [];
  private readonly used: number[] = [];

  private readonly records: CsvRecord[];

  constructor(all: CsvRecord[]) {
    // Comments may outnumber the rows in sight.
    const uncommented = all.filter(({ cells }) => !/^#[# ]/.test(cells[0]));
    const records = uncommented.length > 1 ? uncommented : all;
    this.records = records;
    this.width = usualWidth(records.slice(records.length >> 1));
    const regular = records.filter(({ cells }) => this.width === 1 || cells.length === this.width);
    const step = Math.ceil(regular.length / 40);
    const rows = regular.slice(regular.length >> 1).filter((_, at) => at % step === 0);
    for (let field = 0; field < Math.min(this.width, FIELDS_JUDGED); field++) {
      const kinds = rows.map(({ cells }) => readCell(cells[field]).kind);
      const present = kinds.filter((kind) => kind >= Kind.Text).map(typeOfKind);
      if (kinds.some((kind) => kind !== Kind.Empty)) this.used.push(field);
      const type = ["number", "date"].find(
        (type) => present.filter((found) => found === type).length * 2 >= present.length,
      );
      if (type && present.length > 0) this.typed.push({ field, type });
    }
  }

  /** How many of the typed fields hold a value of their type, and how many hold words. */
  fit({ cells }: CsvRecord): { values: number; words: number } {
    const fit = { values: 0, words: 0 };
    for (const { field, type } of this.typed) {
      const { kind } = readCell(cells[field] ?? "");
      if (typeOfKind(kind) === type) fit.values++;
      else if (kind >= Kind.Text) fit.words++;
    }
    return fit;
  }

  /** The share of the used fields that it names. The first may be blank, over row labels. */
  fullness({ cells }: CsvRecord): number {
    const shift = cells.length === this.width - 1 && cells.length > 1 ? 1 : 0;
    const named = this.used.filter((field) => field === 0 || isFilled(cells[field] ?? "")).length;
    return Math.min(1, (named + shift) / Math.max(1, this.used.length));
  }

  below(record: CsvRecord): CsvRecord[] {
    return this.records.filter(({ line }) => line > record.line);
  }

  /** The fields whose text comes again lower down, other than in a copy of the whole record, as a header may. */
  recurring(record: CsvRecord): number[] {
    const texts = record.cells.slice(0, FIELDS_JUDGED).map((cell) => cell.trim());
    const found = new Set<number>();
    for (const { cells } of this.below(record)) {
      const same = [...texts.keys()].filter((field) => texts[field] !== "" && cells[field]?.trim() === texts[field]);
      if (same.length < texts.length) for (const field of same) found.add(field);
    }
    return [...found];
  }

  isData(record: CsvRecord): boolean {
    const { values, words } = this.fit(record);
    return values > words && this.fullness(record) > 0.5 && !isRemark(record);
  }

  /** One cell alone is a title, unless the table has one column. */
  couldBeHeader(record: CsvRecord): boolean {
    return this.width === 1 || filledWidth(record.cells) > 1;
  }
}
