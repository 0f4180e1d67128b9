// The CPU time and the jobs of opening a table and then of filtering it, on one thread: filter.ts TABLE CONDITION…
import { type Executor, inlineExecutor } from "../../src/base/executor";
import { ModelCache } from "../../src/engine/model-cache";

const [path, ...conditions] = process.argv.slice(2);
const models = new ModelCache();

/** Until a tree could start to grow: the rows are chosen, and every column has its order. */
async function prepare(where?: string): Promise<{ ms: number; rows: number; jobs: string[] }> {
  const inline = inlineExecutor();
  const jobs = new Set<string>();
  const executor: Executor = {
    ...inline,
    report: ({ message }) => {
      if (message.startsWith("Reading")) jobs.add("read");
    },
    run: (job, input) => {
      jobs.add(job.name);
      return inline.run(job, input);
    },
  };
  const started = process.cpuUsage();
  const subject = { source: { id: path, name: path, path }, options: { where } };
  const { cachedTable } = await models.trainingSource(subject, executor);
  const { rows } = await cachedTable.summary(executor);
  const { user, system } = process.cpuUsage(started);
  return { ms: (user + system) / 1000, rows, jobs: [...jobs] };
}

prepare().then(async (opening) => {
  const filters = [];
  for (const condition of conditions) filters.push(await prepare(condition));
  console.log(JSON.stringify({ opening, filters }));
});
