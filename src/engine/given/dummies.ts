// A model that was fitted on `pandas.get_dummies` asks about `Contract_Two year`. Where a table has `Contract` instead,
// those splits become questions about its levels.
import type { Notice } from "../../base/errors";
import { listSome } from "../../base/text";
import type { SavedColumn, SavedModel, SavedNode } from "../../model/format/schema";
import { savedTrees } from "../../model/nodes";
import { isImported } from "../../predict/expected";
import { asCategory } from "../../table/columns";
import type { Column } from "../../table/types";
import { plainSpelling, quoted } from "../../table/values/labels";

/** A column that dummies were made of. */
interface Source {
  column: SavedColumn;
  /** The level that each marks, or null for gaps. */
  dummies: Map<string, string | null>;
  isUnsure: boolean;
}

export interface Folded {
  saved: SavedModel;
  /** Other rows could show more: a level whose name had spaces, or that some columns are dummies after all. */
  isUnsure: boolean;
  notices: Notice[];
}

/** As LightGBM writes a name. */
const underscored = (name: string): string => name.replaceAll(" ", "_");

/** The columns with an underscore that are only ever cut between 0 and 1. */
export function possibleDummies(saved: SavedModel): Set<string> {
  if (!isImported(saved) || saved.derived || (saved.ensemble && !("trees" in saved.ensemble))) return new Set();
  const numbers = saved.columns.filter(({ name, type, zeroIsMissing }) => {
    return type === "number" && !zeroIsMissing && name.includes("_");
  });
  const names = new Set(numbers.map(({ name }) => name));
  for (const nodes of names.size > 0 ? savedTrees(saved) : []) {
    for (const { split } of nodes) {
      if (!split) continue;
      if (split.surrogates) return new Set();
      const threshold = split.threshold ?? NaN;
      if (!(threshold >= 0 && threshold < 1)) names.delete(split.column);
    }
  }
  return names;
}

/** By column, its dummies' names and what follows its own name in them. The longest name that fits wins. */
function groupByColumn(names: Iterable<string>, columns: readonly Column[]): Map<Column, Map<string, string>> {
  const byName = new Map(columns.map((column) => [underscored(column.name), column]));
  const groups = new Map<Column, Map<string, string>>();
  for (const name of names) {
    const ends = Array.from(name.matchAll(/_/g), ({ index }) => index);
    const end = ends.findLast((at) => byName.has(underscored(name.slice(0, at))));
    const column = end === undefined ? undefined : byName.get(underscored(name.slice(0, end)));
    if (!column || end === undefined || column.type === "date") continue;
    groups.set(column, (groups.get(column) ?? new Map()).set(name, name.slice(end + 1)));
  }
  return groups;
}

/** Undefined unless the column bears the names out. */
function sourceOf(column: Column, endings: Map<string, string>): Source | undefined {
  const present = asCategory(column).levels.map(plainSpelling);
  const spellings = new Map(present.map((level) => [underscored(level), level]));
  for (const level of present) spellings.set(level, level);
  const isNumber =
    column.type === "number" && [...endings.values()].every((ending) => /^(nan|-?\d+(\.\d+)?)$/.test(ending));
  const dummies = new Map<string, string | null>();
  for (const [name, ending] of endings) {
    const own = isNumber ? String(Number(ending)) : plainSpelling(ending);
    const seen = spellings.get(own) ?? spellings.get(own.replace(/^_+|_+$/g, ""));
    dummies.set(name, seen ?? (ending === "nan" ? null : own));
  }
  const marked = new Set([...dummies.values()].filter((level) => level !== null));
  const unmarked = present.filter((level) => !marked.has(level));
  // `drop_first` leaves one level without a dummy, and a few rows may all have it.
  if (unmarked.length > 1 && unmarked.length === present.length) return undefined;
  const levels = [...(unmarked.length === 1 ? unmarked : []), ...marked];
  return {
    column: { name: column.name, type: "category", from: isNumber ? "number" : undefined, levels },
    dummies,
    isUnsure: levels.some((level) => level.includes("_") && !spellings.has(level)),
  };
}

function withLevels(saved: SavedModel, sources: ReadonlyMap<string, Source>): SavedModel {
  const columns = new Set<SavedColumn>();
  const importances = new Map<string, number>();
  for (const own of saved.columns) {
    const column = sources.get(own.name)?.column ?? own;
    columns.add(column);
    importances.set(column.name, (importances.get(column.name) ?? 0) + (saved.importances?.[own.name] ?? 0));
  }
  const folded = (nodes: SavedNode[]): SavedNode[] =>
    nodes.map((node) => {
      const source = node.split && sources.get(node.split.column);
      if (!node.split || !source) return node;
      const { threshold: _threshold, stated: _stated, ...figures } = node.split;
      const { name, levels = [] } = source.column;
      const level = source.dummies.get(figures.column) ?? null;
      const [categories, missingGoesTo] = level === null ? [[[], levels], 0] : [[[level], []], 1];
      const split = { ...figures, column: name, categories, missingGoesTo, otherGoesTo: 1 };
      return { ...node, split, children: node.children?.toReversed() };
    });
  const { ensemble } = saved;
  return {
    ...saved,
    columns: [...columns],
    importances: saved.importances && Object.fromEntries(importances),
    nodes: folded(saved.nodes),
    ensemble:
      ensemble && "trees" in ensemble
        ? { ...ensemble, trees: ensemble.trees.map((tree) => ({ ...tree, nodes: folded(tree.nodes) })) }
        : ensemble,
  };
}

/** `matched` has the table's column for each of the model's that it has by name. */
export function foldDummies(saved: SavedModel, columns: readonly Column[], matched: Map<string, Column>): Folded {
  const isWhole = saved.columns.every(({ name }) => matched.has(name));
  const lacking = isWhole ? [] : [...possibleDummies(saved)].filter((name) => !matched.has(name));
  const taken = new Set(matched.values());
  const groups = groupByColumn(
    lacking,
    columns.filter((column) => !taken.has(column)),
  );
  const found = Array.from(groups, ([column, endings]) => sourceOf(column, endings));
  const isUnsure = found.some((source) => source?.isUnsure ?? true);
  const sources = found.filter((source) => source !== undefined);
  if (sources.length === 0) return { saved, isUnsure, notices: [] };
  const byDummy = new Map(
    sources.flatMap((source) => Array.from(source.dummies.keys(), (name) => [name, source] as const)),
  );
  const message =
    `The model's columns such as ${quoted([...byDummy.keys()][0])} are taken to mark levels of ` +
    `${listSome(sources.map(({ column }) => quoted(column.name)))}, as those of pandas' get_dummies do.`;
  return {
    saved: withLevels(saved, byDummy),
    isUnsure,
    notices: [{ kind: "assumed-dummies", level: "info", message }],
  };
}
