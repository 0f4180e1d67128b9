// A table that the engine has no room for.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage();
const panel = drive(host);

test("running out of memory offers a sample, and then a smaller one", async () => {
  const ask = host.ask.bind(host);
  // V8 refuses this array as it refuses one for a table that is too large.
  host.ask = async (method, request, options) =>
    options.recipe.reading.sample?.rows < 100_000 ? ask(method, request, options) : new Float64Array(2 ** 52);
  await host.train("iris.csv", "species", { awaitsTree: false });
  await expect.poll(panel.text(panel.region("Messages"))).toContain("There is not enough memory for this.");
  await panel.button("Use a sample of 100,000 rows").click();
  await panel.button("Use a smaller sample").click();
  await host.nodes.first().waitFor();
});
