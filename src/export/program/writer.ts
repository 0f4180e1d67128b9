// Writes statements and trees in one language, and remembers which helper functions they call.
import type { Decision } from "../../model/decisions/decision";
import type { SavedNode } from "../../model/format/schema";
import { sharesRows, support } from "../about";
import { type Branch, classOf, depthFirstRanks, stepsOf, type Test } from "../branches";
import { type ExportedColumn, type ExportedColumns, spellMoment, type Value } from "../inputs";
import type { Line } from "../lines";
import { Names, quote, wordsOf } from "../names";
import {
  type Answer,
  type AnyHelperName,
  type Code,
  call,
  flat,
  type Language,
  layOut,
  list,
  surround,
} from "./language";

/** The inputs that a tree may ask about, and what the code calls each. */
export interface Scope {
  inputs: ExportedColumns;
  names: ReadonlyMap<string, string>;
}

/** The code's own variables and functions, which no column may hide. */
const OWN_NAMES = ["row", "x", "pieces", "outputs", "predict"];
const DERIVED = "derived";

export class Writer {
  readonly used = new Set<AnyHelperName>();
  /** The function that computes derived columns, if there are any, and what its result calls each. */
  derivation?: { name: string; fields: ReadonlyMap<string, string> };

  /** `decision` is for the labels of a tree that stands alone. An ensemble's trees vote for their likeliest class. */
  constructor(
    readonly language: Language,
    private readonly classes: readonly string[],
    private readonly decision?: Decision,
  ) {}

  readonly use = (helper: AnyHelperName): string => {
    this.used.add(helper);
    return this.helperName(helper);
  };

  helperName(helper: AnyHelperName): string {
    const name = this.language.privateName(wordsOf(helper));
    return helper === "Pieces" ? name.replace("p", "P") : name;
  }

  /** A variable for each input. */
  nameInputs(inputs: ExportedColumns): Map<string, string> {
    return this.nameColumns(inputs.keys(), this.derivation ? ["derive", DERIVED] : []);
  }

  nameColumns(columns: Iterable<string>, reserved: readonly string[]): Map<string, string> {
    const { keywords, helpers, variableName } = this.language;
    const helperNames = Object.keys(helpers).map((helper) => this.helperName(helper as AnyHelperName));
    const names = new Names([...keywords, ...OWN_NAMES, ...helperNames, ...reserved]);
    return new Map(Array.from(columns, (column) => [column, names.claim(variableName(wordsOf(column)))]));
  }

  statement(before: string, code: Code, depth: number = 1): Line[] {
    return layOut(surround(before, code, this.language.terminator), depth, this.language);
  }

  /** What must come before any input is read. */
  deriving(): Line[] {
    return this.derivation ? this.statement(this.language.declare(DERIVED), `${this.derivation.name}(row)`) : [];
  }

  /** A column's value as it stands in the row, unless that stands for "missing". */
  cell({ column, markers }: ExportedColumn): Code {
    const cell = this.language.cell(column);
    return markers.length > 0 ? call(this.use("unless"), cell, list(markers.map(quote))) : cell;
  }

  /** An input's value, from the row. */
  read(input: ExportedColumn): string {
    const value = this.typed(input);
    return input.zeroIsMissing ? `${this.use("unlessZero")}(${value})` : value;
  }

  private typed(input: ExportedColumn): string {
    const { column, kind, countsBooleans, isDerived } = input;
    const cell = isDerived ? `${DERIVED}.${this.derivation?.fields.get(column)}` : this.cell(input);
    if (isDerived && (kind === "number" || kind === "date")) return flat(cell);
    const value = flat(call(this.use(countsBooleans ? "flagOrNumber" : kind === "flag" ? "text" : kind), cell));
    return kind === "flag" ? this.language.lowerCase(value) : value;
  }

