// Puts a saved model into a table's words. Other libraries' files may lack the names of their columns, their target,
// their classes and their levels; once those are filled in, everything binds by name.
import { InputError, type Notice } from "../../base/errors";
import { countOf, listSome } from "../../base/text";
import type { SavedModel } from "../../model/format/schema";
import { savedTrees } from "../../model/nodes";
import { expectedColumns, isImported } from "../../predict/expected";
import { findColumn } from "../../table/columns";
import type { Column, Table } from "../../table/types";
import { quoted } from "../../table/values/labels";
import { foldDummies } from "./dummies";
import { arrayColumns, hasUnnamedColumns, matchByName, matchByPosition } from "./match-columns";
import { classesIn, evidentTarget, hasUnnamedTarget, possibleTargets, sortedLabels } from "./match-target";
import { CODES_WARNING, renamed } from "./rename";

export interface Adapted {
  saved: SavedModel;
  /** The column that holds the target, and all that could. */
  target?: string;
  possibleTargets: string[];
  /** Classes or levels were matched by their places among a column's sorted labels, or other rows could settle a name. */
  numbersLabels: boolean;
  /** What was assumed. */
  notices: Notice[];
}

export interface Adapting {
  /** What messages call the table. */
  name: string;
  /** Null for none. By default the model's own, or for an unnamed one the evident column. */
  target?: string | null;
  /** Takes no target or labels that nobody named, so that a prediction is the same whatever other columns there are. */
  neverGuesses?: boolean;
}

const assumed = (kind: string, message: string): Notice => ({ kind, level: "info", message });

/** For each category whose levels the model knows only by their codes: the highest that it names. */
export function numberedLevels(saved: SavedModel): Map<string, number> {
  const coded = saved.warnings?.flatMap(({ kind, column }) => (kind === CODES_WARNING ? (column ?? []) : [])) ?? [];
  const highest = new Map(coded.map((column) => [column, 0]));
  const raise = (column: string, levels: string[] = []): void => {
    for (const level of highest.has(column) ? levels : [])
      highest.set(column, Math.max(highest.get(column) ?? 0, Number(level)));
  };
  for (const { name, levels } of saved.columns) raise(name, levels);
  for (const nodes of coded.length > 0 ? savedTrees(saved) : []) {
    for (const { split } of nodes) if (split) raise(split.column, split.categories?.flat());
  }
  return highest;
}

/** A file with codes for levels was fitted on pandas' categories, which are numbered in sorted order. */
function levelLabels(saved: SavedModel, matched: Map<string, Column>, tableName: string): Map<string, string[]> {
  const labelled = new Map<string, string[]>();
  for (const [name, highest] of numberedLevels(saved)) {
    const column = matched.get(name);
    if (column?.type !== "category") continue;
    const labels = sortedLabels(column) ?? [];
    // Codes with a word or two among them are still codes.
    if (2 * labels.filter((label) => /^\d+(?:\.0)?$/.test(label)).length > labels.length) continue;
    if (labels.length <= highest) {
      throw new InputError(
        `The model knows the levels of ${quoted(column.name)} only by their numbers, up to ${highest}, and ${tableName} has ${countOf(labels.length, "level")}. Use a table with every level that it was fitted on, or write the numbers in that column.`,
      );
    }
    labelled.set(name, labels);
  }
  return labelled;
}

function numbering(labels: string[]): string {
  return listSome(labels.map((label, code) => `${code} is ${quoted(label)}`));
}

function badTarget(why: string): InputError {
  return new InputError(`${why}. Choose another target.`, { remedy: "choose-target" });
}

function whyUnfit({ classes }: SavedModel, column: Column): string {
  if (!classes) return `The model predicts a number, and ${quoted(column.name)} holds none`;
  const labels = sortedLabels(column) ?? [];
  const own = labels.length > 0 ? `${countOf(labels.length, "label")} (${listSome(labels.map(quoted))})` : "no values";
  return `The model has ${countOf(classes.length, "class", "classes")} (${listSome(classes)}), and ${quoted(column.name)} has ${own}`;
}

/** Beside an array's columns there is at most one more: one named as targets are, or else the last, or the first. */
function targetBesideArray(saved: SavedModel, table: Table): Column | undefined {
  const columns = arrayColumns(table, saved.columns.length, 1);
  if (columns.length !== saved.columns.length + 1) return undefined;
  const possible = possibleTargets(saved, columns, table);
  const ends = [columns[columns.length - 1], columns[0]];
  return evidentTarget(possible, table) ?? ends.find((column) => possible.includes(column)) ?? ends[0];
}

interface Matched {
  columns: Map<string, Column>;
  /** The column that is named as the target, or else the evident one, and all that could be it. */
  target?: Column;
  isGuessed: boolean;
  possibleTargets: Column[];
  notices: Notice[];
}

