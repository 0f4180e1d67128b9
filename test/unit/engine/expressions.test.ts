// Filters and derived columns, from the options to the saved file and its predictions.
import Papa from "papaparse";
import { expect, test } from "vitest";
import { toFailure } from "../../../src/base/errors";
import { inlineExecutor } from "../../../src/base/executor";
import { ModelCache } from "../../../src/engine/model-cache";
import { completionsAt } from "../../../src/expression/completion";
import { engine, predict, sampleTable, subjectOf, textSource, train } from "../../support/engine";

const penguins = sampleTable("penguins");
const { data: records } = Papa.parse(penguins, { header: true, skipEmptyLines: true });
const isGap = (cell) => cell === "" || cell === "NA";
const ratioOf = (row) => (isGap(row.bill_depth_mm) ? "" : row.bill_length_mm / row.bill_depth_mm);
const RATIO = "ratio = bill_length_mm / bill_depth_mm";

test.each([{}, { algorithm: "c45" }, { ensemble: "forest", trees: 3 }])(
  "the model is that of a file with the same rows and columns: %j",
  async (options) => {
    const kept = records.filter(({ island }) => island !== "Biscoe").map((row) => ({ ...row, ratio: ratioOf(row) }));
    const asked = { ...options, target: "species" };
    const ours = await train(penguins, { ...asked, derive: [RATIO], where: "island <> 'Biscoe'" });
    const plain = await train(Papa.unparse(kept), asked);
    for (const field of ["nodes", "ensemble", "evaluation", "classes"]) expect(ours[field]).toEqual(plain[field]);
    const withRatios = Papa.unparse(records.map((row) => ({ ...row, ratio: ratioOf(row) })));
    expect(await predict(ours, penguins)).toEqual(await predict(plain, withRatios));
    expect([ours.version, plain.version]).toEqual([2, 1]);
  },
);

test("a filter or a derived target alone leaves the file one that an older release predicts rightly from", async () => {
  const model = await train(penguins, {
    derive: ["heavy = body_mass_g > 4000"],
    target: "heavy",
    where: "sex = 'male'",
    prune: "cv",
  });
  expect([model.version, model.classes]).toEqual([1, ["false", "true"]]);
  expect(model.columns.map(({ name }) => name)).not.toContain("body_mass_g");
  const subject = { modelFile: textSource(JSON.stringify(model), "m.tree.json"), source: textSource(penguins) };
  const { scores, notices } = await engine.call("predict", { subject, input: { source: subject.source } });
  expect(scores.rows).toBe(342);
  expect(notices.map(({ kind }) => kind)).toContain("trained-on-filter");
  expect((await engine.call("train", { subject })).table.filter).toEqual({ condition: "sex = 'male'", totalRows: 344 });
});

test.each([
  [{ include: ["bill_depth_mm"] }, "info"],
  [{ features: ["bill_depth_mm", "sex"] }, "info"],
  [{ include: ["bill_depth_mm", "bill_length_mm"] }, "warning"],
  [{ include: ["bill_depth_mm", "twice"] }, "warning"],
])("using the target's sources is a warning only if they give its whole formula: %j", async (options, level) => {
  const derive = [RATIO, "twice = 2 * bill_length_mm"];
  const notices = await engine.call("prepare", subjectOf(penguins, { ...options, derive, target: "ratio" }));
  expect(notices.find(({ kind }) => kind === "target-sources-used").level).toBe(level);
});

test("a filter does not change which columns are identifiers", async () => {
  const rows = Array.from({ length: 3000 }, (_, at) => `${at < 200 ? at >> 1 : at},${at},${(at * at) % 7}.5`);
  const csv = `house_id,size,price\n${rows.join("\n")}`;
  const { columns } = await train(csv, { where: "size < 200", include: ["size"] });
  expect(columns.map(({ name }) => name)).toEqual(["size"]);
});

