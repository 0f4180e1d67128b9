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
  /** Those that were asked for, from the first on. */
  trees: Section[];
  treeCount: number;
  /** The training parameters, by name. */
  parameters: Map<string, string>;
  /** The JSON that the Python package appends: the levels of a data frame's category columns. */
  pandasCategorical?: string;
}

/** `blocks` are the header and the trees. A tree's begins in its title line, which holds nothing to read. */
function sectionsOf(blocks: readonly string[]): Section[] {
  let line = 0;
  return blocks.map((block, at) => {
    const section = new Section(at === 0 ? "the header" : `the tree on line ${line + 1}`);
    block.split("\n").forEach((text, place) => {
      line++;
      if (text.startsWith("<<<<<<<")) throw new Damage(`line ${line} starts a merge conflict`);
      if (text && (at === 0 || place > 0)) section.add(text, line);
    });
    return section;
  });
}

export function splitSections(content: string, mostTrees: number): Sections {
  const text = withLineFeeds(content);
  const end = text.indexOf("\nend of trees");
  const cutShort = (): Damage => new Damage(`it is cut short at line ${text.split("\n").length}`);
  if (end < 0) throw cutShort();
  const blocks = text.slice(0, end).split("\nTree=");
  const [header, ...trees] = sectionsOf(blocks.slice(0, 1 + mostTrees));
  const treeCount = blocks.length - 1;
  const listed = header.text("tree_sizes")?.split(" ").filter(Boolean).length ?? treeCount;
  if (listed !== treeCount) throw header.fault("tree_sizes", `lists ${listed} trees, but there are ${treeCount}`);

  const rest = text.slice(end).split("\n");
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
    treeCount,
    parameters,
    pandasCategorical: rest.findLast((line) => line.startsWith(key))?.slice(key.length),
  };
}
