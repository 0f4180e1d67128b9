// A model as a Python or JavaScript module: `predict` first, then the trees, then the helpers that they call.

import { decisionOf } from "../../model/decisions/decision";
import { type Link, savedCombining } from "../../model/ensembles";
import type { SavedEnsemble, SavedMetaEnsemble, SavedModel, SavedNode } from "../../model/format/schema";
import { ensemblesOf } from "../../model/nodes";
import { modelNames } from "../../model/words";
import { codeHeading } from "../about";
import type { ExportChoices, Exported } from "../formats";
import { rowColumns } from "../formulas";
import { type ExportedColumns, inputsOf, stackedInputs } from "../inputs";
import { joinLines, type Line, linesOf, spaced, spellingOf } from "../lines";
import { Names, quote } from "../names";
import { deriveFunction } from "./formulas";
import { declarations, predictSignature, probabilitiesFunction, ROW, treeFunctions } from "./functions";
import {
  type Answer,
  type AnyHelperName,
  type Code,
  call,
  type FunctionSignature,
  type Language,
  list,
  surround,
} from "./language";
import { type Scope, Writer } from "./writer";

const linkHelpers: Record<Exclude<Link, "identity">, AnyHelperName> = {
  logistic: "logistic",
  softmax: "softmax",
  log: "exponential",
  "square-root": "signedSquare",
  logit: "eachLogistic",
  "one-vs-rest": "eachLogistic",
};

export function exportProgram(model: SavedModel, language: Language, { details, plain }: ExportChoices): Exported {
  const { classes = [] } = model;
  const inputs = inputsOf(model);
  const writer = new Writer(language, classes, model.ensemble ? undefined : decisionOf(model));
  const deriving = deriveFunction(model, inputs, writer);
  const functions = model.ensemble
    ? new EnsembleWriter(model, inputs, writer).functions()
    : treeFunctions(model, inputs, writer, details);
  const helpers = helpersCalled(writer);
  const preamble = language.preamble({
    classes: classes.length > 0 ? list(classes.map(quote)) : undefined,
    needsClasses: writer.used.has("likeliest") || details === true,
    inputs: rowColumns(model, inputs),
    hasDerived: deriving.length > 0,
    isEnsemble: model.ensemble !== undefined,
    code: helpers.join("\n"),
  });
  const comment = codeHeading(model, plain).map((text) => ({
    text: `${language.comment} ${text}`.trimEnd(),
  }));
  const lines = spaced([spaced([comment, ...preamble]), ...functions, deriving, ...helpers.map(linesOf)], language.gap);
  return joinLines(lines, language, model);
}

/** Their source, in the language's order. */
function helpersCalled(writer: Writer): string[] {
  const helpers = Object.entries(writer.language.helpers) as [AnyHelperName, string][];
  // A set's iterator also visits what is added on the way.
  for (const caller of writer.used) {
    const source = writer.language.helpers[caller] as string;
    for (const [name] of helpers) if (new RegExp(`[^.\\w]${writer.helperName(name)}\\(`).test(source)) writer.use(name);
  }
  return helpers.filter(([name]) => writer.used.has(name)).map(([, source]) => source);
}

/** The rules are those of model/format.ts, with every sum in the same order as in model/predict.ts. */
class EnsembleWriter {
  private readonly language: Language;
  private readonly isClass: boolean;
  /** What the ensemble and each of its parts give: class shares, or a number. */
  private readonly outputs: Answer;
  private readonly fields: Map<string, string>;
  private readonly scope: Scope;
  private readonly partNames = new Names([]);
  private readonly trees: Line[][] = [];

  constructor(
    private readonly model: SavedModel,
    inputs: ExportedColumns,
    private readonly writer: Writer,
  ) {
    this.language = writer.language;
    this.isClass = model.task === "classification";
    this.outputs = this.isClass ? "number[]" : "number";
    this.fields = writer.nameInputs(inputs);
    this.scope = { inputs, names: new Map(Array.from(this.fields, ([column, field]) => [column, `x.${field}`])) };
  }

