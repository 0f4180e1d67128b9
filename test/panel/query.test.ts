// Filters and derived columns: writing them, seeing them, and undoing them.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage();
const panel = drive(host);
const field = (name) => host.panel.getByRole("textbox", { name, exact: true });
const filter = () => field("Keep the rows where");
const inForce = () => panel.text(panel.region("Filter"))();
const verdicts = () => panel.text(panel.part(".expression-note:not(:empty)"))();
const suggestions = () => panel.text(host.panel.getByRole("listbox", { name: "Suggestions" }).getByRole("option"))();
const options = () => host.showing.recipe.options;
const RATIO = "ratio = bill_length_mm / bill_depth_mm";

async function openFields(given = {}, look = {}) {
  await host.train("penguins.csv", { target: "species", ...given }, look);
  await panel.button("Filter rows and derive columns").click();
}

test("a filter is completed, tried, applied, always in view, and undone", async () => {
  await openFields();
  await expect.poll(() => filter().evaluate((box) => box === document.activeElement)).toBe(true);
  await filter().pressSequentially("bil");
  await expect.poll(suggestions).toBe("bill_length_mm number | bill_depth_mm number");
  await panel.expectSound();
  await filter().press("ArrowDown");
  await filter().press("Enter");
  await filter().pressSequentially(" > 17 and island = 'Dream'");
  const condition = "bill_depth_mm > 17 and island = 'Dream'";
  const { rows } = panel.dtree("train", "penguins.csv", "--target", "species", "--where", condition).nodes[0];
  await expect.poll(verdicts).toContain(`Keeps ${rows} of 344 rows.`);
  expect(options().where).toBeUndefined();

  await filter().press("Enter");
  await expect.poll(inForce).toBe(`${condition} ${rows} of 344 rows`);
  await panel.button("Filter rows and derive columns").click();
  await panel.open("Data");
  await expect.poll(panel.text(panel.part(".section h3 .muted"))).toContain(`${rows} rows`);
  expect(await inForce()).toContain(condition);
  await panel.expectSound();

  await panel.button("Clear the filter").click();
  await expect.poll(inForce).toBe("");
  await panel.button("Undo").click();
  await expect.poll(inForce).toContain(condition);
});

test("a fault is underlined where it is, and changes nothing", async () => {
  await openFields();
  await panel.type("Keep the rows where", "sex = 'male' and iland = 'Dream'");
  await expect
    .poll(panel.text(host.panel.getByRole("alert")))
    .toBe('There is no column "iland". Did you mean "island"?');
  expect(await panel.part(".expression mark").textContent()).toBe("iland");
  await panel.expectSound();
  await panel.type("New column", "half = sex / 2");
  await expect.poll(() => panel.part(".expression mark").allTextContents()).toEqual(["iland", "sex"]);
  expect(options()).toEqual({ target: "species" });
  await filter().press("Escape");
  expect(await filter().inputValue()).toBe("");
});

test("Enter applies a whole name, though a longer one starts with it", async () => {
  await openFields({ derive: ["body_mass_g2 = body_mass_g * 2"] });
  await filter().pressSequentially("4000 < body_mass_g");
  await expect.poll(suggestions).toBe("body_mass_g2 number");
  await filter().press("Enter");
  await expect.poll(() => options().where).toBe("4000 < body_mass_g");
});

test("a derived column is ranked like any other, can be the target, and takes its uses with it", async () => {
  await openFields();
  await field("New column").fill(RATIO);
  await expect.poll(verdicts).toMatch(/^For example 2\.091, .* 2 rows have no value/);
  await field("New column").press("Enter");
  await field("Definition of ratio").waitFor();
  expect(await field("New column").inputValue()).toBe("");
  await panel.open("Data");
  const { splits } = panel.dtree("splits", "penguins.csv", "--target", "species", "--derive", RATIO);
  const ranked = async () => (await panel.cells("Best splits")()).findIndex((row) => row.join().includes("ratio"));
  await expect.poll(ranked).toBe(splits.findIndex(({ column }) => column === "ratio"));

  await panel.button("Predict it: ratio").click();
  const isUsed = (name) => host.panel.getByRole("checkbox", { name: `Use ${name}` }).isChecked();
  await expect.poll(() => isUsed("bill_depth_mm")).toBe(false);
  await panel.setOptions({ Criterion: "Absolute error" });
  await panel.type("Definition of ratio", "long = bill_length_mm > 45");
  await expect.poll(options).toEqual({ target: "long", derive: ["long = bill_length_mm > 45"] });
  await expect.poll(() => isUsed("bill_depth_mm")).toBe(true);
  await panel.expectSound();

  await panel.button("Remove long").click();
  await expect.poll(() => Object.keys(options())).toEqual(["target"]);
  await panel.settled();
  expect(await host.panel.getByRole("alert").count()).toBe(0);
});

test("Explore this node grows a tree on exactly its rows, and again within that", async () => {
  await host.train("penguins.csv", { target: "species", prune: "none" });
  for (const _ of ["first", "second"]) {
    const { nodes } = (await host.ask("train")).model;
    const id = nodes[0].children.find((child) => nodes[child].split);
    await panel.part(`[role="treeitem"][data-node="${id}"]`).click();
    await panel.button("Explore this node").click();
    await expect.poll(inForce).toContain(` ${nodes[id].rows} of 344 rows`);
    await panel.settled();
    expect((await panel.look()).selected).toEqual([]);
  }
});

test("a filter that the table no longer suits is shown at its fault, and resetting the options keeps it", async () => {
  await host.train("penguins.csv", { target: "species", where: "age > 3", maxDepth: 2 }, { awaitsTree: false });
  await panel.button("Change the filter").click();
  await expect.poll(() => panel.part(".expression mark").textContent()).toBe("age");
  await panel.type("Keep the rows where", "sex is not null");
  await host.nodes.first().waitFor();
  await panel.button("All options").click();
  await panel.button("Reset to the defaults").click();
  await expect.poll(options).toEqual({ target: "species", where: "sex is not null" });
});
