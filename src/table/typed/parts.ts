// Decodes a typed file's parts on all threads, straight into the shared columns.
import { batches, type Executor, type Job } from "../../base/executor";
import { sum } from "../../base/numbers";
import type { Reading } from "../../base/reading";
import { sharedArray } from "../../platform/shared-memory";
import { allocate, inOrder, type ReadColumn } from "../csv/parts";
import { selector } from "../csv/survey";
import { checkLabels } from "../limits";
import { type SpellingList, Spellings } from "../values/spellings";
import { addFindings, type Findings, noFindings, type Plan } from "../values/tally";
import { checkValues, countSpellings } from "./cells";
import { decodePart, textSink } from "./decode";
import type { Field, Part, Sink, TypedFile } from "./types";

/** A job decodes about this many cells, where a part's columns can be decoded apart. */
const JOB_CELLS = 2 ** 20;

/** The rows that the table takes from a part, and the first one's place in the table. */
export interface Stretch {
  part: Part;
  picked?: Int32Array;
  firstRow: number;
  rowCount: number;
}

interface StretchInput extends Stretch {
  lines: Int32Array;
  /** `cells` are whole columns. Values go into doubles, and the numbers of spellings into integers. */
  targets: { field: number; own: Field; cells: Float64Array | Int32Array }[];
}

type StretchOutput = (Findings | SpellingList)[];

export const readStretchJob: Job<StretchInput, StretchOutput> = {
  name: "read-stretch",
  async run({ part, picked, firstRow, rowCount, targets, ...input }, executor) {
    const lines = input.lines.subarray(firstRow, firstRow + rowCount);
    const sinks = targets.map(({ field, cells: all }): Sink => {
      const cells = all.subarray(firstRow, firstRow + rowCount);
      return cells instanceof Float64Array ? { field, values: cells } : textSink(field, cells);
    });
    await decodePart(part, { picked, lines, sinks }, executor);
    return sinks.map((sink, at) => {
      if ("values" in sink) return checkValues(sink.values, lines, targets[at].own);
      const { texts, hashes, counts, firstLines } = countSpellings(sink, lines);
      return { texts, hashes, counts, firstLines };
    });
  },
};

export function takeStretches(parts: Part[], sample: Reading["sample"], executor: Executor): Stretch[] {
  const total = sum(parts.map(({ rowCount }) => rowCount));
  const isChosen = sample && sample.rows < total ? selector(sample.rows, total, sample.seed) : undefined;
  let taken = 0;
  return parts.flatMap((part) => {
    const rows: number[] = [];
    for (let row = 0; isChosen && row < part.rowCount; row++) {
      if (row % 2 ** 16 === 0) executor.checkCancelled();
      if (isChosen()) rows.push(row);
    }
    const rowCount = isChosen ? rows.length : part.rowCount;
    taken += rowCount;
    return rowCount > 0
      ? { part, picked: isChosen && Int32Array.from(rows), firstRow: taken - rowCount, rowCount }
      : [];
  });
}

/** A field whose plan is a category is read as spellings, and any other as the file's own values. */
export async function readStretches(
  { fields }: TypedFile,
  stretches: Stretch[],
  plans: Plan[],
  executor: Executor,
): Promise<{ lines: Int32Array; columns: ReadColumn[] }> {
  const { name } = stretches[0].part.source;
  const lines = sharedArray(Int32Array, sum(stretches.map(({ rowCount }) => rowCount)));
  const columns = allocate([...fields.keys()], plans, lines.length).map((column) => ({
    ...column,
    ...noFindings(),
    spellings: column.plan.type === "category" ? new Spellings() : undefined,
  }));
  const everyTarget = columns.map(({ field, cells }) => ({ field, own: fields[field], cells }));
  const inputs = stretches.flatMap((stretch): StretchInput[] => {
    const { format, rowCount } = stretch.part;
    const jobs = format === "parquet" ? Math.ceil((rowCount * fields.length) / JOB_CELLS) : 1;
    return batches(everyTarget, jobs).map((targets) => ({ ...stretch, lines, targets }));
  });
  // A lone job is done sooner than another thread could be told of it.
  const start = async (index: number): Promise<StretchOutput> =>
    inputs.length === 1 ? readStretchJob.run(inputs[0], executor) : executor.run(readStretchJob, inputs[index]);
  let joined = 0;
  for await (const output of inOrder(inputs.length, start, executor, `Reading ${name}`)) {
    const { targets, firstRow, rowCount } = inputs[joined++];
    for (const [at, found] of output.entries()) {
      const column = columns[targets[at].field];
      if ("tally" in found) addFindings(column, found);
      else {
        joinSpellings(column.spellings as Spellings, found, column.cells.subarray(firstRow, firstRow + rowCount));
        checkLabels(name, (column.spellings as Spellings).texts.length);
      }
    }
  }
  return { lines, columns };
}

function joinSpellings(all: Spellings, found: SpellingList, cells: ReadColumn["cells"]): void {
  const { texts, hashes, counts, firstLines } = found;
  const codes = texts.map((text, code) => all.add(text, firstLines[code], counts[code], hashes[code]));
  for (let row = 0; row < cells.length; row++) cells[row] = codes[cells[row]];
}