  functions(): Line[][] {
    const { model, language, writer, scope, fields } = this;
    const [read, whole] = [language.privateName(["read"]), language.privateName(["ensemble"])];
    const outputs = `${whole}(${read}(row))`;
    const answer = this.isClass ? writer.decide(outputs, decisionOf(model)) : outputs;
    const functions = [this.returning(predictSignature(model), answer)];
    if (this.isClass) functions.push(probabilitiesFunction(writer, outputs));
    const values = Array.from(scope.inputs, ([column, input]): [string, string] => [
      fields.get(column) as string,
      writer.read(input),
    ]);
    const reading = writer.deriving().concat(writer.statement("return ", language.record(values)));
    functions.push(language.define({ name: read, parameter: ROW }, reading));
    const { ensemble } = model;
    if (ensemble && "parts" in ensemble) functions.push(...this.combination(whole, ensemble));
    else functions.push(this.ensemble(whole, [], ensemblesOf(model)[0]));
    return functions.concat(this.trees);
  }

  private returning(signature: FunctionSignature, code: Code): Line[] {
    return this.language.define(signature, this.writer.statement("return ", code));
  }

  private tree(nodes: readonly SavedNode[], scope: Scope, answer: Answer): Line[] {
    return spellingOf(nodes, this.writer.tree(nodes, scope, answer, false));
  }

  private ofInputs(name: string, returns: Answer, about?: string): FunctionSignature {
    return { name, parameter: ["x", "Inputs"], returns, about };
  }

  private ensemble(name: string, prefix: string[], ensemble: SavedEnsemble): Line[] {
    const { method, trees, initial = [], learningRate, linkScale = 1 } = ensemble;
    const { language, writer, isClass } = this;
    const { use } = writer;
    const { aggregation, link } = savedCombining(ensemble, this.model.classes?.length ?? 0);
    const answer = !isClass || aggregation === "sum" ? "number" : aggregation === "vote" ? "Label" : "number[]";
    const calls = trees.map(({ nodes }, at) => {
      const tree = language.privateName([...prefix, "tree", String(at + 1)]);
      this.trees.push(language.define(this.ofInputs(tree, answer), this.tree(nodes, this.scope, answer)));
      return `${tree}(x)`;
    });
    let code: Code;
    if (aggregation === "sum") {
      const sums = call(use("boost"), list(initial.map(String)), String(learningRate), list(calls));
      const scores = linkScale === 1 ? sums : call(use("scaled"), sums, String(linkScale));
      const outputs = link === "identity" ? scores : call(use(linkHelpers[link]), scores);
      code = link === "identity" || link === "logit" ? surround("", outputs, "[0]") : outputs;
    } else if (aggregation !== "mean") {
      const ballots = calls.map((ballot, at) => `[${ballot}, ${trees[at].vote ?? 1}]`);
      code = call(use(isClass ? "voteShares" : "votedMedian"), list(ballots));
    } else {
      code = call(use(isClass ? "meanShares" : "mean"), list(calls));
    }
    return this.returning(this.ofInputs(name, this.outputs, `${modelNames[method]}.`), code);
  }

  private combination(name: string, { method, parts, weights = [], inputs = [], top }: SavedMetaEnsemble): Line[][] {
    const { language, writer, isClass } = this;
    const signature = this.ofInputs(name, this.outputs, `${modelNames[method]}.`);
    // A top tree that is one leaf has no use for the parts.
    if (top?.length === 1) return [language.define(signature, this.tree(top, this.scope, this.outputs))];
    const prefixes = parts.map((part) => this.partNames.claim(part.method).split("_"));
    const functions = parts.map((part, at) => this.ensemble(language.privateName(prefixes[at]), prefixes[at], part));
    const calls = prefixes.map((prefix) => `${language.privateName(prefix)}(x)`);
    if (!top) {
      const weighted = list(calls.map((part, at) => `[${part}, ${weights[at]}]`));
      return [this.returning(signature, call(writer.use(isClass ? "blendShares" : "blend"), weighted)), ...functions];
    }
    const stacked = stackedInputs(top, inputs);
    const scope = { inputs: stacked, names: writer.nameInputs(stacked) };
    // Lest a variable hide the function of the same name.
    for (const [column, variable] of scope.names) scope.names.set(column, language.variableName(["by", variable]));
    const spread = isClass ? language.operators.spread : "";
    const gathered = writer.statement(language.declare("outputs"), list(calls.map((part) => spread + part)));
    const body = [
      ...gathered,
      ...declarations(scope, writer, ({ column }) => `outputs[${inputs.indexOf(column)}]`),
      ...this.tree(top, scope, this.outputs),
    ];
    return [language.define(signature, body), ...functions];
  }
}
