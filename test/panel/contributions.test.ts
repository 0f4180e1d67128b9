// SHAP values and partial dependence in the panel, held to the engine's numbers.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatContribution, formatOutput, stepName } from "../../src/model/explanations/words";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage({ "model.txt": readFileSync(new URL("../fixtures/boosters/lightgbm.txt", import.meta.url)) });
const { button, choose, expectSound, open, part, region, text, type } = drive(host);

const chart = (name) => host.panel.getByRole("img", { name });
const told = (name) => () => chart(name).getAttribute("aria-label");
const waterfall = told(/^Contributions to the/);

async function expectWaterfall(request) {
  const { output, steps } = await host.ask("waterfall", request);
  await expect.poll(waterfall).toContain(`${output.name}.`);
  await expect.poll(waterfall).toContain(`${stepName(steps[0])}: ${formatContribution(output, steps[0].contribution)}`);
}

async function moveCursor(line) {
  await host.post({ type: "cursor", explanation: await host.ask("explainRow", { line }) });
}

test("the row at the cursor is a path until a waterfall is asked for, which follows the cursor", async () => {
  await host.train("penguins.csv", { target: "species", ensemble: "forest", trees: 10 });
  await moveCursor(2);
  await expect.poll(text(region("Row at the cursor"))).toContain("because");
  await button("Waterfall").click();
  await expectWaterfall({ line: 2 });
  const { height } = await region("Row at the cursor").boundingBox();
  await moveCursor(5);
  await expectWaterfall({ line: 5 });
  expect(await waterfall()).toContain("is missing");
  expect((await region("Row at the cursor").boundingBox()).height).toBe(height);
  await expectSound();
});

test("another library's model has contributions once it has a table, and a dot or a line picks a row", async () => {
  await host.open("model.txt", null, { theme: "dark" });
  await open("Ensemble");
  expect(await region("Contributions").count()).toBe(0);
  await host.give("penguins.csv");
  await chart(/^Partial dependence on/).waitFor();
  await choose("Class to explain", "Gentoo");
  await expect.poll(told(/^Partial dependence on/)).toContain("Gentoo");
  const { output, columns } = await host.ask("contributionSummary", { label: "Gentoo" });
  const first = `${columns[0].name}: ${formatContribution(output, columns[0].meanSize).slice(1)};`;
  await expect.poll(told(/^Mean size/)).toContain(`${output.name}. ${first}`);
  await type("Line to explain", "200");
  await expectWaterfall({ line: 200, label: "Gentoo" });

  const path = await chart(/^Mean size/)
    .locator('path[stroke-linecap="round"][d^="M"]')
    .first()
    .getAttribute("d");
  const [x, y] = path.match(/[\d.]+/g).map(Number);
  await chart(/^Mean size/).hover({ position: { x, y } });
  await expect.poll(text(part(".swarms .ramp"))).toMatch(/^Line \d+: /);
  const [, line] = /^Line (\d+): /.exec(await text(part(".swarms .ramp"))());
  await chart(/^Mean size/).click({ position: { x, y } });
  await expect.poll(() => host.panel.getByRole("textbox", { name: "Line to explain" }).inputValue()).toBe(line);
  await expectWaterfall({ line: Number(line), label: "Gentoo" });
  await expectSound();

  await type("Line to explain", "999");
  await expect.poll(text(region("Contributions"))).toContain("No row is on line 999 of penguins.csv");
  await button("Summarise as One Tree").click();
  await expect.poll(() => host.actions).toEqual([{ name: "summarise" }]);
});

test("a tree's partial dependence is folded away on Scores, and draws numbers and levels", async () => {
  await host.train("penguins.csv", "body_mass_g");
  await open("Scores");
  expect(await chart(/^Partial dependence/).count()).toBe(0);
  await button("Partial dependence").click();
  await choose("Column to vary", "species");
  const { output, points } = await host.ask("partialDependence", { column: "species" });
  for (const { value, means } of points)
    await expect.poll(told(/^Partial dependence/)).toContain(`${value}: ${formatOutput(output, means[0], 1000)}`);
  await choose("Column to vary", "flipper_length_mm");
  await expect.poll(told(/^Partial dependence/)).toMatch(/Lowest \d+ at 1\d\d; highest \d+ at 2\d\d$/);
  await expectSound();
});

test("a stack says why it has no contributions, and still has partial dependence", async () => {
  await host.train("iris.csv", { target: "species", ensemble: "stack", trees: 3, folds: 0 });
  await open("Ensemble");
  await button("Contributions").click();
  await expect.poll(text(region("Contributions"))).toMatch(/^Contributions A stack passes .* work for any model\.$/);
  await button("Partial dependence").click();
  await chart(/^Partial dependence on/).waitFor();
  await expectSound();
});
