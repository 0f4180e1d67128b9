// The learners' work that may run on another thread.
import { adaBoostTask } from "./adaboost";
import { bagTask } from "./bagging";
import { boostingTask } from "./boosting";
import { pessimisticTask } from "./fit-tree";
import { branchTask, growTask } from "./grow";
import { partitionTask } from "./partition";
import { searchTask } from "./search";
import { sortTask } from "./sort";
import { surrogateTask } from "./surrogates";
import { fillTask } from "./workspace";

export const learningTasks = [
  sortTask,
  fillTask,
  searchTask,
  surrogateTask,
  partitionTask,
  branchTask,
  growTask,
  pessimisticTask,
  bagTask,
  adaBoostTask,
  boostingTask,
];
