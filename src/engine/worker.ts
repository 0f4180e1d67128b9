// The entry point of the pool's threads. It is a bundle of its own, so that they start quickly.
import { type MessagePort, parentPort } from "node:worker_threads";
import { pollTask } from "../analysis/polling";
import { soloCrew, type Task } from "../base/crew";
import { toFailure } from "../base/problems";
import { learningTasks } from "../learn/tasks";
import { tableTasks } from "../table/tasks";
import { checkFlag, type TaskMessage, type TaskReply } from "./pool";

function runTasks(port: MessagePort): void {
  const tasks = new Map(
    [...tableTasks, ...learningTasks, pollTask].map((task) => [task.name, task as Task<unknown, unknown>]),
  );
  const send = (reply: TaskReply): void => port.postMessage(reply);
  port.on("message", async ({ name, input, cancelled }: TaskMessage) => {
    try {
      checkFlag(cancelled);
      const crew = soloCrew({ checkCancelled: () => checkFlag(cancelled), report: () => {} });
      send({ output: await (tasks.get(name) as Task<unknown, unknown>).run(input, crew) });
    } catch (error) {
      send({ failure: toFailure(error) });
    }
  });
}

if (parentPort) runTasks(parentPort);
