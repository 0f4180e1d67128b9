// Matches a new file's labels to a model's levels or classes, and remembers those that match none.

import { lineOf } from "../table/rows";
import type { CategoryColumn, RowBatch, Table } from "../table/types";
import { isUsualMarker } from "../table/values/cells";
import { isBoolean, plainSpelling } from "../table/values/labels";
import { readNumber } from "../table/values/numbers";
import { addOccurrence, noOccurrences, type Occurrences } from "../table/values/occurrences";

/** The code of a level that the model does not know. No question lists it. */
export const UNSEEN_LEVEL = 2 ** 30;

export class LabelMatcher {
  private unseen = noOccurrences();
  private readonly codes: Map<string, number>;
  private readonly looseCodes: Map<string | number, number>;

  constructor(
    levels: readonly string[],

    private readonly byValue: boolean,
  ) {
    this.codes = new Map(levels.map((level, code) => [plainSpelling(level), code]));
    this.looseCodes = new Map([...this.codes].map(([label, code]) => [this.loosely(label), code]));
  }

  /** A column's codes in terms of the model's labels; -1 for a missing value. */
  codesOf({ codes, levels }: CategoryColumn, table: Table | RowBatch): Int32Array {
    const labels = levels.map(plainSpelling);
    const matched = labels.map(
      (label) =>
        this.codes.get(label) ?? this.looseCodes.get(this.loosely(label)) ?? (this.isGap(label) ? -1 : UNSEEN_LEVEL),
    );
    const own = new Int32Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      own[row] = codes[row] < 0 ? -1 : matched[codes[row]];
      if (own[row] === UNSEEN_LEVEL) addOccurrence(this.unseen, lineOf(table, row), labels[codes[row]]);
    }
    return own;
  }

  /** The labels that matched none since this was last asked. */
  takeUnseen(): Occurrences {
    const { unseen } = this;
    this.unseen = noOccurrences();
    return unseen;
  }

  /** pandas reads `None` as missing, so another program's model that has no such level learned it as a gap. */
  private isGap(label: string): boolean {
    return isUsualMarker(label) || (this.byValue && label === "None");
  }

  /** Programs write one flag as `True` or `1`, and one code as `2` or `2.0`. `1.1` and `1.10` may be two codes. */
  private loosely(label: string): string | number {
    if (isBoolean(label)) return +/t/i.test(label);
    if (this.byValue) return readNumber(label)?.value ?? label;
    const [, whole] = /^(0|-?[1-9]\d{0,14})(?:[.,]0{1,2})?$/.exec(label) ?? [];
    return whole ? Number(whole) : label;
  }
}
