// A saved model as code, rules, a picture or a report.

import { type Notice, UsageError } from "../base/errors";
import { sum } from "../base/numbers";
import { formatCount } from "../base/text";
import { type TreeSvgOptions, treeSvg } from "../drawing/tree-svg";
import type { SegmentTable } from "../model/decisions/segments";
import { loadModel } from "../model/format/load";
import type { SavedModel } from "../model/format/schema";
import { savedMember } from "../model/members";
import type { Model } from "../model/model";
import { savedTrees } from "../model/nodes";
import { ensembleTitle, modelTitle, queryNotes } from "./about";
import { type ExportChoices, type Exported, exportFormats, isPicture, sqlDialects } from "./formats";
import { treeDot, treeMermaid } from "./graphs";
import { tooLarge } from "./lines";
import { plainModel } from "./plain";
import { exportProgram } from "./program/program";
import { python } from "./program/python";
import { javascript, typescript } from "./program/script";
import { reportHtml } from "./report";
import { exportRules } from "./rules";
import { type Drawn, slideSvg } from "./slide";
import { exportSql } from "./sql/select";

/** Far past what a compiler or a viewer copes with, and short of what would exhaust a worker's memory. */
const MAX_NODES = { code: 1_000_000, picture: 100_000 };

type Choices = ExportChoices & { member?: number; notices?: Notice[]; segments?: SegmentTable } & Pick<
    TreeSvgOptions,
    "write"
  >;

/**
 * Code and rules hold a whole ensemble; a picture shows its one `member`. `notices` and `segments` go into the report.
 * A picture takes its member from `loaded` if that is given, and `model` then needs none of the ensemble's trees.
 */
export function exportModel(model: SavedModel, choices: Choices, loaded?: Model): Exported {
  const { format, dialect = "standard", member = 0 } = choices;
  checkChoice("format", format, exportFormats);
  checkChoice("SQL dialect", dialect, sqlDialects);
  checkSuits(choices);
  if (isPicture(format)) {
    return {
      text: pictureText(model, drawnOf(model, loaded ?? (model.ensemble && loadModel(model)), member), choices),
    };
  }
  checkSize(savedTrees(model), MAX_NODES.code);
  const written = choices.plain ? plainModel(model) : model;
  if (format === "rules") return exportRules(written, choices);
  if (format === "sql") return exportSql(written, choices);
  return exportProgram(written, { python, typescript, javascript }[format], choices);
}

function pictureText(model: SavedModel, drawn: Drawn, choices: Choices): string {
  const { format, notices = [], segments, isForPng, write } = choices;
  const { tree } = drawn;
  const titles = [`${model.target}: ${drawn.caption ?? drawn.title}`, ...queryNotes(model)];
  // These two show only the top of a large tree.
  if (choices.slide) return `${slideSvg(model, drawn, choices.title)}\n`;
  if (format === "mermaid") return treeMermaid(tree, titles);
  checkSize([tree.nodes], MAX_NODES.picture);
  if (format === "dot") return treeDot(tree, titles);
  if (format === "svg") return `${treeSvg(tree, { notes: queryNotes(model), isForPng, write })}\n`;
  return reportHtml(model, drawn, notices, segments);
}

function drawnOf(model: SavedModel, loaded: Model | undefined, member: number): Drawn {
  if (!loaded || loaded.predictor.method === "tree") return { tree: model, title: modelTitle(model) };
  const { model: tree, label, count } = savedMember(model, loaded, member);
  const caption = `${label} (one of ${formatCount(count)} trees)`;
  return { tree, title: ensembleTitle(model, loaded.predictor.method, count), caption };
}

function checkChoice(what: string, given: string, known: readonly string[]): void {
  if (!known.includes(given)) throw new UsageError(`There is no ${what} "${given}". Choose ${known.join(", ")}.`);
}

function checkSuits({ format, details, plain, slide, title }: ExportChoices): void {
  if (slide && format !== "svg") throw new UsageError("A slide is an SVG or a PNG.", { settings: ["slide"] });
  if (title !== undefined && !slide) {
    throw new UsageError("Only a slide takes a title.", { settings: ["slide"] });
  }
  if (details && (isPicture(format) || format === "rules")) {
    throw new UsageError("Only code and SQL can give probabilities and leaves.", { settings: ["details"] });
  }
  if (plain && isPicture(format)) {
    throw new UsageError("Only code, SQL and rules have a plain form.", { settings: ["plain"] });
  }
}

function checkSize(trees: readonly unknown[][], limit: number): void {
  const nodes = sum(trees.map(({ length }) => length));
  if (nodes > limit) throw tooLarge(`it has ${formatCount(nodes)} nodes, and the limit is ${formatCount(limit)}`);
}
