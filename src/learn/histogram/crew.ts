// Threads that take many short steps together. A split lasts less time than a message takes to cross, so they meet in
// shared memory. A lane goes to whichever thread claims it, so nobody waits for a thread that has not yet started.

import { Cancelled } from "../../base/errors";
import { sharedArray } from "../../platform/shared-memory";

// The words of a crew's signals, each on a line of cache of its own. One for each lane follows.
const SPACING = 16;
const STEP = 0;
const LANES_DONE = 16;
const FIRST_LANE = 32;

const DISMISSED = -1;
const TAKEN = 0;
const OPEN = 1;
/** Waking a thread takes longer than most waits, so it first looks this often: about a fifth of a millisecond. */
const LOOKS = 30_000;
const SLEEP_MS = 100;

export function newSignals(lanes: number): Int32Array {
  return sharedArray(Int32Array, FIRST_LANE + lanes * SPACING);
}

/** Sends the followers home. If a step is under way, the leader gives it up. */
export function dismiss(signals: Int32Array): void {
  Atomics.store(signals, STEP, DISMISSED);
  Atomics.notify(signals, STEP);
}

/** Returns a word once it differs from `seen`, or after a short sleep. */
function watch(signals: Int32Array, word: number, seen: number): number {
  for (let look = 0; look < LOOKS; look++) if (Atomics.load(signals, word) !== seen) return Atomics.load(signals, word);
  Atomics.wait(signals, word, seen, SLEEP_MS);
  return Atomics.load(signals, word);
}

export class Crew {
  private readonly lanes: number;
  private step = 0;

  /** `work` does one lane's part of the step that the leader has described in shared memory. */
  constructor(
    private readonly signals: Int32Array,
    private readonly work: (lane: number, lanes: number) => void,
  ) {
    this.lanes = (signals.length - FIRST_LANE) / SPACING;
  }

  /** The leader's call: takes a step on so many lanes, which is one or all, and returns when each is done. */
  lead(lanes: number): void {
    const { signals } = this;
    if (lanes === 1) {
      this.work(0, 1);
      return;
    }
    Atomics.store(signals, LANES_DONE, 0);
    for (let lane = 0; lane < lanes; lane++) Atomics.store(signals, FIRST_LANE + lane * SPACING, OPEN);
    Atomics.compareExchange(signals, STEP, this.step, ++this.step);
    Atomics.notify(signals, STEP);
    this.claimFrom(0);
    for (let done = Atomics.load(signals, LANES_DONE); done < lanes; done = watch(signals, LANES_DONE, done)) {
      if (Atomics.load(signals, STEP) === DISMISSED) throw new Cancelled();
    }
  }

  /** A follower's call: joins in every step until dismissed. It tries its own lane first, whose rows it has cached. */
  follow(lane: number): void {
    for (let step = watch(this.signals, STEP, 0); step !== DISMISSED; step = watch(this.signals, STEP, step)) {
      this.claimFrom(lane);
    }
  }

  private claimFrom(first: number): void {
    const { signals, lanes } = this;
    for (let tried = 0; tried < lanes; tried++) {
      const lane = (first + tried) % lanes;
      if (Atomics.compareExchange(signals, FIRST_LANE + lane * SPACING, OPEN, TAKEN) !== OPEN) continue;
      this.work(lane, lanes);
      if (Atomics.add(signals, LANES_DONE, 1) === lanes - 1) Atomics.notify(signals, LANES_DONE);
    }
  }
}
