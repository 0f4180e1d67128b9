// The entry point of the pool's threads. It is a bundle of its own, so that they start quickly.

import { platform } from "#platform";
import { ensembleOutputsJob, treeOutputsJob } from "../../analysis/ensemble-outputs";
import { toFailure } from "../../base/errors";
import { inlineExecutor, type Job } from "../../base/executor";
import { contributionsJob } from "../../explain/contributions";
import { learningJobs } from "../../learn";
import type { Port } from "../../platform/platform";
import { predictBatchJob } from "../../predict/batch";
import { tableJobs } from "../../table/jobs";
import { checkFlag, type JobMessage, type JobReply } from "./pool";

function runJobs(port: Port<JobReply, JobMessage>): void {
  const jobs = new Map(
    [...tableJobs, ...learningJobs, predictBatchJob, treeOutputsJob, ensembleOutputsJob, contributionsJob].map(
      (job) => [job.name, job as Job<unknown, unknown>],
    ),
  );

  port.listen(async ({ name, input, cancelled }) => {
    try {
      checkFlag(cancelled);
      const executor = inlineExecutor({ checkCancelled: () => checkFlag(cancelled), report: () => {} });
      port.post({ output: await (jobs.get(name) as Job<unknown, unknown>).run(input, executor) });
    } catch (error) {
      port.post({ failure: toFailure(error) });
    }
  });
}

runJobs(platform.parentPort());