test("another filter neither reads the file nor sorts a column", async () => {
  const models = new ModelCache();
  // A short table's columns are sorted in place, and not by jobs.
  const long = penguins + penguins.slice(penguins.indexOf("\n") + 1).repeat(200);
  const jobsFor = async (options) => {
    const [inline, jobs] = [inlineExecutor(), new Set()];
    const run = (job, input) => jobs.add(job.name) && inline.run(job, input);
    const executor = { ...inline, run, report: ({ message }) => jobs.add(message) };
    await models.trainingSource(subjectOf(long, options), executor);
    return [...jobs];
  };
  expect(await jobsFor({ where: "body_mass_g > 4000" })).toEqual(expect.arrayContaining(["Reading table.csv", "sort"]));
  const later = await jobsFor({ where: "body_mass_g < 5000" });
  expect(later.filter((job) => /^(?:read|sort$|narrow$)/i.test(job))).toEqual(["narrow"]);
});

test.each([{}, { missing: "learned" }, { algorithm: "id3", maxDepth: 3 }, { holdout: 0.3 }])(
  "each node's filter keeps exactly its rows, gaps included: %j",
  async (options) => {
    const gapped = records.map((row, at) =>
      Object.fromEntries(
        Object.entries(row).map(([name, cell], place) => [name, place && (at * 7 + place * 3) % 11 === 0 ? "" : cell]),
      ),
    );
    const asked = { target: "species", prune: "none", derive: [RATIO], where: "sex = 'male' or body_mass_g > 3300" };
    const subject = subjectOf(Papa.unparse(gapped), { ...asked, ...options });
    const { model } = await engine.call("train", { subject });
    const linesOf = async (about, node) =>
      (await engine.call("listRows", { subject: about, filter: { node }, offset: 0, limit: 400 })).rows.map(
        ({ line }) => line,
      );
    expect(model.nodes.length).toBeGreaterThan(8);
    for (const node of model.nodes.keys()) {
      const where = await engine.call("nodeFilter", { subject, node });
      const { rows } = await engine.call("tryExpression", { subject, option: "where", text: where });
      const lines = await linesOf(subject, node);
      expect(rows, where).toBe(lines.length);
      if (model.nodes[node].split) {
        expect(await linesOf({ ...subject, options: { ...asked, where, folds: 0 } }, 0), where).toEqual(lines);
      }
    }
  },
);

test.each([
  ["where", "sex = 'male' and iland = 'Dream'", "iland", 'Did you mean "island"?'],
  ["where", "island = Dream", "Dream", "write it in single quotes"],
  ["where", "body_mass_g > 1 && sex = 'male'", "&", "Write AND."],
  ["where", "island = 'Dream", "'Dream", "never closed"],
  ["where", "body_mass_g >", "", "Expected a column or a value at the end."],
  ["where", "constructor('x')", "constructor", "There is no function"],
  ["derive", "half = sex / 2", "sex", "holds text, where a number is needed"],
  ["derive", "Sex = 1", "Sex", "already a column"],
  ["derive", "body_mass_g / 2", "body_mass_g / 2", "Start with the new column's name"],
])("%s %s is refused at its fault", async (option, text, part, words) => {
  const options = option === "where" ? { where: text } : { derive: [text] };
  const { message, place, settings } = await train(penguins, options).catch(toFailure);
  expect(message).toContain(words);
  expect([place.text, text.slice(place.start, place.end), settings]).toEqual([text, part, [option]]);
});

test.each([
  ["1 + pet|", ['1 + "petal length"', "1 + petal_width"]],
  ["petal l| > 2", ['"petal length" > 2']],
  ['"pe|" > 2', ['"petal length" > 2', "petal_width > 2"]],
  ["widt|", ["petal_width"]],
  ["sqr|", ["sqrt("]],
  ["x = 'pet|", []],
])("%s is completed", (marked, expected) => {
  const columns = ["petal length", "petal_width"].map((name) => ({ name, type: "number" }));
  const found = completionsAt(marked.replace("|", ""), marked.indexOf("|"), columns);
  expect(found.map(({ text }) => text).slice(0, expected.length || undefined)).toEqual(expected);
});
