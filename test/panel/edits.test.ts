// What the user chose outlasts other changes: edits by hand, steps of Undo, and options that name columns.
import { expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage({
  "spent.csv": `day,amount,label\n${Array.from({ length: 20 }, (_, at) => `${at % 3},${at * 1.5},${at < 9 ? "low" : "high"}\n`).join("")}`,
});
const { button, choose, labels, look, node, part, region, setOptions, settled, slider, text, type } = drive(host);
const messages = () => text(region("Messages"))();
const summary = () => text(part(".summary"))();
const byHand = async () => (await labels()).flatMap((label) => label.match(/^(.*), split by hand/)?.[1] ?? []);

const flipper = { column: "flipper_length_mm", threshold: 200 };
const edits = [
  { path: [], action: "split", rule: flipper },
  { path: [{ ...flipper, branch: 0 }], action: "split", rule: { column: "body_mass_g", threshold: 3500 } },
];
const both = ["flipper_length_mm ≤ 200", "body_mass_g ≤ 3500"];
const openEdited = () =>
  host.train("penguins.csv", { target: "species", prune: "none", maxDepth: 2 }, { edits, width: 1000 });

test("the edits below a moved threshold stay, and those below another split are reported", async () => {
  await openEdited();
  await node(/^flipper_length_mm ≤ 200/).click();
  await type("Threshold", "200.5");
  await button("Apply").click();
  await expect.poll(byHand).toEqual(["flipper_length_mm ≤ 200.5", "body_mass_g ≤ 3500"]);
  expect(await messages()).not.toContain("by hand");

  await button("Remove my edit").click();
  await expect.poll(messages).toContain("1 edit by hand no longer applies");
  await type("Threshold", "200.5");
  await button("Apply").click();
  await expect.poll(byHand).toEqual(["flipper_length_mm ≤ 200.5", "body_mass_g ≤ 3500"]);

  await choose("Column", "bill_depth_mm");
  await button("Apply").click();
  await expect.poll(messages).toContain("1 edit by hand no longer applies");
});

test("edits are set aside for another target or an ensemble, and come back", async () => {
  await openEdited();
  await choose("Target", "island");
  await expect.poll(messages).toContain('2 edits by hand, made for "species", are set aside.');
  await expect.poll(byHand).toEqual([]);
  await choose("Target", "species");
  await expect.poll(byHand).toEqual(both);
  await setOptions({ Ensemble: "AdaBoost" });
  await expect.poll(messages).toContain("made for another model, are set aside.");
  await setOptions({ Ensemble: "None" });
  await expect.poll(byHand).toEqual(both);
  expect(await messages()).not.toContain("by hand");
});

test("a forest opens as it would afresh, though a deep node of the tree before it was selected", async () => {
  const options = { target: "species", prune: "none", trees: 3 };
  await host.train("penguins.csv", { ...options, ensemble: "forest" }, { width: 1000 });
  const afresh = await look();
  await host.train("penguins.csv", options, { width: 1000 });
  await host.nodes.last().click();
  await setOptions({ Ensemble: "Random forest" });
  await expect.poll(look).toEqual(afresh);
});

test("a leaf's split by hand lapses with its column, and no other takes its label", async () => {
  await host.train("iris.csv", { target: "species", prune: "none", maxDepth: 1 });
  await node(/^Predicts.*100 rows/).click();
  await button("Split this leaf").click();
  await expect.poll(byHand).toEqual(["petal_width ≤ 1.75"]);
  await setOptions({ Ignore: "petal_width" });
  await expect.poll(messages).toContain("1 edit by hand no longer applies");
  expect(await byHand()).toEqual([]);
});

test("each choice of size is a step of Undo, a drag is one, and another criterion still prunes", async () => {
  await host.train("diabetes.csv", { prune: "cv" });
  const leaves = async () => Number((await summary()).match(/^\d+/)[0]);
  await button(/^Size/).click();
  await slider("Tree size").press("Home");
  await expect.poll(leaves).toBe(1);
  await slider("Tree size").press("ArrowRight");
  await expect.poll(leaves).toBe(2);
  const chart = await part(".draggable").boundingBox();
  await host.page.mouse.move(chart.x + chart.width / 3, chart.y + 50);
  await host.page.mouse.down();
  await host.page.mouse.move(chart.x + chart.width * 0.7, chart.y + 50, { steps: 4 });
  await host.page.mouse.up();
  await expect.poll(leaves).toBeGreaterThan(5);
  await button(/^Undo$/).click();
  await expect.poll(leaves).toBe(2);
  await button(/^Undo$/).click();
  await expect.poll(leaves).toBe(1);

  await choose("Criterion", "Poisson");
  await expect.poll(() => host.showing.recipe.options).toEqual({ prune: "cv", criterion: "poisson" });
  await settled();
  expect(await leaves()).toBeLessThan(20);
});

test("a column that the options name may leave the file and come back", async () => {
  const iris = sampleTable("iris");
  const root = async () => (await labels())[0];
  host.write("changing.csv", iris);
  await host.train("changing.csv", { target: "species", ignore: ["petal_length"] });
  host.write("changing.csv", iris.replace("petal_length", "length"));
  await host.post({ type: "changed" });
  await expect.poll(messages).toContain('Ignore names "petal_length", which is no longer in the table');
  expect(await root()).toMatch(/^length ≤/);
  host.write("changing.csv", iris);
  await host.post({ type: "changed" });
  await expect.poll(root).toMatch(/^petal_width ≤/);
  expect(await messages()).not.toContain("no longer");
});

test("a target of columns that ran together becomes the last of them", async () => {
  await host.train("spent.csv", "day,amount,label");
  expect((await labels())[0]).toMatch(/^amount ≤ 12\.75/);
  expect(host.showing.recipe.options.target).toBe("label");
  expect(await button(/^Undo$/).count()).toBe(0);
});
