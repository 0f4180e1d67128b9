// Runs Python beside `save_tree.py`, and holds what it saved to scikit-learn's own answers.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { scikitLearnSnippet } from "../../../src/export/scikit-learn";
import { parseModel } from "../../../src/model/format/parse";
import { versionNeeded } from "../../../src/model/format/version";
import { output } from "../../integration/export/runners";
import { engine, textSource } from "../engine";
import { temporaryFolder } from "../folder";

/** Runs a script that can import `save_tree`, and returns the JSON that it prints. */
export function runBesideModule(python, script, parameters = [], cwd = temporaryFolder()) {
  writeFileSync(join(cwd, "save_tree.py"), scikitLearnSnippet);
  const printed = output(python, ["-B", "-", ...parameters], { cwd, input: script });
  return { cwd, printed: JSON.parse(printed), read: (name) => readFileSync(join(cwd, name), "utf8") };
}

/** By name: the saved model, awkward rows as records and as a table, and scikit-learn's outputs for them. */
export function fitPipelines(python) {
  const script = readFileSync(join(import.meta.dirname, "fit_pipelines.py"), "utf8");
  const { printed, read } = runBesideModule(python, script, [process.env.SEED ?? "1"]);
  return Object.fromEntries(
    Object.entries(printed).map(([name, results]) => {
      const text = read(`${name}.tree.json`);
      return [name, { ...results, text, model: parseModel(text, name), csv: read(`${name}.csv`) }];
    }),
  );
}

export async function expectSameOutputs(name, { text, model, csv, outputs }) {
  const subject = { modelFile: textSource(text, "model.tree.json") };
  const ours = await engine.call("predict", { subject, input: { source: textSource(csv) }, collect: true });
  const answers = model.classes ? ours.probabilities.flat() : ours.predictions;
  expect(answers.length, name).toBe(outputs.length);
  // XGBoost adds in float32.
  const tolerance = model.origin?.library === "XGBoost" ? 1e-5 : 1e-9;
  const wrong = outputs.flatMap((theirs, at) => (Math.abs(answers[at] - theirs) <= tolerance ? [] : at));
  expect.soft(wrong.length, `${name}: wrong outputs, from ${wrong[0]}`).toBe(0);
  expect.soft(model.version, `${name}: version`).toBe(versionNeeded(model));
}

export const MIME_TYPE = "application/vnd.decision-tree-explorer+json";

/** Runs `show_tree` in a folder, as a kernel would. `printed` has each output's data by name. */
export function showModels(python, cwd) {
  const script = readFileSync(join(import.meta.dirname, "show_models.py"), "utf8");
  return runBesideModule(python, script, [join(import.meta.dirname, "../../../media/samples/penguins.csv")], cwd);
}
