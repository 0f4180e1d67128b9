// Warnings, and the ways out that they offer.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const rows = (count, row) => Array.from({ length: count }, (_, at) => `${row(at)}\n`).join("");
const host = usePanelPage({
  "leak.csv": `refund,size,kind\n${rows(600, (at) => `${at % 2 ? 0 : 20 + (at % 7)},${at % 2 ? at % 10 : 4 + (at % 10)},${at % 2 ? "kept" : "returned"}`)}`,
  "noise.csv": `customer_id,age,churned\n${rows(300, (at) => `C${1000 + at},${(at * 37) % 50},${(at * at * 7919) % 1009 < 300 ? "yes" : "no"}`)}`,
  "homes.csv": `zipcode,area,price\n${rows(600, (at) => `${98001 + 3 * (at % 12)},${at % 97},${(at % 2) * 150 + (at % 97) + at / 1000}`)}`,
  "hills.csv": `x,y,height\n${rows(4000, (at) => `${at % 20},${Math.floor(at / 200)},${20 * Math.sin(at % 20) + 20 * Math.cos(Math.floor(at / 200)) + at / 1e4}`)}`,
  "sales.csv": `id,area,price\n${rows(300, (at) => `${7000 + (at % 290)},${at % 97},${(at % 97) + at / 1000}`)}`,
  "dates.csv": `day,kind\n${rows(20, (at) => `0${1 + (at % 2)}/03/2024,${at % 2 ? "low" : "high"}`)}`,
});
const panel = drive(host);
const root = async () => (await panel.labels())[0];
const summary = () => panel.text(panel.part(".summary"))();
const messages = () => panel.text(panel.part(".message"))();

test("a column that gives the answer away can be left out", async () => {
  await host.train("leak.csv", "kind");
  expect(await root()).toMatch(/^refund ≤ 10/);
  await panel.button("Leave it out").click();
  await expect.poll(root).toMatch(/^size ≤/);
});

test("a warning names the control that settles it, and no flag", async () => {
  await host.train("dates.csv", "kind");
  await expect.poll(messages).toContain("If that is wrong, set the date order.");
});

test("a tree that learned nothing is a warning, and an identifier left out only a note", async () => {
  await host.train("noise.csv", "churned");
  expect(await panel.text(panel.part(".message.warning"))()).toMatch(/^On rows [^|]* the baseline [^|]*$/);
  expect(await panel.text(panel.part(".quiet"))()).toBe("Left out: customer_id");
  await panel.button("Dismiss").click();
  await expect.poll(messages).toBe("");
  await panel.expectSound();
});

test("a suggestion is quiet, and has its button", async () => {
  await host.train("homes.csv", "price");
  expect(await panel.text(panel.part(".quiet"))()).toContain("looks like a postcode");
  expect(await panel.part(".message.warning").count()).toBe(0);
  await panel.button("Treat as categories").click();
  await expect.poll(root).toMatch(/^zipcode in /);
});

test("a much larger tree that scores clearly better is offered", async () => {
  await host.train("hills.csv", { target: "height", folds: 3 });
  const leaves = async () => Number.parseInt(await summary(), 10);
  const before = await leaves();
  expect(await panel.text(panel.part(".quiet"))()).toMatch(/about \d+ leaves scored better: R²/);
  await panel.button("Open the larger tree").click();
  await expect.poll(leaves).toBeGreaterThan(2 * before);
  await panel.settled();
  expect(await panel.button("Open the larger tree").count()).toBe(0);
});

test("an identifier can be put back", async () => {
  await host.train("noise.csv", { target: "churned", prune: "none" });
  await panel.button("Left out: customer_id").click();
  await panel.button("Use it anyway: customer_id").click();
  await expect.poll(summary).toMatch(/^2 leaves, depth 1 training AUC 1.000/);
  expect((await panel.labels())[0]).toMatch(/^customer_id in /);
});

test("the Data view ticks an identifier that repeats a little only when the tree uses it", async () => {
  await host.train("sales.csv", "price");
  await panel.open("Data");
  const box = host.panel.getByRole("checkbox", { name: "Use id" });
  expect(await box.isChecked()).toBe(false);
  await box.click();
  await expect.poll(() => host.showing.recipe.options.include).toEqual(["id"]);
  await host.train("sales.csv", { target: "price", prune: "none" });
  await panel.open("Data");
  expect(await box.isChecked()).toBe(true);
});
