// What can be asked of an export, apart from the code that writes it, so that a menu need not load that.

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
}

export interface Exported {
  text: string;
  /** For a single tree as code or rules: the lines, from 1, that each node's branch takes. Parents come first. */
  spans?: { node: number; line: number; endLine: number }[];
}
