// A tree comes in stages: its top, the whole tree, and then its scores.
import { expect, test } from "vitest";
import type { Options } from "../../../src/model/options";
import type { TreeView } from "../../../src/model/views";
import { engine, sampleTable, subjectOf, textSource } from "../../support/engine";

/** The class follows the first two of 20 columns, but in every 13th row. */
function table(rows: number): string {
  const columns = [...Array(20).keys()];
  const lines = Array.from({ length: rows }, (_, row) => {
    const cells = columns.map((column) => (Math.imul(row + 1, 2654435761 + 81_006 * column ** 3) >>> 12) % 50);
    return `${cells},${cells[0] + cells[1] > 40 !== (row % 13 === 0) ? "yes" : "no"}\n`;
  });
  return `${columns.map((column) => `x${column}`)},y\n${lines.join("")}`;
}
const [middling, large] = [table(600), table(20_000)];

async function stagesOf(csv: string, options: Options): Promise<TreeView[]> {
  const views: TreeView[] = [];
  const request = { subject: subjectOf(csv, options), isEarly: true, withTop: true };
  views.push(await engine.call("train", request, { onPartial: (top) => views.push(top) }));
  return views;
}

test.each<Options>([{}, { holdout: 0.3 }, { cutoff: 0.2 }, { ensemble: "forest", trees: 5 }])(
  "an early tree and its scores add up to the tree that is asked for whole, with %j",
  async (options) => {
    const subject = subjectOf(middling, options);
    const [early] = await stagesOf(middling, options);
    const { head, notices } = await engine.call("score", { subject });
    const whole = await engine.call("train", { subject: { ...subject, source: textSource(middling, "twin.csv") } });
    expect(head.evaluation?.rows).toBeGreaterThan(0);
    expect({ ...early.model, ...head }).toEqual(whole.model);
    expect(notices).toEqual(whole.notices);
    expect((await stagesOf(middling, options)).map(({ stage }) => stage)).toEqual([undefined]);
  },
);

test("a node's ranking, rows and condition do not wait for the scores", async () => {
  const subject = subjectOf(middling, { seed: 1 });
  await engine.call("rankColumns", { subject, node: 1 });
  await engine.call("listRows", { subject, filter: { node: 1 }, offset: 0, limit: 1 });
  await engine.call("explainRow", { subject, line: 2 });
  await engine.call("describeNode", { subject, node: 1, form: "sql" });
  await engine.call("trainAhead", { subject });
  const [{ stage, model }] = await stagesOf(middling, { seed: 1 });
  expect([stage, model.evaluation]).toEqual(["unscored", undefined]);
});

test("a tiny table's tree comes with its scores", async () => {
  const [{ stage, model }] = await stagesOf(sampleTable("iris"), { seed: 77 });
  expect([stage, model.evaluation?.rows]).toEqual([undefined, 150]);
});

test("a large table's top comes first, and has the whole tree's first splits", async () => {
  const [top, whole] = await stagesOf(large, {});
  const firstSplits = ({ model: { nodes } }: TreeView) =>
    [0, ...(nodes[0].children ?? [])].map((id) => [nodes[id].rows, nodes[id].split?.column]);
  expect([top.stage, whole.stage]).toEqual(["top", "unscored"]);
  expect(top.model.nodes.length).toBeLessThanOrEqual(15);
  expect(firstSplits(top)).toEqual(firstSplits(whole));
  for (const options of [{}, { maxDepth: 2 }, { ensemble: "adaboost", trees: 1 }] as const) {
    expect((await stagesOf(large, options)).map(({ stage }) => stage)).toEqual(["unscored"]);
  }
});
