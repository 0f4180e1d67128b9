// What is on show while a tree is still growing, and while it is being scored.
import { execFileSync } from "node:child_process";
import { afterEach, beforeAll, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const rows = Array.from({ length: 2000 }, (_, at) => `${at % 7},${at % 11},${at % 100},${at % 100 < 40 ? "a" : "b"}\n`);
const host = usePanelPage({ "leaky.csv": `day,shop,fee,kind\n${rows.join("")}` });
const { button, expectSound, look, node, part, region, settled, text, type } = drive(host);
const summary = () => text(part(".summary"))();
const messages = () => text(region("Messages"))();
const early = { awaitsTree: false, width: 1000 };

beforeAll(() => {
  execFileSync(process.execPath, ["test/bench/make-data.mjs", "numeric", "20000", host.path("large.csv")]);
});
afterEach(() => {
  host.delays = {};
});

test("a tree can be questioned before its score, which then disturbs nothing", async () => {
  const release = host.delay("score");
  await host.train("leaky.csv", "kind", early);
  await expect.poll(summary).toMatch(/^2 leaves.*no held-out score yet$/);
  await node(/^fee ≤ 39\.5/).click();
  await type("Threshold", "20");
  await expect.poll(text(region("Selected node"))).toContain("fee ≤ 20");
  release();
  await expect.poll(summary).toMatch(/cross-validation 100%$/);
  expect(await host.panel.getByRole("textbox", { name: "Threshold" }).inputValue()).toBe("20");
  expect((await look()).selected).toEqual(["0"]);

  const again = host.delay("score");
  await type("Maximum depth", "4");
  await expect.poll(summary).toContain("no held-out score yet");
  expect(await messages()).toContain("suspiciously well");
  await host.panel.getByRole("tab", { name: "Scores" }).click();
  await host.panel.getByText("This view follows once the tree is scored.").waitFor();
  again();
  await region("Confusion matrix").waitFor();
  await expectSound();
});

test("cancelled scoring leaves the tree, and can be taken up again", async () => {
  const release = host.delay("score");
  await host.train("leaky.csv", { target: "kind", seed: 1 }, early);
  await expect.poll(summary).toContain("no held-out score yet");
  await button("Cancel").click();
  await expect.poll(messages).toContain("Scoring was cancelled. The tree below has no held-out score.");
  release();
  await button("Train again").click();
  await expect.poll(summary).toMatch(/cross-validation 100%$/);
});

test("a large table's top is on show while the rest grows, and a node chosen there stays chosen", async () => {
  const release = host.delay("train");
  await host.train("large.csv", "y", early);
  await expect.poll(messages).toContain("This is the top of the tree");
  await node(/20,000 rows/).click();
  expect([await region("Selected node").count(), host.showing.node]).toEqual([0, undefined]);
  release();
  await region("Selected node").waitFor();
  await settled();
  expect(await messages()).not.toContain("top of the tree");
  expect(await summary()).toContain("validation");
});

test("an option is trained on before it is chosen, which shows nothing, and only a wrong guess is cancelled", async () => {
  const release = host.delay("trainIfLight");
  const guesses = () =>
    host.queries
      .filter(({ method }) => method === "trainIfLight")
      .map(({ options, signal }) => [options.criterion ?? options.maxDepth, signal.aborted]);
  await host.train("iris.csv", "species");
  const before = await summary();
  const criteria = host.panel.getByRole("combobox", { name: "Criterion" });
  await criteria.click();
  await criteria.getByRole("option", { name: "Entropy" }).hover();
  await expect.poll(guesses).toEqual([["entropy", false]]);
  await host.page.keyboard.press("Escape");
  const depth = host.panel.getByRole("textbox", { name: "Maximum depth" });
  await depth.fill("1");
  await expect.poll(() => guesses().length).toBe(2);
  expect([await summary(), host.showing.recipe.options]).toEqual([before, { target: "species" }]);
  await depth.press("Enter");
  await expect.poll(summary).toMatch(/^2 leaves, depth 1.*cross-validation/);
  expect(guesses()).toEqual([
    ["entropy", true],
    [1, false],
  ]);
  release();
});
