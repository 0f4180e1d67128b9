// dtree inspect: a saved model's nodes on a table, and where it cuts each column beside the table's best cut.
import { InputError } from "../base/errors";
import { countOf, formatCount, listSome } from "../base/text";
import type { SavedModel } from "../model/format/schema";
import type { ModelCuts, TreeOnTable } from "../model/given";
import type { Candidate } from "../model/views";
import { condition, formatMeasure, splitTitle, typeOf } from "../model/words";
import type { Action } from "./commands";
import { readingFrom, sourceAt } from "./flags";
import { aligned, tellNotices, watched, writeJson, writeLines } from "./terminal";

const LEVELS_SHOWN = 4;
/** So that the text grows no faster than the tree. */
const MAX_INDENT = 30;

interface ColumnCuts {
  cuts: ModelCuts;
  best?: Candidate;
}

function measure(value: number | undefined): string {
  return value === undefined ? "" : formatMeasure(value);
}

/** Nodes are numbered depth first, so each comes after its parent. */
function placesOf({ nodes, columns }: SavedModel): { depth: number; condition: string }[] {
  const places = [{ depth: 0, condition: "all rows" }];
  for (const [id, { split, children = [] }] of nodes.entries()) {
    if (!split) continue;
    const type = typeOf(columns, split.column);
    for (const [branch, child] of children.entries())
      places[child] = { depth: places[id].depth + 1, condition: condition(split, branch, type, LEVELS_SHOWN) };
  }
  return places;
}

function nodeLines(model: SavedModel, { criterion, classes, nodes }: TreeOnTable, hasTarget: boolean): string[] {
  const places = placesOf(model);
  const mix = classes.length > 0 ? `[${listSome(classes, LEVELS_SHOWN)}]` : criterion === "mae" ? "median" : "mean";
  const rows = nodes.map(({ rows, scored, gain }, id) => {
    const counts =
      scored?.counts &&
      `[${listSome(
        scored.counts.map((count) => Number(count.toFixed(2))),
        LEVELS_SHOWN,
      )}]`;
    const figures = [counts ?? measure(scored?.value), measure(scored?.impurity), measure(gain)];
    const indent = "  ".repeat(Math.min(places[id].depth, MAX_INDENT));
    return [String(id), formatCount(rows), ...(hasTarget ? figures : []), indent + places[id].condition];
  });
  return aligned([["node", "rows", ...(hasTarget ? [mix, criterion, "gain"] : []), "condition"], ...rows]);
}

function columnLines(columns: ColumnCuts[], hasTarget: boolean): string[] {
  const rows = columns.map(({ cuts: { column, type, splits, strongest }, best }) => {
    const rule = (split: Parameters<typeof splitTitle>[0] | undefined): string =>
      split ? splitTitle({ ...split, column: "" }, type, LEVELS_SHOWN).trim() : "-";
    const gains = [measure(strongest[0]?.gain), rule(best), measure(best?.gain)];
    return [column, formatCount(splits), rule(strongest[0]?.split), ...(hasTarget ? gains : [])];
  });
  return aligned([
    ["column", "splits", "model's main cut", ...(hasTarget ? ["gain", "best cut", "gain"] : [])],
    ...rows,
  ]);
}

export const inspect: Action = async (engine, [modelPath, file], flags) => {
  const input = { source: sourceAt(file, flags.encoding), reading: readingFrom(flags) };
  const subject = { modelFile: sourceAt(modelPath), given: input, target: flags.target };
  // This throws why the table does not suit the model, where `train` would draw the model without it.
  const { target } = await engine.call("findTarget", { subject }, watched);
  const asked = flags.tree ?? 1;
  const { model, given, ensemble, notices } = await engine.call("train", { subject, member: asked - 1 }, watched);
  const trees = ensemble?.members.length ?? 1;
  if (!given || asked > trees)
    throw new InputError(`The model has ${countOf(trees, "tree")}, so there is no tree ${asked}.`, {
      settings: ["tree"],
    });
  tellNotices(notices);

  const hasTarget = given.tree.nodes[0].scored !== undefined;
  const ranked = hasTarget ? (await engine.call("rankColumns", { subject }, watched)).splits : [];
  const columns: ColumnCuts[] = [];
  for (const { name } of given.table.columns) {
    const cuts = await engine.call("describeCuts", { subject, column: name }, watched);
    if (cuts?.isFeature) columns.push({ cuts, best: ranked.find(({ column }) => column === cuts.column) });
  }
  columns.sort((a, b) => (b.best?.gain ?? 0) - (a.best?.gain ?? 0));

  const { criterion, classes, nodes } = given.tree;
  if (flags.json) {
    return writeJson({
      target,
      criterion,
      classes,
      nodes: nodes.map((figures, id) => ({
        ...figures,
        split: model.nodes[id].split,
        children: model.nodes[id].children,
      })),
      columns: columns.map(({ cuts: { column, splits, strongest }, best }) => ({ column, splits, strongest, best })),
    });
  }
  const which = ensemble ? `Tree ${asked} of ${formatCount(trees)}` : "The tree";
  await writeLines([
    `${which} on ${given.table.name}${target === undefined ? "" : `, by ${target}`}`,
    "",
    ...nodeLines(model, given.tree, hasTarget),
    "",
    ...columnLines(columns, hasTarget),
  ]);
};
