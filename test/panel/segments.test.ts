// The Segments view, the curves in Scores, and copying a node's condition.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

/** Four plans of 100 customers each, of whom 5, 20, 40 and 70 leave. */
const rows = Object.entries({ a: 5, b: 20, c: 40, d: 70 }).flatMap(([plan, leaving]) =>
  Array.from({ length: 100 }, (_, at) => `${plan},${at < leaving ? "yes" : "no"}`),
);
/** Nine of twenty towns have a 1, and one row has a stray class. */
const towns = Array.from({ length: 600 }, (_, at) => `t${10 + (at % 20)},${at % 20 < 9 ? 1 : 0}`);
const host = usePanelPage({
  "plans.csv": `plan,left\n${rows.join("\n")}\n`,
  "towns.csv": `town,sold\n${towns.join("\n")}\nt10,7\n`,
});
const panel = drive(host);
const plans = { target: "left", prune: "none", splitCopies: true };
const rules = () => panel.part(".segment-rule").evaluateAll((all) => all.map(({ textContent }) => textContent));
const decision = () => panel.text(panel.part(".decision"))();

test("costs decide which segments to act on, in the table and in the drawing", async () => {
  await host.train("plans.csv", plans);
  await panel.open("Segments");
  await expect
    .poll(rules)
    .toEqual(["plan is d predicts yes", "plan is c predicts no", "plan is b predicts no", "plan is a predicts no"]);
  expect(await panel.part(".decision-fields .selected-value").innerText()).toBe("yes");
  const missField = () => host.panel.getByRole("textbox", { name: "Cost of a miss" }).boundingBox();
  const before = await missField();
  await panel.type("Cost of acting", "25");
  await host.panel.getByText("until a miss has a cost too").waitFor();
  expect(await missField()).toEqual(before);
  await panel.type("Cost of a miss", "100");
  await expect.poll(decision).toMatch(/at least 25%.*acts on 200 of 400.*right in 55%.*saves 6,000 against/);
  await expect
    .poll(async () => (await panel.cells("Segments")()).slice(2, 4))
    .toEqual([["plan is c predicts yes"], ["training", "100", "25%", "40%", "31–50%", "1.19", "29.6%", "1,500"]]);
  await panel.expectSound();

  await panel.button("Open the rows to act on").click();
  await panel.button("Copy those as SQL").click();
  await expect
    .poll(() => host.actions.map(({ filter, text }) => filter ?? text))
    .toEqual([{ predictedAs: 1 }, `"plan" IN ('c', 'd')`]);

  await panel.button("Value").click();
  await panel.button("Value").click();
  expect((await rules())[0]).toBe("plan is a predicts no");
  await panel.button("plan is c").click();
  await panel.button("Show in the tree").click();
  await expect.poll(panel.text(panel.region("Selected node"))).toMatch(/^Predicts yes.*plan is c/);
  expect(await panel.part(".summary").innerText()).toMatch(/cutoff 25%$/);
});

test("a long list of levels is cut until it is asked for, and a stray class is not the one of interest", async () => {
  await host.train("towns.csv", { target: "sold", maxLeaves: 2, prune: "none" });
  const [short, whole] = ["{t10, t11, t12, t13, t14, t15 and 3 more}", "{t10, t11, t12, t13, t14, t15, t16, t17, t18}"];
  await panel.open("Segments");
  await expect.poll(decision).toContain("finds 100% of class 1");
  await expect.poll(async () => (await rules())[0]).toContain(short);
  await panel.button(short).click();
  await expect.poll(async () => (await rules())[0]).toContain(whole);
  await panel.button("Show in the tree").click();
  const detail = panel.text(panel.region("Selected node"));
  await expect.poll(detail).toContain(`${short} List every level class 1 270`);
  await panel.button("List every level").click();
  await expect.poll(detail).toContain(`${whole} class 1 270`);
});

