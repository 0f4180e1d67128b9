// Matches a new file's labels to a model's levels or classes, and remembers those that match none.
import { UNSEEN_LEVEL } from "../model/inputs";
import { isUsualMarker } from "../table/cells";
import { addOccurrence, noOccurrences } from "../table/fill";
import { isBoolean, plainSpelling } from "../table/labels";
import { readNumber } from "../table/numbers";

export class LabelMatcher {
  readonly unseen = noOccurrences();
  private readonly codes: Map<string, number>;
  private readonly looseCodes: Map<string | number, number>;

  /** With `byValue`, for labels that another program wrote, `1.0` matches `1`. */
  constructor(
    levels: readonly string[],
    private readonly markers: readonly string[],
    private readonly byValue: boolean,
  ) {
    this.codes = new Map(levels.map((level, code) => [plainSpelling(level), code]));
    this.looseCodes = new Map([...this.codes].map(([label, code]) => [this.loosely(label), code]));
  }

  /** -1 for a missing value. */
  codeOf(cell: string, line: number): number {
    const label = plainSpelling(cell);
    if (label === "" || this.markers.includes(label)) return -1;
    const code = this.codes.get(label) ?? this.looseCodes.get(this.loosely(label));
    if (code !== undefined) return code;
    if (isUsualMarker(label)) return -1;
    addOccurrence(this.unseen, line, label);
    return UNSEEN_LEVEL;
  }

  private loosely(label: string): string | number {
    if (isBoolean(label)) return label.toLowerCase();
    return (this.byValue ? readNumber(label)?.value : undefined) ?? label;
  }
}
