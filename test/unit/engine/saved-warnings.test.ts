import { expect, test } from "vitest";
import { engine, textSource, train } from "../../support/engine";

const rows = Array.from(
  { length: 600 },
  (_, at) => `${at % 7},${at % 2 ? "paid" : "open"},${at % 2 ? "yes" : "no"},${at}.5`,
);
const csv = `size,status,bought,day\n${rows.join("\n")}\n1,open,,0.5\n`;
const options = { target: "bought", prune: "none" };
const fileOf = (model) => textSource(JSON.stringify(model), "model.tree.json");

async function warningsOf(subject) {
  const { notices } = await engine.call("train", { subject });
  return notices.filter(({ level }) => level === "warning").map(({ kind, message }) => [kind, message]);
}

test("a reopened tree and its report keep its warnings, with its table or without", async () => {
  const source = textSource(csv);
  const fresh = await warningsOf({ source, options });
  expect(fresh.map(([kind]) => kind)).toEqual(["missing-target", "leak"]);
  const modelFile = fileOf(await train(csv, options));
  expect(await warningsOf({ modelFile })).toEqual(fresh);
  expect(await warningsOf({ modelFile, source })).toEqual(fresh);
  expect((await engine.call("export", { subject: { modelFile }, format: "html" })).text).toContain("suspiciously well");
});

test("a file that records no warnings gets them from its table", async () => {
  const modelFile = fileOf({ ...(await train(csv, options)), warnings: undefined });
  const source = textSource(csv);
  expect(await warningsOf({ modelFile, source })).toEqual(await warningsOf({ source, options }));
});