function match(saved: SavedModel, table: Table, { name, target: asked }: Adapting): Matched {
  const byName = matchByName(
    expectedColumns(saved).map((column) => column.name),
    table,
  );
  const named = typeof asked === "string" ? findColumn(table, asked, "choose-target") : byName.get(saved.target);
  byName.delete(saved.target);
  const isGuessed = !named;
  if (hasUnnamedColumns(saved) && byName.size === 0) {
    const target = named ?? targetBesideArray(saved, table);
    const columns = matchByPosition(saved, arrayColumns(table, saved.columns.length, 0, target), name);
    const pairs = listSome([...columns].map(([own, column]) => `${own} is ${quoted(column.name)}`));
    const notice = assumed(
      "assumed-positions",
      `The model's columns have no names, so they are matched by position: ${pairs}.`,
    );
    const possible = target ? possibleTargets(saved, table.columns, table) : [];
    return { columns, target, isGuessed, possibleTargets: possible, notices: [notice] };
  }
  const features = new Set(byName.values());
  if (named && features.has(named)) throw badTarget(`The model predicts from ${quoted(named.name)}`);
  const others = table.columns.filter((column) => !features.has(column));
  const possible = possibleTargets(saved, others, table);
  const target = named ?? (hasUnnamedTarget(saved) ? evidentTarget(possible, table) : undefined);
  return { columns: byName, target, isGuessed, possibleTargets: possible, notices: [] };
}

/** The target that is taken, with the model's classes in its words. */
function takeTarget(
  saved: SavedModel,
  { target: column, isGuessed, possibleTargets: possible }: Matched,
  { rowCount }: Table,
  { name, target: asked, neverGuesses }: Adapting,
): { target?: string; classes?: string[]; notices: Notice[] } {
  const isQuiet = neverGuesses && asked === undefined;
  if (asked === null || (isQuiet && isGuessed)) return { notices: [] };
  const labels = column && classesIn(saved, column, rowCount);
  if (column && !labels && asked) throw badTarget(whyUnfit(saved, column));
  if (!column || !labels) {
    const lack = hasUnnamedTarget(saved)
      ? "The model's file names no target"
      : `${name} has no ${quoted(saved.target)}`;
    const why = column && !isGuessed ? whyUnfit(saved, column) : lack;
    const choice = possible.length > 0 ? ` It could be ${listSome(possible.map((each) => quoted(each.name)))}.` : "";
    const notice: Notice = { ...assumed("no-target", `${why}, so nothing is scored.${choice}`), settings: ["target"] };
    return { notices: isQuiet ? [] : [notice] };
  }
  const target = column.name;
  const notices = isGuessed ? [assumed("assumed-target", `The target is taken to be ${quoted(target)}.`)] : [];
  if (labels.every((label, at) => label === saved.classes?.[at])) return { target, notices };
  if (isQuiet) return { notices: [] };
  const message = `The model's classes are only numbered, so they are taken to be the labels of ${quoted(target)} in sorted order: ${numbering(labels)}.`;
  return { target, classes: labels, notices: [...notices, assumed("assumed-classes", message)] };
}

export function adaptTo(file: SavedModel, table: Table, adapting: Adapting): Adapted {
  const names = expectedColumns(file).map((column) => column.name);
  const { saved, isUnsure, notices: ofDummies } = foldDummies(file, table.columns, matchByName(names, table));
  const { name, target: asked } = adapting;
  const found = match(saved, table, adapting);
  const { columns: matched } = found;
  const { target, classes, notices: ofTarget } = takeTarget(saved, found, table, adapting);
  const notices = [...ofDummies, ...found.notices, ...ofTarget];
  const levels = levelLabels(saved, matched, name);
  for (const [own, labels] of levels) {
    const column = matched.get(own)?.name ?? own;
    const message = `The model's levels of ${quoted(column)} are only numbered, so they are taken in sorted order, as pandas numbers them: ${numbering(labels)}. That holds if ${name} has just the levels that it was fitted on.`;
    notices.push({ kind: "assumed-levels", level: "warning", message, column });
  }
  // Formulas name our own models' columns, so those keep their names.
  const renames =
    isImported(saved) && !saved.derived ? [...matched].filter(([own, column]) => own !== column.name) : [];
  const columns = new Map(renames.map(([own, column]) => [own, column.name]));
  const ownTarget = target !== undefined && (asked || isImported(saved)) ? target : saved.target;
  return {
    saved: renamed(saved, { columns, levels, target: ownTarget, classes }),
    target,
    possibleTargets: found.possibleTargets.map((column) => column.name),
    numbersLabels: classes !== undefined || levels.size > 0 || isUnsure,
    notices,
  };
}
