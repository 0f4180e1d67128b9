// Asks a committee's trees about many rows on all threads, which also leaves the caller's free for other queries.
import { allEnded, batches, type Crew, type Task } from "../base/crew";
import { answerPoll, type Poll, type Tally } from "../model/predict";

/** With fewer steps down a tree than this, sending it to a thread takes as long as walking it. */
const STEPS_WORTH_SENDING = 100_000;

export const pollTask: Task<Poll, Float64Array> = {
  name: "poll",
  run: (poll, crew) => answerPoll(poll, crew.checkCancelled),
};

/** Polls each of `trees`. Answers are counted in the trees' order, so sums are the same for any crew. */
export async function addTrees(
  tally: Tally,
  crew: Crew,
  trees: number[],
  only?: (tree: number) => Int32Array,
): Promise<void> {
  for (const group of batches(trees, trees.length / (2 * crew.size))) {
    const positions = group.map((tree) => only?.(tree));
    const jobs = group.map(async (tree, at) => {
      const poll = tally.poll(tree, positions[at]);
      const isLong = poll.rows.length * Math.log2(poll.tree.size) >= STEPS_WORTH_SENDING;
      // A view of the rows would be sent with all that it views.
      return isLong ? crew.run(pollTask, { ...poll, rows: poll.rows.slice() }) : pollTask.run(poll, crew);
    });
    for (const [at, outputs] of (await allEnded(jobs)).entries()) tally.count(group[at], outputs, positions[at]);
  }
}
