// Arrays that a thread uses again and again, so that no node allocates in proportion to its rows.

const everyScratch: { release(): void }[] = [];

export class Scratch<Values extends { length: number }> {
  private values?: Values;

  constructor(private readonly allocate: (length: number) => Values) {
    everyScratch.push(this);
  }

  /** An array of at least this length, with any content. It is the caller's until its next `await`. */
  borrow(length: number): Values {
    if (!this.values || this.values.length < length) this.values = this.allocate(length);
    return this.values;
  }

  /** As `borrow`, but the array is the caller's until it is given back. */
  take(length: number): Values {
    const values = this.borrow(length);
    this.release();
    return values;
  }

  giveBack(values: Values): void {
    if (values.length > (this.values?.length ?? -1)) this.values = values;
  }

  release(): void {
    this.values = undefined;
  }
}

export function integerScratch(): Scratch<Int32Array> {
  return new Scratch<Int32Array>((length) => new Int32Array(length));
}

export function floatScratch(): Scratch<Float64Array> {
  return new Scratch<Float64Array>((length) => new Float64Array(length));
}

/** Two arrays for steps that never overlap: sorting, filtering, rearranging and partitioning an order. */
export const spare = [integerScratch(), integerScratch()];

export function releaseScratch(): void {
  for (const scratch of everyScratch) scratch.release();
}
