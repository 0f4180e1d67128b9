// The public functions of exported code, and a single tree's way to answer them.
import type { SavedModel } from "../../model/format/schema";
import { sharesRows } from "../about";
import { endsOf, outputsOf } from "../branches";
import type { ExportedColumn, ExportedColumns } from "../inputs";
import { type Line, unmarked } from "../lines";
import { unshared } from "../plain";
import { type Answer, type Code, type FunctionSignature, flat, list } from "./language";
import type { Scope, Writer } from "./writer";

export const ROW: FunctionSignature["parameter"] = ["row", "Row"];

const LEAF: FunctionSignature = {
  name: "leaf",
  parameter: ROW,
  returns: "number",
  about: "The number of the node at which a row ends.",
  isPublic: true,
};

export function predictSignature({ task }: SavedModel): FunctionSignature & { returns: Answer } {
  const isClass = task === "classification";
  const about = `The predicted ${isClass ? "class" : "number"} for a row, which maps column names to values.`;
  return { name: "predict", parameter: ROW, returns: isClass ? "Label" : "number", about, isPublic: true };
}

/** A variable for each input, and an empty line. */
export function declarations(
  { inputs, names }: Scope,
  writer: Writer,
  valueOfInput: (input: ExportedColumn) => string,
): Line[] {
  const lines = [...inputs.values()].flatMap((input) =>
    writer.statement(writer.language.declare(names.get(input.column) as string), valueOfInput(input)),
  );
  return lines.length > 0 ? [...lines, { text: "" }] : [];
}

/** `outputs` is the code for a row's class shares. */
export function probabilitiesFunction(writer: Writer, outputs: string): Line[] {
  const { language } = writer;
  const signature = { name: "probabilities", parameter: ROW, about: "Each class's share.", isPublic: true };
  const body = [
    ...writer.statement(language.declare("outputs"), outputs),
    ...writer.statement("return ", language.byClass("outputs")),
  ];
  return language.define({ ...signature, returns: "Record<Label, number>" }, body);
}

/** `predict`, and with `details` also `probabilities` and `leaf`. */
export function treeFunctions(model: SavedModel, inputs: ExportedColumns, writer: Writer, details?: boolean): Line[][] {
  const { nodes, classes } = model;
  const { language } = writer;
  const scope = { inputs, names: writer.nameInputs(inputs) };
  const reading = writer.deriving().concat(declarations(scope, writer, (input) => writer.read(input)));
  const walking = (signature: FunctionSignature, answer: Answer | "leaf"): Line[] => {
    const body = writer.tree(answer === "leaf" ? unshared(nodes) : nodes, scope, answer, true);
    return language.define(signature, reading.concat(body));
  };
  const predict = predictSignature(model);
  if (!details) return [walking(predict, predict.returns)];

  const leaf = walking(LEAF, "leaf");
  const predicting = (code: string): Line[] => language.define(predict, writer.statement("return ", code));
  if (sharesRows(nodes)) {
    // A shared row's answer is a mixture, which no one leaf gives.
    if (!classes) return [unmarked(walking(predict, "number")), leaf];
    const name = language.privateName(["mixed", "shares"]);
    const mixed = unmarked(walking({ name, parameter: ROW, returns: "number[]" }, "number[]"));
    const outputs = `${name}(row)`;
    return [predicting(writer.decide(outputs)), probabilitiesFunction(writer, outputs), leaf, mixed];
  }
  const byLeaf = (name: string, answer: Answer, valueAt: (id: number) => Code): Line[] => {
    const items = endsOf(nodes).map((id) => `${id}: ${flat(valueAt(id))}`);
    return writer.statement(language.declareByLeaf(name, answer), { open: "{", items, close: "}" }, 0);
  };
  const predictions = byLeaf("PREDICTIONS", predict.returns, (id) => writer.answer(nodes[id], predict.returns));
  if (!classes) return [predictions, predicting("PREDICTIONS[leaf(row)]"), leaf];
  return [
    predictions.concat(byLeaf("SHARES", "number[]", (id) => list(outputsOf(nodes[id]).map(String)))),
    predicting("PREDICTIONS[leaf(row)]"),
    probabilitiesFunction(writer, "SHARES[leaf(row)]"),
    leaf,
  ];
}
