// LightGBM's text model as sections of `key=value` lines: a header, and one for each tree.
import { countOf } from "../../base/text";
import { Damage } from "../../model/format/damage";
import { withLineFeeds } from "../../table/source";
import { excerpt } from "../refusals";

const INFINITIES = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

export class Section {
  private readonly fields = new Map<string, { text: string; line: number }>();

  /** `title` is what messages call it. */
  constructor(readonly title: string) {}

  add(text: string, line: number): void {
    const equals = text.indexOf("=");
    const key = equals < 0 ? text : text.slice(0, equals);
    if (this.fields.has(key)) throw new Damage(`line ${line} repeats ${excerpt(key)} in ${this.title}`);
    this.fields.set(key, { text: text.slice(key.length + 1), line });
  }

  text(key: string): string | undefined {
    return this.fields.get(key)?.text;
  }

  fault(key: string, cause: string): Damage {
    const line = this.fields.get(key)?.line;
    return new Damage(line ? `${key} on line ${line} ${cause}` : `${this.title} has no ${key}`);
  }

  words(key: string, count: number): string[] {
    const text = this.text(key);
    const words = text ? text.split(" ") : [];
    if (words.length !== count) throw this.fault(key, `has ${countOf(words.length, "value")}, and must have ${count}`);
    return words;
  }

  numbers(key: string, count: number): number[] {
    return this.words(key, count).map((word) => {
      const value = word ? Number(word) : NaN;
      if (!Number.isNaN(value)) return value;
      const infinity = INFINITIES.get(word);
      if (!infinity) throw this.fault(key, `has ${excerpt(word)} in place of a number`);
      return infinity;
    });
  }

  /** For figures that older releases, and trees of one leaf, leave out. */
  optionalNumbers(key: string, count: number): number[] {
    return this.text(key) ? this.numbers(key, count) : [];
  }

  /** Whole numbers from `least` to `most`. */
  integers(key: string, count: number, least: number, most: number): number[] {
    const values = this.numbers(key, count);
    const wrong = values.find((value) => !Number.isInteger(value) || value < least || value > most);
    if (wrong !== undefined) throw this.fault(key, `has ${wrong}, which is no whole number from ${least} to ${most}`);
    return values;
  }

  integer(key: string, least: number): number {
    return this.integers(key, 1, least, 2 ** 31 - 1)[0];
  }
}

export interface Sections {
  header: Section;
  trees: Section[];
  /** The training parameters, by name. */
  parameters: Map<string, string>;
  /** The JSON that the Python package appends: the levels of a data frame's category columns. */
  pandasCategorical?: string;
}

export function splitSections(text: string): Sections {
  const lines = withLineFeeds(text).split("\n");
  const end = lines.indexOf("end of trees");
  const cutShort = (): Damage => new Damage(`it is cut short at line ${lines.length}`);
  if (end < 0) throw cutShort();
  const sections = [new Section("the header")];
  for (let at = 0; at < end; at++) {
    const line = lines[at];
    if (line.startsWith("<<<<<<<")) throw new Damage(`line ${at + 1} starts a merge conflict`);
    if (line.startsWith("Tree=")) sections.push(new Section(`the tree on line ${at + 1}`));
    else if (line) sections[sections.length - 1].add(line, at + 1);
  }
  const [header, ...trees] = sections;
  const listed = header.text("tree_sizes")?.split(" ").filter(Boolean).length ?? trees.length;
  if (listed !== trees.length) throw header.fault("tree_sizes", `lists ${listed} trees, but there are ${trees.length}`);

  const rest = lines.slice(end);
  // The levels' names come last, and without them the model would read other values.
  const hasParameters = header.text("version") === "v4" || rest.includes("parameters:");
  if (hasParameters && !rest.includes("end of parameters") && !text.includes("pandas_categorical:")) throw cutShort();
  const parameters = new Map<string, string>();
  for (const line of rest) {
    const [, name, value] = /^\[(\w+): (.*)\]$/.exec(line) ?? [];
    if (name) parameters.set(name, value);
  }
  const key = "pandas_categorical:";
  return {
    header,
    trees,
    parameters,
    pandasCategorical: rest.findLast((line) => line.startsWith(key))?.slice(key.length),
  };
}
