// A saved model as code, rules, a picture or a report.
import { type Notice, UsageError } from "../base/problems";
import type { SavedModel } from "../model/format";

export const exportFormats = [
  "python",
  "typescript",
  "javascript",
  "sql",
  "rules",
  "dot",
  "mermaid",
  "svg",
  "html",
] as const;

export const sqlDialects = ["standard", "mysql", "spark"] as const;

export interface ExportChoices {
  format: (typeof exportFormats)[number];
  dialect?: (typeof sqlDialects)[number];
  /** The table that SQL selects from. */
  table?: string;
  /** The tree of an ensemble that rules and pictures show. */
  member?: number;
  /** For the report. */
  notices?: Notice[];
}

export function exportModel(
  _model: SavedModel,
  { format }: ExportChoices,
): { text: string; spans?: { node: number; line: number; endLine: number }[] } {
  throw new UsageError(`Export to ${format} is not built yet.`);
}
