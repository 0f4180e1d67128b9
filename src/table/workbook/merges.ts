// Cells that are merged down a column. Only the first holds the value, which a spreadsheet shows for all their rows.

export interface Merge {
  /** Counted from 0, and the rows from 1. */
  column: number;
  firstRow: number;
  lastRow: number;
}

/** Gives a function that fills in a row's cells from those above it. It must see the rows in their order. */
export function mergeFiller(merges: Merge[]): (row: number, cells: string[]) => void {
  const waiting = merges.toSorted((a, b) => b.firstRow - a.firstRow);
  const open = new Map<number, { lastRow: number; text: string }>();
  return (row, cells) => {
    for (let next = waiting.at(-1); next && next.firstRow <= row; next = waiting.at(-1)) {
      const text = next.firstRow === row && cells[next.column];
      if (text) open.set(next.column, { lastRow: next.lastRow, text });
      waiting.pop();
    }
    for (const [column, { lastRow, text }] of open) {
      if (row > lastRow) open.delete(column);
      else cells[column] ||= text;
    }
  };
}
