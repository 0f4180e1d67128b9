// A row's waterfall, the summary over a table, partial dependence and the summary as one tree, held to plain predictions.
import { describe, expect, test } from "vitest";
import { range, sum } from "../../../src/base/numbers";
import { engine, predict, sampleTable, subjectOf, textSource, train } from "../../support/engine";

const penguins = sampleTable("penguins");
const [header, ...records] = penguins.trim().split(/\r?\n/);
const names = header.split(",");
const fileOf = (model) => textSource(JSON.stringify(model), "model.tree.json");
const on = (model, csv) => ({ modelFile: fileOf(model), given: { source: textSource(csv) } });
const outputsOn = (model, csv) =>
  engine.call("predict", { subject: { modelFile: fileOf(model) }, input: { source: textSource(csv) }, collect: true });
const mean = (values) => sum(values) / values.length;

const forest = await train(penguins, { target: "species", ensemble: "forest", trees: 8 });
const booster = await train(penguins, { target: "sex", ensemble: "boosting", trees: 8 });

describe("a waterfall", () => {
  test("leads from the base to the predicted class's probability, and names the row's cells", async () => {
    const { probabilities, predictions } = await outputsOn(forest, penguins);
    for (const row of [0, 3, 200, 343]) {
      const { output, base, steps, total } = await engine.call("waterfall", {
        subject: on(forest, penguins),
        line: row + 2,
      });
      const cells = records[row].split(",").map((cell) => (cell === "" || cell === "NA" ? undefined : cell));
      const sizes = steps.map(({ contribution }) => Math.abs(contribution));
      expect(output.name).toBe(`probability of ${predictions[row]}`);
      expect(total).toBe(Math.max(...probabilities[row]));
      expect(base + sum(steps.map(({ contribution }) => contribution))).toBeCloseTo(total, 12);
      expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
      for (const { column, value } of steps) {
        const cell = cells[names.indexOf(column)];
        expect(Number(value) || value).toBe(Number(cell) || cell);
      }
    }
  });

  test("of a booster's first class is its second's, negated", async () => {
    const subject = on(booster, penguins);
    const [first, second] = await Promise.all(
      booster.classes.map((label) => engine.call("waterfall", { subject, label })),
    );
    expect([first.output.name, second.output.name]).toEqual(booster.classes.map((name) => `log-odds of ${name}`));
    expect(1 / (1 + Math.exp(-first.total))).toBeCloseTo((await outputsOn(booster, penguins)).probabilities[0][0], 12);
    expect(first.steps).toEqual(second.steps.map((step) => ({ ...step, contribution: -step.contribution })));
    const { base, contributions } = await engine.call("contributions", { subject, label: booster.classes[0] });
    expect(base[0] + sum(contributions.subarray(0, booster.columns.length))).toBeCloseTo(first.total, 12);
  });

  test("is about the rarer of two classes, even if a booster's score is for the other", async () => {
    const rows = range(60).map((at) => `${at % 6},${at % 6 === 0 ? "left" : "stayed"}`);
    const subject = subjectOf(`x,y\n${rows.join("\n")}`, { target: "y", ensemble: "boosting", trees: 2 });
    expect((await engine.call("waterfall", { subject })).output.name).toBe("log-odds of left");
  });

  test("credits a surrogate's turn to the column that is missing", async () => {
    const rows = range(40).map((at) => `${at},${at === 0 ? 30 : at},${at < 20 ? 0 : 10}`);
    const model = await train(`a,b,y\n${rows.join("\n")}`, { target: "y", task: "regression", include: ["a", "b"] });
    expect(model.nodes[0].split).toMatchObject({ column: "a", surrogates: [{ column: "b" }] });
    const { steps, total } = await engine.call("waterfall", { subject: on(model, "a,b\n,35\n1,1\n"), line: 2 });
    expect(total).toBeGreaterThan(9);
    expect(steps).toEqual([{ column: "a", value: undefined, contribution: expect.closeTo(total - 5, 12) }]);
  });

  test.each([
    [{ line: 1 }, /No row is on line 1 of table\.csv/],
    [{ line: 346 }, /No row is on line 346/],
    [{ label: "Emperor" }, /no class "Emperor"\. Choose one of: Adelie, Chinstrap/],
  ])("refuses %j with the remedy", async (request, message) => {
    await expect(engine.call("waterfall", { subject: on(forest, penguins), ...request })).rejects.toThrow(message);
  });
});

