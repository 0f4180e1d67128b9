// What may be told about a table to someone who is not to see its rows.

/** A column with more levels than this is likely to name people or things. */
export const MANY_LEVELS = 100;

/** The fewest rows that a label or a figure may be about. A teaching table would have nothing left to tell with five. */
export function leastRowsToTell(tableRows: number): number {
  return tableRows < 50 ? 2 : 5;
}

/** Whether a level stands for a group of rows, and not for the few that it would point to. */
export function isCommonLevel(rows: number, levelCount: number, tableRows: number): boolean {
  return rows >= Math.max(leastRowsToTell(tableRows), levelCount > MANY_LEVELS ? tableRows / MANY_LEVELS : 0);
}
