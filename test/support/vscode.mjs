// What a UI test file imports: a VS Code window that lasts as long as the file.
import { afterAll, beforeAll, beforeEach, inject } from "vitest";
import { Workbench } from "./workbench.mjs";

/** Call at the top of a file, with the options of `Workbench.open`. A failed test leaves a screenshot. */
export function useVsCode(options, server = () => inject("server")) {
  const workbench = new Workbench();
  beforeAll(async () => {
    await workbench.open(await server(), options);
  });
  beforeEach(({ task, onTestFailed }) => {
    onTestFailed(() => workbench.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 60)}`));
  });
  afterAll(() => workbench.close());
  return workbench;
}