test("the summary's mean sizes and dots are those of every row's contributions", async () => {
  const request = { subject: on(forest, penguins), label: "Gentoo" };
  const { columns, contributions } = await engine.call("contributions", request);
  const summary = await engine.call("contributionSummary", request);
  expect(summary).toMatchObject({ rows: 344, totalRows: 344, lines: range(344).map((row) => row + 2) });
  for (const { name, meanSize, swarm } of summary.columns) {
    const own = [...contributions.filter((_, at) => columns[at % columns.length] === name)];
    expect(meanSize).toBeCloseTo(mean(own.map(Math.abs)), 12);
    expect(swarm?.contributions ?? own.map(() => 0)).toEqual(own);
  }
});

describe("partial dependence", () => {
  test.each(["bill_length_mm", "island", "sex"])(
    "on %s is the mean prediction of the table with it overwritten",
    async (column) => {
      const { points } = await engine.call("partialDependence", { subject: on(forest, penguins), column });
      expect(points.length).toBeGreaterThan(2);
      expect(points.at(-1).value === null).toBe(column !== "island");
      for (const { value, means } of points.filter((_, at) => at % 9 === 0 || at === points.length - 1)) {
        const rows = records.map((record) => record.split(",").with(names.indexOf(column), String(value ?? "")));
        const { probabilities } = await outputsOn(forest, [header, ...rows].join("\n"));
        expect(means).toEqual(
          range(3).map((label) => expect.closeTo(mean(probabilities.map((row) => row[label])), 12)),
        );
      }
    },
  );

  test("of a stump steps between the two values beside its threshold", async () => {
    const rows = range(400).map((at) => `${at / 4},${at < 150 ? 1 : 3}`);
    const subject = subjectOf(`x,y\n${rows.join("\n")}`, { target: "y", task: "regression", prune: "none" });
    const { points } = await engine.call("partialDependence", { subject, column: "x" });
    expect(points.slice(1, -1)).toEqual([
      { value: 37.25, means: [expect.closeTo(1, 12)] },
      { value: 37.5, means: [expect.closeTo(3, 12)] },
    ]);
  });

  test("names the columns that it could be of", async () => {
    const asked = engine.call("partialDependence", { subject: on(forest, penguins), column: "species" });
    await expect(asked).rejects.toThrow(/reads no column "species"\. Choose one of: island/);
  });
});

describe("a summary as one tree", () => {
  test("learns the model's answers and not the target, and says how often it gives them", async () => {
    const { model, file, fidelity } = await engine.call("summaryTree", {
      subject: on(booster, penguins),
      maxLeaves: 3,
    });
    const [theirs, ours] = [
      await predict(booster, penguins),
      await predict(JSON.parse(Buffer.from(file).toString()), penguins),
    ];
    const agreed = ours.filter((label, row) => label === theirs[row]).length;
    const learned = model.training.rows;
    expect(fidelity.leaves).toBeLessThanOrEqual(3);
    expect(learned + fidelity.rows).toBe(344);
    expect(model.training.accuracy * learned + fidelity.agreement * fidelity.rows).toBeCloseTo(agreed, 9);
    expect(fidelity.agreement).toBeGreaterThan(fidelity.baseline + 0.2);
  });

  test("of a small tree for a number is nearly that tree, on a table with no target", async () => {
    const stump = await train(penguins, { target: "body_mass_g", features: ["species"], maxDepth: 1 });
    const csv = [
      "species,other",
      ...records.map((record, at) => `${record.split(",")[names.indexOf("species")]},${at % 7}`),
    ];
    const { fidelity } = await engine.call("summaryTree", { subject: on(stump, csv.join("\n")) });
    expect(fidelity).toMatchObject({ leaves: 2, r2: expect.closeTo(1, 3) });
  });

  test("learns a probability where the model gives every row one class", async () => {
    const rows = range(600).map((at) => `${at % 2},${at % 2 && at % 5 === 0 ? "yes" : "no"}`);
    const subject = subjectOf(`x,y\n${rows.join("\n")}`, { target: "y", ensemble: "forest", trees: 4 });
    const { model, fidelity } = await engine.call("summaryTree", { subject });
    expect(model.target).toBe("predicted probability of yes");
    expect(fidelity.r2).toBeGreaterThan(0.99);
  });

  test("needs rows to be tested on", async () => {
    const asked = engine.call("summaryTree", { subject: on(forest, [header, ...records.slice(0, 5)].join("\n")) });
    await expect(asked).rejects.toThrow(/needs 20 rows.*has 5 rows/);
  });
});
