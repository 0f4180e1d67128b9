// The readers' parallel work, for any format.
import type { Executor, Job } from "../base/executor";
import { type CsvBatchInput, readCsvBatch } from "./csv/batch";
import { readPartJob } from "./csv/jobs";
import { surveyLinesJob } from "./json-lines/survey";
import type { BatchFindings, ReadBatch } from "./streamed";
import { readTypedBatch, type TypedBatchInput } from "./typed/batch";
import { readStretchJob } from "./typed/parts";

export type BatchInput = CsvBatchInput | TypedBatchInput;

/** With a `delimiter`, the rows are also written as CSV. */
export function readBatch(input: BatchInput, executor: Executor, delimiter?: string): Promise<ReadBatch> {
  return "part" in input ? readTypedBatch(input, executor, delimiter) : readCsvBatch(input, executor, delimiter);
}

export const tallyBatchJob: Job<BatchInput, { found: BatchFindings }> = {
  name: "tally-batch",
  run: async (input, executor) => ({ found: (await readBatch(input, executor)).found }),
};

export const tableJobs = [readPartJob, readStretchJob, surveyLinesJob, tallyBatchJob];
