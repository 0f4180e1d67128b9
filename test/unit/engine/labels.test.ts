// Columns of numbers that are wanted as classes or categories keep all that their cells say.
import { expect, test } from "vitest";
import { engine, predict, subjectOf, textSource, train } from "../../support/engine";

const options = { prune: "none", folds: 0 };
const engines = `cylinders,sound\n${"4,hum\n6,hum\n8,roar\n".repeat(8)}rotary,whine\n`;
const grades = "hours,grade\n1.5,1\n2.5,1\n3.5,1\n4.5,2\n5.5,2\n6.5,2\n9.5,absent\n";

test("a word is a level where the column is named a category, and otherwise missing", async () => {
  const model = await train(engines, { ...options, categorical: ["Cylinders"] });
  expect(await predict(model, "cylinders\nrotary\n8.0\n4\n")).toEqual(["whine", "roar", "hum"]);
  expect((await train(engines, options)).columns).toMatchObject([{ name: "cylinders", type: "number" }]);
});

test("a word among a target's few numbers is a class, unless numbers are asked for", async () => {
  expect((await train(grades, options)).classes).toEqual(["1", "2", "absent"]);
  expect((await train(grades.replace("absent", ">2"), options)).classes).toEqual(["1", "2", ">2"]);
  expect((await train(grades, { ...options, task: "regression" })).nodes[0].rows).toBe(6);
  expect((await train(grades, options, [], { columns: [{ name: "grade", type: "number" }] })).classes).toEqual([
    "1",
    "2",
  ]);
});

test("the class is told of, and its cells are no longer faults", async () => {
  const request = { source: textSource(grades), options: { target: "grade" } };
  expect((await engine.call("describeTable", request)).notices).toMatchObject([{ kind: "as-labels", column: "grade" }]);
  expect(await engine.call("diagnostics", request)).toEqual([]);
  expect(await engine.call("diagnostics", { ...request, options: { target: "hours" } })).toHaveLength(1);
});

test("such a model finds its rows again when it is opened", async () => {
  const { source } = subjectOf(grades);
  const modelFile = textSource(JSON.stringify(await train(grades, options)), "model.tree.json");
  const { best } = await engine.call("describeColumn", { subject: { modelFile, source }, column: "hours" });
  expect(best.branches.map(({ counts }) => counts)).toEqual([
    [3, 0, 0],
    [0, 3, 1],
  ]);
});

test("1.1 and 1.10 are two labels, where 2 and 2.0 are one", async () => {
  const asClasses = async (...cells) =>
    (
      await train(`x,section\n${cells.map((cell, row) => `${row * 2},${cell}\n`).join("")}`, {
        ...options,
        task: "classification",
      })
    ).classes;
  expect(await asClasses("1.1", "1.10", "1.1", "1.2")).toEqual(["1.1", "1.10", "1.2"]);
  expect(await asClasses("2", "2.0", "2.5", "2")).toEqual(["2", "2.5"]);
  const model = await train("part,y\n1.1,a\n1.1,a\n1.10,b\n1.10,b\n", { ...options, categorical: ["part"] });
  expect(await predict(model, "part\n1.10\n1.1\n")).toEqual(["b", "a"]);
});
