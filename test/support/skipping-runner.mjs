// Counts a test as skipped if all that stopped it was a missing program. `npm test` uses this, and lists the programs.
import { TestRunner } from "vitest";

function skipIfProgramIsMissing(task) {
  const { errors } = task.result ?? {};
  if (errors?.some(({ name }) => name === "MissingProgram")) task.result = { state: "skip" };
}

export default class SkippingRunner extends TestRunner {
  onAfterRunTask(test) {
    skipIfProgramIsMissing(test);
    return super.onAfterRunTask(test);
  }

  onAfterRunSuite(suite) {
    skipIfProgramIsMissing(suite);
    return super.onAfterRunSuite(suite);
  }
}
