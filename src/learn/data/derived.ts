// The training set of a table with derived columns. A target must not be predicted from what it is made of unawares.
import type { Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { listSome } from "../../base/text";
import { formulasFor, sharingSources, sourcesOf } from "../../expression/formulas";
import { findColumn, findColumns } from "../../table/columns";
import type { Table } from "../../table/types";
import { prepareTrainingSet, type TrainingSet, type TrainingSetOptions } from "./training-set";

/** The target that is asked for, or else the file's own last column. */
function targetName(table: Table, asked: string | undefined): string {
  const { columns, derived = [] } = table;
  return findColumn(table, asked ?? columns[columns.length - derived.length - 1].name, "choose-target").name;
}

/** Why columns have to do with the target, to follow "since". */
export function kinship({ derived = [] }: Table, target: string, names: readonly string[]): string {
  const isDerived = (column: string): boolean => derived.some(({ name }) => name === column);
  const [them, they] = names.length > 1 ? ["them", "they are"] : ["it", "it is"];
  if (!isDerived(target)) return `${they} computed from the target, "${target}"`;
  if (!names.some(isDerived)) return `the target, "${target}", is computed from ${them}`;
  return `the target, "${target}", is computed from ${them} or from the same columns`;
}

function kinNotices(table: Table, target: string, leftOut: string[], used: string[]): Notice[] {
  const subject = (names: string[]): string =>
    `${listSome(names.map((name) => `"${name}"`))} ${names.length > 1 ? "are" : "is"}`;
  const notices: Notice[] = [];
  if (leftOut.length > 0) {
    const message = `${subject(leftOut)} left out, since ${kinship(table, target, leftOut)}.`;
    notices.push({ kind: "target-sources", level: "info", message, settings: ["include"] });
  }
  if (used.length > 0) {
    const message = `${subject(used)} used, though ${kinship(table, target, used)}. The tree may only be finding that formula again.`;
    // The formula can be found again only from all that it reads.
    const known = used.flatMap((name) => sourcesOf(table.derived, name));
    const givesAway = sourcesOf(table.derived, target).every((source) => known.includes(source));
    notices.push({ kind: "target-sources-used", level: givesAway ? "warning" : "info", message });
  }
  return notices;
}

/** Leaves out the columns that share a source with the target unless they are named, and records the formulas. */
export async function prepareWithDerived(
  table: Table,
  options: TrainingSetOptions,
  executor: Executor,
): Promise<TrainingSet> {
  if (!table.derived) return prepareTrainingSet(table, options, executor);
  const target = targetName(table, options.target);
  const namesIn = (list: string[] = []): string[] => Array.from(findColumns(table, list), ({ name }) => name);
  const [features, included, ignored] = [options.features, options.include, options.ignore].map(namesIn);
  const kin = sharingSources(table.derived, target);
  const leftOut = features.length > 0 ? [] : kin.filter((name) => ![...included, ...ignored].includes(name));
  const prepared = await prepareTrainingSet(table, { ...options, target, ignore: [...ignored, ...leftOut] }, executor);
  const { signature } = prepared;
  const names = signature.features.map(({ name }) => name);
  const derived = formulasFor(table.derived, [
    ...names,
    target,
    ...namesIn(options.exposure ? [options.exposure] : []),
  ]);
  const used = kin.filter((name) => names.includes(name));
  return {
    ...prepared,
    signature: { ...signature, derived: derived.length > 0 ? derived : undefined },
    notices: [...kinNotices(table, target, leftOut, used), ...prepared.notices],
  };
}
