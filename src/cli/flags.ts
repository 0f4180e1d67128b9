// The command line's flags. Those for training come from the one list of options.
import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import * as v from "valibot";
import { columnTypeSchema, quoteNames, type Reading, type Source } from "../base/reading";
import { type OptionName, type OptionSpec, type Options, optionSpecs, parseOptions } from "../model/options";

export interface ReadingFlags
  extends Pick<Reading, "delimiter" | "quote" | "headerLine" | "headerRows" | "lastLine" | "decimal" | "dateOrder"> {
  sheet?: string;
  encoding?: string;
  missingMarker?: string[];
  type?: Reading["columns"];
  sample?: number;
  seed?: number;
  threads?: number;
}

function toNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function wholeFrom(least: number): (text: string) => number {
  return (text) => {
    if (Number.isSafeInteger(toNumber(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
  };
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function collectType(text: string, earlier: Reading["columns"] = []): Reading["columns"] {
  const at = text.lastIndexOf("=");
  const type = text.slice(at + 1);
  if (at > 0 && v.is(columnTypeSchema, type)) return [...earlier, { name: text.slice(0, at), type }];
  throw new InvalidArgumentError(`It must be a column's name, "=", and one of ${columnTypeSchema.options.join(", ")}.`);
}

/** The flag of a training option or a reading choice. A repeatable flag gives one item, so it is singular. */
export function flagName(name: string): string {
  const own =
    (optionSpecs as Record<string, OptionSpec>)[name]?.flag ?? name.replace(/^missingMarkers$/, "missingMarker");
  return `--${own.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function flagFor(name: string, spec: OptionSpec): Option {
  const flag = flagName(name);
  switch (spec.kind) {
    case "switch":
      return new Option(flag, spec.description);
    case "choice":
      return new Option(`${flag} <name>`, spec.description).choices(spec.choices);
    case "column":
    case "class":
    case "condition":
      return new Option(`${flag} <${spec.kind}>`, spec.description);
    case "columns":
      return new Option(`${flag} <column>`, `${spec.description} Repeatable.`).argParser(collect);
    case "formulas":
      return new Option(`${flag} <name=expression>`, `${spec.description} Repeatable.`).argParser(collect);
    default:
      return new Option(`${flag} <number>`, spec.description).argParser(toNumber);
  }
}

export function withTrainingFlags(command: Command): Command {
  command.optionsGroup("Training:");
  for (const [name, spec] of Object.entries(optionSpecs)) command.addOption(flagFor(name, spec));
  return withReadingFlags(command).option(
    "--sample <rows>",
    "Read only a seeded sample of this many rows.",
    wholeFrom(1),
  );
}

export function withReadingFlags(command: Command): Command {
  return command
    .optionsGroup("Reading (found from the file unless given):")
    .option(
      "--encoding <name>",
      "The text's encoding, such as windows1252. Default: as a byte-order mark says, or utf8.",
    )
    .option("--sheet <name>", "The sheet of a workbook. Needed only if several hold tables.")
    .option("--delimiter <character>", "The separator: a character, or tab.")
    .addOption(new Option("--quote <kind>", "The quotes that enclose cells.").choices(quoteNames))
    .option("--header-line <line>", "The line that names the columns; 0 for none.", wholeFrom(0))
    .option("--header-rows <count>", "How many rows the header takes, units and questions included.", wholeFrom(0))
    .option("--last-line <line>", "The line of the table's last row.", wholeFrom(1))
    .option("--missing-marker <text>", "Another cell that means no value. Repeatable.", collect)
    .addOption(new Option("--decimal <mark>", "The decimal mark.").choices([".", ","]))
    .addOption(new Option("--date-order <order>", "The order of day, month and year.").choices(["dmy", "mdy", "ymd"]))
    .option("--type <column=type>", "Read a column as number, category or date. Repeatable.", collectType)
    .option("--threads <count>", "How many threads to work on. Default: one for each core.", wholeFrom(1));
}

export function optionsFrom(flags: Record<string, unknown>): Options {
  const names = Object.keys(optionSpecs) as OptionName[];
  return parseOptions(
    Object.fromEntries(names.map((name) => [name, flags[(optionSpecs[name] as OptionSpec).flag ?? name]])),
  );
}

export function sourceAt(path: string, encoding?: string): Source & { path: string } {
  return { id: resolve(path), path: resolve(path), name: basename(path), encoding };
}

export function readingFrom(flags: ReadingFlags): Reading {
  const {
    delimiter,
    quote,
    headerLine,
    headerRows,
    lastLine,
    decimal,
    dateOrder,
    missingMarker,
    type,
    sample,
    seed = 0,
  } = flags;
  const reading = {
    sheet: flags.sheet,
    delimiter,
    quote,
    headerLine,
    headerRows,
    lastLine,
    decimal,
    dateOrder,
    missingMarkers: missingMarker,
    columns: type,
    sample: sample && { rows: sample, seed },
  };
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== undefined));
}
