// The real engine, in this thread, on tables given as text.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { localEngine } from "../../src/engine/local";

export const engine = localEngine({ workerFile: "", threads: 1 });

export function textSource(text, name = "table.csv") {
  const version = createHash("sha1").update(text).digest("hex");
  return { id: `${version}/${name}`, name, version, bytes: new Uint8Array(Buffer.from(text)) };
}

/** The text of iris, penguins, diabetes, wine or breast_cancer. */
export function sampleTable(name) {
  const folder = ["wine", "breast_cancer"].includes(name) ? "../fixtures" : "../../media/samples";
  return readFileSync(new URL(`${folder}/${name}.csv`, import.meta.url), "utf8");
}

export function subjectOf(csv, options = {}, edits = []) {
  return { source: textSource(csv), options, edits };
}

/** The model as it is saved, by way of its JSON. */
export async function train(csv, options = {}, edits = [], reading = undefined) {
  const bytes = await engine.call("serialize", { subject: { ...subjectOf(csv, options, edits), reading } });
  return JSON.parse(Buffer.from(bytes).toString());
}

/** A saved model's label or number for each row. */
export async function predict(model, csv) {
  const subject = { modelFile: textSource(JSON.stringify(model), "model.tree.json") };
  return (await engine.call("predict", { subject, input: { source: textSource(csv) }, collect: true })).predictions;
}