  /**
   * The body of a function that takes a row down a tree. `withNotes` says how many rows each answer rests on.
   * Only a tree that shares no rows out can answer with its leaf.
   */
  tree(nodes: readonly SavedNode[], scope: Scope, answer: Answer | "leaf", withNotes: boolean): Line[] {
    const { language } = this;
    const ranks = sharesRows(nodes) ? depthFirstRanks(nodes) : undefined;
    const lines = ranks
      ? this.statement(language.declare("pieces") + language.operators.construct, call(this.use("Pieces")))
      : [];
    for (const step of stepsOf(nodes, scope.inputs)) {
      const { node } = step;
      const depth = step.depth + 1;
      let written: Line[] = [];
      if (step.kind === "open") {
        const { branch } = step;
        const condition = ranks ? this.portion("pieces.enter", branch, scope) : this.condition(branch, scope);
        written = layOut(surround(language.ifBlock.before, condition, language.ifBlock.after), depth, language);
      } else if (step.kind === "close" && language.ifBlock.end) {
        written = [{ text: language.ifBlock.end, depth }];
      } else if (step.kind === "last" && ranks) {
        written = this.statement("", this.portion("pieces.follow", step.branch, scope), depth);
      } else if (step.kind === "answer") {
        written = ranks
          ? this.statement("", call("pieces.end", String(ranks[node]), this.outputs(nodes[node])), depth)
          : this.statement("return ", answer === "leaf" ? String(node) : this.answer(nodes[node], answer), depth);
        const label =
          (ranks || answer === "leaf") && nodes[node].counts ? `${this.answer(nodes[node], "Label")}: ` : "";
        if (withNotes) written[0].note = step.stops ? "any other level" : label + support(nodes[node], this.decision);
      }
      for (const line of written) lines.push({ ...line, node });
    }
    if (!ranks) return lines;
    const mixed = answer === "number" ? "pieces.mix()[0]" : "pieces.mix()";
    return lines.concat(this.statement("return ", answer === "Label" ? this.decide(mixed) : mixed));
  }

  /** The class predicted, given the code for the classes' shares. */
  decide(shares: string, decision: Decision | undefined = this.decision): string {
    if (!decision) return `${this.use("likeliest")}(${shares})`;
    return `${this.use("withCutoff")}(${shares}, ${decision.positive}, ${decision.cutoff})`;
  }

  answer(node: SavedNode, answer: Answer): Code {
    if (answer === "Label") return quote(this.classes[classOf(node, this.decision)]);
    return answer === "number" ? String(node.value) : this.outputs(node);
  }

  private outputs({ counts, probabilities = counts, value }: SavedNode): Code {
    return probabilities ? call(this.use("shares"), list(probabilities.map(String))) : `[${value}]`;
  }

  private literal(input: ExportedColumn, value: Value): string {
    if (typeof value === "string") return quote(this.language.tidy(value));
    return input.kind === "date" ? `${this.use("date")}(${quote(spellMoment(input, value))})` : String(value);
  }

  private literals(input: ExportedColumn, values: readonly Value[]): string[] {
    return values.map((value) => this.literal(input, value));
  }

  /** True, false, or the language's null for unknown. */
  private test(test: Test, { names }: Scope): Code {
    const { input } = test;
    const operands =
      "threshold" in test
        ? [this.literal(input, test.threshold)]
        : [test.levels, ...(test.kind === "among" ? [test.others] : [])].map((set) => list(this.literals(input, set)));
    return call(this.use(test.kind), names.get(input.column) as string, ...operands);
  }

  private portion(method: string, { tests, otherwise }: Branch, scope: Scope): Code {
    const answers = tests.map((test) => this.test(test, scope));
    const answer = answers.length > 1 ? this.language.firstKnown(answers, undefined, this.use) : answers[0];
    return call(method, answer, String(Number(otherwise)));
  }

  /** Without surrogates it is a plain comparison, which a missing value (NaN or empty text) fails. */
  private condition({ tests, otherwise }: Branch, scope: Scope): Code {
    const { isIn, firstKnown, operators } = this.language;
    if (tests.length > 1) {
      const answers = tests.map((test) => this.test(test, scope));
      return firstKnown(answers, otherwise ? operators.yes : operators.no, this.use);
    }
    const [test] = tests;
    const { input } = test;
    const name = scope.names.get(input.column) as string;
    const missing = (): string => `${this.use("missing")}(${name})`;
    const orMissing = (code: Code): Code => (otherwise ? surround("", code, ` ${operators.or} ${missing()}`) : code);
    if ("threshold" in test) {
      return orMissing(`${name} ${test.kind === "atMost" ? "<=" : ">"} ${this.literal(input, test.threshold)}`);
    }
    const needsValue = test.kind === "noneOf" && !otherwise;
    const excludes = test.kind === "noneOf" || (test.kind === "among" && otherwise === true);
    const levels = test.kind === "among" && otherwise ? test.others : test.levels;
    if (levels.length === 0) {
      if (needsValue) return operators.not + missing();
      return excludes ? operators.yes : otherwise ? missing() : operators.no;
    }
    const listed = isIn(name, this.literals(input, levels), excludes);
    if (needsValue) return surround(`${operators.not}${missing()} ${operators.and} `, listed);
    return excludes ? listed : orMissing(listed);
  }
}