test("a node is copied in three forms, and the table is offered for saving", async () => {
  await host.train("iris.csv", { target: "species", maxDepth: 1, prune: "none" });
  await host.nodes.nth(1).click();
  for (const [count, form] of ["SQL", "pandas", "sentence"].entries()) {
    await panel.button(`Copy as ${form}`).click();
    await expect.poll(() => host.actions.length).toBe(count + 1);
  }
  await panel.open("Segments");
  await panel.button("Save as CSV").click();
  await expect
    .poll(() => host.actions.map(({ name, text }) => text ?? name))
    .toEqual([
      '"petal_length" <= 2.45',
      'df[(df["petal_length"] <= 2.45)]',
      "Of the 50 training rows where petal_length ≤ 2.45, 0% have species = virginica: 0.00 times the overall rate.",
      "saveSegments",
    ]);
});

test("dragging on a curve moves the cutoff, and the confusion matrix follows", async () => {
  await host.train("plans.csv", { ...plans, holdout: 0.5 });
  await panel.open("Scores");
  const gains = host.panel.getByRole("img", { name: /^Cumulative gains/ });
  await gains.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await gains.boundingBox();
  await host.page.mouse.move(x + width / 3, y + height / 2);
  await host.page.mouse.down();
  await host.page.mouse.move(x + width - 5, y + 25, { steps: 3 });
  await host.page.mouse.up();
  await expect.poll(decision).toMatch(/acts on 200 of 200.*finds 100% of yes/);
  await panel.slider("Rows acted on").press("ArrowLeft");
  await expect.poll(decision).not.toMatch(/200 of 200/);
  await panel.settled();
  const { confusion } = (await host.ask("train")).model.evaluation;
  expect(await decision()).toContain(`acts on ${confusion[0][1] + confusion[1][1]} of 200`);
  expect(await host.panel.getByRole("grid").innerText()).toContain(String(confusion[0][1]));
  await panel.expectSound();
});

test("a tree edited by hand is scored on rows that are held back, and keeps its edit", async () => {
  await host.train("diabetes.csv", { target: "progression", maxDepth: 6, prune: "none" });
  const { nodes } = (await host.ask("train")).model;
  await panel.part('[role="treeitem"][data-node="1"]').click();
  await panel.button("Prune this branch").click();
  await panel.open("Scores");
  await panel.button(/^Hold back 30%/).click();
  await expect.poll(async () => (await host.ask("train")).model.evaluation.method).toBe("holdout");
  const { model } = await host.ask("train");
  expect([model.nodes[0].split.threshold, model.nodes[1].stop]).toEqual([nodes[0].split.threshold, "manual"]);
  expect(model.evaluation.excludesEdits).toBeUndefined();
  await host.panel.getByRole("img", { name: /^Residuals/ }).waitFor();
  await panel.expectSound();
  await panel.open("Segments");
  await expect.poll(async () => (await panel.cells("Segments")()).at(-1).slice(0, 2)).toEqual(["held out", "133"]);
  await panel.part(".all-segments").scrollIntoViewIfNeeded();
  const [area, headings] = await Promise.all(
    ["#view", ".segments thead"].map((part) => panel.part(part).boundingBox()),
  );
  expect(headings.y).toBeGreaterThanOrEqual(area.y - 1);
  await panel.expectSound();
});

test("a saved tree without its table keeps its segments and curves", async () => {
  const flags = ["--holdout", "0.5", "--split-copies", "--cutoff", "0.3", "--out", host.path("plans.tree.json")];
  panel.dtree("train", "plans.csv", ...flags);
  await host.open("plans.tree.json");
  await panel.open("Segments");
  await expect.poll(async () => (await panel.cells("Segments")()).at(-1).slice(0, 2)).toEqual(["held out", "200"]);
  await panel.open("Scores");
  await host.panel.getByRole("img", { name: /^ROC/ }).waitFor();
  expect(await decision()).toMatch(/at least 30%/);
  expect(await panel.slider("Rows acted on").count()).toBe(0);
});

test("Scores keeps the costs behind a link until one is set", async () => {
  await host.train("iris.csv", "species");
  await panel.open("Scores");
  const field = host.panel.getByRole("textbox", { name: "Cost of a miss" });
  await panel.button("Add costs").waitFor();
  expect(await field.count()).toBe(0);
  await panel.button("Add costs").click();
  await panel.type("Cost of a miss", "100");
  await panel.open("Tree");
  await panel.open("Scores");
  await expect.poll(() => field.inputValue()).toBe("100");
});
