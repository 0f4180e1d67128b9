// What can be asked of an export, apart from the code that writes it, so that a menu need not load that.
import type { Notice } from "../base/errors";

const pictureFormats = ["dot", "mermaid", "svg", "html"] as const;
export const exportFormats = ["python", "typescript", "javascript", "sql", "rules", ...pictureFormats] as const;
export type ExportFormat = (typeof exportFormats)[number];

export function isPicture(format: ExportFormat): format is (typeof pictureFormats)[number] {
  return pictureFormats.some((picture) => picture === format);
}

export const sqlDialects = ["standard", "mysql", "spark"] as const;
export type SqlDialect = (typeof sqlDialects)[number];

export interface ExportChoices {
  format: ExportFormat;
  dialect?: SqlDialect;
  /** The table that SQL selects from. */
  table?: string;
  /** Code and SQL also give each class's probability, and a single tree's leaf. */
  details?: boolean;
  /** Code, SQL and rules have no surrogates and share no rows out. */
  plain?: boolean;
  /** An SVG is a picture for a slide. */
  slide?: boolean;
  /** An SVG is to become a PNG. */
  isForPng?: boolean;
  /** Of a slide. */
  title?: string;
}

export interface Exported {
  text: string;
  /** Where the export may answer differently from the model. */
  notices?: Notice[];
  /** For code and rules: the lines, from 1, that each node's branch takes, in an ensemble's `member`. Parents come first. */
  spans?: { member?: number; node: number; line: number; endLine: number }[];
}
