// The learners' work that may run on another thread.
import { adaBoostJob } from "./ensemble/adaboost";
import { bagJob } from "./ensemble/bagging";
import { boostingJob } from "./ensemble/gradient-boosting";
import { votingJob } from "./ensemble/unseen";
import { binJob } from "./histogram/binning";
import { histogramBoostingJob, stoppingJob } from "./histogram/boosting";
import { followJob, leadJob } from "./histogram/rounds";
import { narrowJob } from "./presort/narrow";
import { sortJob } from "./presort/presort";
import { searchJob } from "./split/splitter";
import { surrogateJob } from "./split/surrogates";
import { branchJob, growJob } from "./tree/builder";
import { pessimisticJob } from "./tree/fit-tree";
import { partitionJob } from "./workspace/partition";
import { fillJob } from "./workspace/workspace";

export const learningJobs = [
  sortJob,
  narrowJob,
  fillJob,
  searchJob,
  surrogateJob,
  partitionJob,
  branchJob,
  growJob,
  pessimisticJob,
  bagJob,
  votingJob,
  adaBoostJob,
  boostingJob,
  histogramBoostingJob,
  stoppingJob,
  binJob,
  leadJob,
  followJob,
];
