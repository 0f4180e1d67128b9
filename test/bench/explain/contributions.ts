// Times the engine's SHAP values in a new process, with its threads' start and compiling: MODEL TABLE WORKER.
import { sourceAt } from "../../../src/cli/flags";
import { localEngine } from "../../../src/engine/local";

async function main([model, table, workerFile]) {
  const engine = localEngine({ workerFile, threads: 2, isOneOff: true });
  const subject = { modelFile: sourceAt(model), given: { source: sourceAt(table) } };
  // The peer's time leaves out reading the model and the table too.
  await engine.call("findTarget", { subject });
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const { contributions } = await engine.call("contributions", { subject });
  const [ms, { user, system }] = [performance.now() - started, process.cpuUsage(cpu)];
  const size = contributions.reduce((total, value) => total + Math.abs(value), 0);
  console.log(JSON.stringify({ ms, cpuMs: (user + system) / 1000, size }));
  await engine.dispose();
}

main(process.argv.slice(2));
