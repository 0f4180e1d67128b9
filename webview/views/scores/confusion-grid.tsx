// The confusion matrix as a grid: one stop for Tab, arrow keys within, and headings that stay put while it scrolls.
import { sum } from "d3-array";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../../../src/base/text";
import { formatPercent } from "../../../src/model/words";
import { FittedClass } from "./fitted-class";

export interface MatrixCell {
  actual: number;
  predicted: number;
}

export function isSameCell(cell: MatrixCell, other: MatrixCell | undefined): boolean {
  return cell.actual === other?.actual && cell.predicted === other.predicted;
}

/** With more classes than this, their names stand upright above narrow columns. */
const MOST_SIDE_BY_SIDE = 4;
const HEADING_WIDTH = 88;
const ROW_HEADING_WIDTH = 108;
const PAGE_STEP = 10;

interface GridProps {
  classes: string[];
  /** The classes that get a row and a column. */
  shown: number[];
  counts: number[][];
  chosen?: MatrixCell;
  onChoose?(cell: MatrixCell): void;
}

type MatrixPosition = [row: number, column: number];

function placeAfter(key: string, [row, column]: MatrixPosition, last: number): MatrixPosition | undefined {
  const moves: Record<string, MatrixPosition | undefined> = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - PAGE_STEP, column],
    PageDown: [row + PAGE_STEP, column],
    Home: [row, 0],
    End: [row, last],
  };
  return moves[key]?.map((at) => Math.max(0, Math.min(last, at))) as MatrixPosition | undefined;
}

/** Enough colour to see a single row by, and little enough to read the count through. */
function tint(share: number, isRight: boolean): string {
  const strength = Math.round(10 + 32 * Math.sqrt(share));
  return `color-mix(in srgb, var(${isRight ? "--right" : "--wrong"}) ${strength}%, var(--background))`;
}

export function ConfusionGrid({ classes, shown, counts, chosen, onChoose }: GridProps): VNode {
  const [stop, setStop] = useState<MatrixPosition>([0, 0]);
  const grid = useRef<HTMLTableElement | null>(null);
  // A cell may be chosen from the list of mistakes, far from those in view.
  useLayoutEffect(() => {
    grid.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [chosen]);
  const placeOf = ({ target }: Event): MatrixPosition | undefined => {
    const cell = (target as Element).closest<HTMLTableCellElement>("tbody td");
    return cell ? [(cell.parentElement as HTMLTableRowElement).sectionRowIndex, cell.cellIndex - 1] : undefined;
  };
  const choose = (event: Event): void => {
    const place = placeOf(event);
    if (!place) return;
    setStop(place);
    onChoose?.({ actual: shown[place[0]], predicted: shown[place[1]] });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const from = placeOf(event);
    const to = from && placeAfter(event.key, from, shown.length - 1);
    if (to) {
      setStop(to);
      (event.currentTarget as HTMLTableElement).tBodies[0].rows[to[0]].cells[to[1] + 1].focus();
    } else if (event.key === "Enter" || event.key === " ") choose(event);
    else return;
    event.preventDefault();
  };
  return (
    <div class="scroller confusion-frame">
      <table
        ref={grid}
        class={shown.length > MOST_SIDE_BY_SIDE ? "confusion dense" : "confusion"}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA allows a table to be a grid
        role="grid"
        aria-label="Confusion matrix: a row for each actual class, a column for each predicted class"
        onClick={choose}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr>
            <th scope="col" class="corner">
              <span>Predicted →</span> <span>Actual ↓</span>
            </th>
            {shown.map((index) => (
              <th key={index} scope="col">
                <FittedClass index={index} name={classes[index]} width={HEADING_WIDTH} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((actual, row) => {
            const total = sum(counts[actual]);
            return (
              <tr key={actual}>
                <th scope="row">
                  <FittedClass index={actual} name={classes[actual]} width={ROW_HEADING_WIDTH} />
                </th>
                {shown.map((predicted, column) => {
                  const count = counts[actual][predicted];
                  const isRight = actual === predicted;
                  return (
                    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: in a grid it is a gridcell
                    <td
                      key={predicted}
                      class={isRight ? "count right" : count ? "count" : "count none"}
                      tabIndex={row === stop[0] && column === stop[1] ? 0 : -1}
                      aria-selected={isSameCell({ actual, predicted }, chosen) || undefined}
                      title={
                        count
                          ? `${formatPercent(count / total)} of ${classes[actual]} predicted as ${classes[predicted]}`
                          : undefined
                      }
                      style={count ? { background: tint(count / total, isRight) } : undefined}
                    >
                      {formatCount(count)}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
