// The CSV of predictions: each row's own cells, then its derived columns, its answer and, in a single tree, its route.
import type { SavedModel } from "../model/format/schema";
import type { Model } from "../model/model";
import { depthFirst, parentsOf } from "../model/nodes";
import { conditionsTo } from "../model/words";
import { csvCell, csvCells, csvLine } from "../table/csv/write";
import { spellCell } from "../table/rows";
import type { Column } from "../table/types";
import { forSpreadsheet, type Routes } from "./routes";

/** With long rules, a batch's lines could outgrow one string. */
const PIECE_CHARACTERS = 2 ** 20;

export interface OutputDialect {
  delimiter: string;
  hasDecimalComma: boolean;
}

interface Answers {
  outputs: Float64Array;
  decided: Float64Array;
}

/** `header` is the file's own, and `names` are its columns' unique names. */
export function headerLine(model: Model, header: string[], names: string[], delimiter: string): string {
  const taken = new Set(names);
  const added = [
    ...(model.derived?.map(({ name }) => name) ?? []),
    "prediction",
    ...model.classes.map((label) => `probability_${label}`),
    ...(model.predictor.method === "tree" ? ["leaf", "rule", "routing"] : []),
  ].map((stem) => {
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
    taken.add(name);
    return name;
  });
  return csvLine([...header, ...added], delimiter);
}

export class LineWriter {
  /** The saved number of each node of the loaded tree. */
  private readonly ids: number[];
  private readonly parents: Int32Array;
  /** Cells that are the same for all rows that end at a node, already written. */
  private readonly answersAt = new Map<number, string>();
  private readonly rulesAt = new Map<number, string>();

  constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
    private readonly dialect: OutputDialect,
  ) {
    this.ids = depthFirst(saved.nodes);
    this.parents = parentsOf(saved.nodes);
  }

  /** `written` has each row's own cells, and `columns` include the derived ones. */
  write(written: string[], columns: Column[], answers: Answers, routes: Routes): string[] {
    const { delimiter } = this.dialect;
    const derived = (this.model.derived ?? []).map(({ name }) => columns.find((column) => column.name === name));
    const pieces: string[] = [];
    let text = "";
    for (let row = 0; row < written.length; row++) {
      text += written[row];
      for (const column of derived) text += delimiter + this.derivedCell(column as Column, row);
      text += routes.ends ? this.treeCells(answers, routes, row) : `${delimiter}${this.answerCells(answers, row)}\n`;
      if (text.length < PIECE_CHARACTERS && row < written.length - 1) continue;
      pieces.push(text);
      text = "";
    }
    return pieces;
  }

  private spell(value: number): string {
    return this.dialect.hasDecimalComma ? String(value).replace(".", ",") : String(value);
  }

  private derivedCell(column: Column, row: number): string {
    const cell = spellCell(column, row);
    return csvCell(cell && column.type === "number" ? this.spell(Number(cell)) : cell, this.dialect.delimiter);
  }

  private answerCells({ outputs, decided }: Answers, row: number): string {
    const { classes } = this.model;
    const cells = [classes.length > 0 ? classes[decided[row]] : this.spell(decided[row])];
    for (let label = 0; label < classes.length; label++) cells.push(this.spell(outputs[row * classes.length + label]));
    return csvCells(cells, this.dialect.delimiter);
  }

  private ruleCells(end: number): string {
    const { nodes, columns } = this.saved;
    const leaf = this.ids[end];
    const rule = conditionsTo(nodes, leaf, columns, this.parents).map(forSpreadsheet).join(" and ") || "all rows";
    return csvCells(["", String(leaf), rule, ""], this.dialect.delimiter);
  }

  /** The rest of a row's line. Only a row that is shared among branches has an answer of its own. */
  private treeCells(answers: Answers, { ends, detours }: Routes, row: number): string {
    const { delimiter } = this.dialect;
    const end = (ends as Int32Array)[row];
    const detour = detours.get(row);
    let answer = detour?.isShared ? undefined : this.answersAt.get(end);
    if (answer === undefined) {
      answer = delimiter + this.answerCells(answers, row);
      if (!detour?.isShared) this.answersAt.set(end, answer);
    }
    let rule = this.rulesAt.get(end);
    if (rule === undefined) {
      rule = this.ruleCells(end);
      this.rulesAt.set(end, rule);
    }
    return `${answer}${rule}${detour ? csvCell(detour.text, delimiter) : ""}\n`;
  }
}
