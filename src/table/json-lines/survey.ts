// A first pass over a JSON Lines file, on all threads. Any line may bring a new key, or a value of another type, so
// only the whole file tells what its columns are.
import { InputError } from "../../base/errors";
import type { Executor, Job } from "../../base/executor";
import type { Source } from "../../base/reading";
import { inOrder } from "../csv/parts";
import { checkColumnCount, checkFileSize, checkTableSize, limits, memoryAtHand } from "../limits";
import { type Bytes, withBytes, withLineFeeds } from "../source";
import { signatureAt } from "../typed/binary";
import { nestedNotice } from "../typed/own-types";
import type { Field, TypedFile } from "../typed/types";
import type { JsonLinesPart } from "./decode";
import { AS_WRITTEN, membersOf, parseLine } from "./lines";

const PART_BYTES = 2 ** 20;
/** Rows with few of the file's many keys would make a batch far larger than its text. */
const BATCH_CELLS = 2 ** 20;
/** How much of a file must be seen before its size is projected from that. */
const PROJECT_AFTER = 8 * 2 ** 20;

/** How many values of each type a key has. Long integers count among the numbers too. */
type Counts = Record<"numbers" | "long" | "labels" | "nested", number>;

/** The keys in the order of their columns. */
class Keys {
  order: string[] = [];
  readonly counts = new Map<string, Counts>();

  /** Spark leaves a null's key out, so a key that is met late goes after the one that it follows in `written`. */
  add(written: string[], { name }: Source): void {
    const following = new Map<string | undefined, string[]>();
    let known: string | undefined;
    for (const key of new Set(written)) {
      if (this.counts.has(key)) known = key;
      else {
        this.counts.set(key, { numbers: 0, long: 0, labels: 0, nested: 0 });
        if (!following.has(known)) following.set(known, []);
        following.get(known)?.push(key);
      }
    }
    checkColumnCount(name, this.counts.size);
    if (known === undefined) for (const key of following.get(undefined) ?? []) this.order.push(key);
    else if (following.size > 0)
      this.order = (following.get(undefined) ?? []).concat(
        this.order.flatMap((key) => [key, ...(following.get(key) ?? [])]),
      );
  }
}

type Place = Pick<JsonLinesPart, "source" | "start" | "end" | "line">;

interface Surveyed extends Pick<Keys, "order" | "counts"> {
  rowCount: number;
  lineCount: number;
}

function surveyLines({ source, start, end, line }: Place, executor: Executor): Promise<Surveyed> {
  return withBytes(source, (bytes) => {
    const raw = bytes.read(start, end);
    const whole = withLineFeeds(bytes.decode(raw, start));
    bytes.checkDecoded(raw, whole, line);
    const texts = whole.split("\n");
    const keys = new Keys();
    let rowCount = 0;
    for (const [at, text] of texts.entries()) {
      if (text.trim() === "") continue;
      if (rowCount++ % 1024 === 0) executor.checkCancelled();
      const cells = parseLine(text, line + at, source);
      for (const key in cells) {
        if (!keys.counts.has(key))
          keys.add(
            membersOf(text).map((member) => member.key),
            source,
          );
        const [counts, value] = [keys.counts.get(key) as Counts, cells[key]];
        if (typeof value === "number") counts.numbers++;
        else if (typeof value === "object") counts.nested += +(value !== null);
        else if (typeof value === "string" && value.startsWith(AS_WRITTEN)) {
          counts.numbers++;
          counts.long++;
        } else counts.labels++;
      }
    }
    return { order: keys.order, counts: keys.counts, rowCount, lineCount: texts.length - 1 };
  });
}

/** Gives nothing for a part with a fault, whose line is known only once the parts before it are counted. */
export const surveyLinesJob: Job<Place, Surveyed | undefined> = {
  name: "survey-lines",
  run: (place, executor) =>
    surveyLines(place, executor).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error))),
};

/** Where the parts end, each after a whole line. The list stops before a line that is too long. */
function findEnds(bytes: Bytes): number[] {
  const ends: number[] = [];
  for (let start = 0, length = 2 ** 12; start < bytes.size && length <= limits.rowBytes; ) {
    const from = Math.min(bytes.size, start + PART_BYTES);
    const end = from + bytes.readLines(from, length).length;
    if (end === from && end < bytes.size) length *= 2;
    else {
      ends.push(end);
      [start, length] = [end, 2 ** 12];
    }
  }
  return ends;
}

function fieldOf(title: string, { numbers, long, labels, nested }: Counts): Field {
  if (nested > 0 || (numbers > 0 && labels > 0)) return { title };
  return { title, type: labels > 0 ? "category" : "number", isInteger: long > 0 };
}

export async function openJsonLines(source: Source, mostHeld: number, executor: Executor): Promise<TypedFile> {
  const { name } = source;
  const [size, ends] = await withBytes(source, (bytes): [number, number[]] => {
    if (mostHeld === Infinity) checkFileSize(name, bytes.size);
    if (signatureAt(bytes, 0, 2) === "\x1f\x8b") throw new InputError(`${name} is compressed. Unpack it first.`);
    return [bytes.size, findEnds(bytes)];
  });
  const places = ends.map((end, at) => ({ source, start: ends[at - 1] ?? 0, end, line: 1 }));
  const start = async (index: number): Promise<Surveyed | undefined> =>
    places.length === 1 ? undefined : executor.run(surveyLinesJob, places[index]);
  const memory = memoryAtHand();
  const keys = new Keys();
  const counted: (Place & { rowCount: number })[] = [];
  let [line, rows] = [1, 0];
  for await (const output of inOrder(places.length, start, executor, `Finding the columns of ${name}`)) {
    const place = { ...places[counted.length], line };
    const { order, counts, rowCount, lineCount } = output ?? (await surveyLines(place, executor));
    keys.add(order, source);
    for (const [key, own] of counts) {
      const all = keys.counts.get(key) as Counts;
      for (const type of ["numbers", "long", "labels", "nested"] as const) all[type] += own[type];
    }
    counted.push({ ...place, rowCount });
    line += lineCount;
    rows += rowCount;
    // Halved, as later rows may be longer than these.
    const projected = place.end > PROJECT_AFTER ? Math.max(rows, (rows * size) / place.end / 2) : rows;
    checkTableSize(name, Math.min(projected, mostHeld), keys.order.length, memory);
  }
  if ((ends.at(-1) ?? 0) < size) {
    const lineStart = ends.at(-1) ?? 0;
    const before = await withBytes(source, (bytes) => bytes.text(lineStart, lineStart + PART_BYTES));
    line += before.split("\n").length - 1;
    const message = `Line ${line} of ${name} is longer than the limit of 32 MB. Write each row as one object on a line of its own.`;
    throw new InputError(message, { line });
  }

  const countsOf = (key: string): Counts => keys.counts.get(key) as Counts;
  const isNested = (key: string): boolean => countsOf(key).nested > countsOf(key).numbers + countsOf(key).labels;
  const flat = keys.order.filter((key) => !isNested(key));
  const batchRows = Math.ceil(BATCH_CELLS / Math.max(1, flat.length));
  return {
    fields: flat.map((key) => fieldOf(key, countsOf(key))),
    parts: counted
      .filter(({ rowCount }) => rowCount > 0)
      .map((place): JsonLinesPart => ({ ...place, format: "json-lines", batchRows, keys: flat })),
    notices: nestedNotice(keys.order.filter(isNested)),
  };
}
