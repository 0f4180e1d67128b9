// Which classes are taken for which, and the rows behind each count.

import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../../../src/base/text";
import { Dropdown, LinkButton } from "../../controls";
import { ClassName, NumberHeading } from "../../parts";
import { view } from "../../state";
import { importancesOf } from "../importances";
import { usePaged } from "../paging";
import { RowList } from "../rows/row-list";
import { ConfusionGrid, isSameCell, type MatrixCell } from "./confusion-grid";
import type { ScoreSet } from "./score-tables";

/** A larger matrix no longer shows its mistakes at a glance. */
const MOST_AT_A_GLANCE = 8;
const MOST_IN_GRID = 64;

type Mistake = MatrixCell & { count: number };

/** The commonest first. */
function mistakesOf(counts: number[][]): Mistake[] {
  const mistakes: Mistake[] = [];
  counts.forEach((row, actual) => {
    row.forEach((count, predicted) => {
      if (count > 0 && actual !== predicted) mistakes.push({ actual, predicted, count });
    });
  });
  return mistakes.sort((a, b) => b.count - a.count);
}

/** All of them, or as many as fit, taken from the commonest mistakes. */
function classesInGrid(classCount: number, mistakes: Mistake[]): number[] {
  const confused = mistakes.flatMap(({ actual, predicted }) => [actual, predicted]);
  return [...new Set([...confused, ...Array(classCount).keys()])].slice(0, MOST_IN_GRID).sort((a, b) => a - b);
}

interface MistakesProps {
  classes: string[];
  mistakes: Mistake[];
  chosen?: MatrixCell;
  onChoose?(cell: MatrixCell): void;
}

function Mistakes({ classes, mistakes, chosen, onChoose }: MistakesProps): VNode {
  const [shown, pager] = usePaged(mistakes, 5, "mistakes", mistakes);
  return (
    <>
      <table class="mistakes" aria-label="Commonest mistakes">
        <thead>
          <tr>
            <th scope="col">Commonest mistakes</th>
            <th scope="col">Predicted as</th>
            <NumberHeading text="Rows" />
          </tr>
        </thead>
        <tbody>
          {shown.map((mistake) => {
            const { actual, predicted, count } = mistake;
            const label = `List ${formatCount(count)} of ${classes[actual]} predicted as ${classes[predicted]}`;
            return (
              <tr key={`${actual} ${predicted}`} aria-current={isSameCell(mistake, chosen)}>
                <th scope="row" class="fill">
                  <ClassName index={actual} name={classes[actual]} />
                </th>
                <td class="fill">
                  <ClassName index={predicted} name={classes[predicted]} />
                </td>
                <td class="number">
                  {onChoose ? (
                    <LinkButton label={label} onClick={() => onChoose(mistake)}>
                      {formatCount(count)}
                    </LinkButton>
                  ) : (
                    formatCount(count)
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {pager}
    </>
  );
}

export function Confusion({ classes, sets }: { classes: string[]; sets: ScoreSet[] }): VNode | null {
  const [wanted, setWanted] = useState(sets[0].id);
  const [chosen, setChosen] = useState<MatrixCell | undefined>(undefined);
  const offered = sets.filter(({ id }) => id !== "baseline");
  const set = offered.find(({ id }) => id === wanted) ?? offered[0];
  const counts = set.scores.confusion;
  const mistakes = useMemo(() => mistakesOf(counts ?? []), [counts]);
  const inGrid = useMemo(() => classesInGrid(classes.length, mistakes), [classes, mistakes]);
  const caption = useRef<HTMLSpanElement | null>(null);
  useEffect(() => {
    caption.current?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  if (!counts || !view.value) return null;
  const { model, given } = view.value;
  // The rows behind a file's own scores are not in a table that it was given.
  const table = set.id === "table" ? given?.table : view.value.table;
  const toggle = ({ actual, predicted }: MatrixCell): void =>
    setChosen(isSameCell({ actual, predicted }, chosen) ? undefined : { actual, predicted });
  const onChoose = table && toggle;
  return (
    <>
      <div class="row">
        {offered.length > 1 && (
          <Dropdown
            label="Rows counted"
            value={set.id}
            choices={offered.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={setWanted}
          />
        )}
        <span class="note">
          {model.options?.weights !== undefined && "Rows count by their weights. "}
          {onChoose && "Choose a cell to list its rows."}
        </span>
      </div>
      <ConfusionGrid classes={classes} shown={inGrid} counts={counts} chosen={chosen} onChoose={onChoose} />
      {inGrid.length < classes.length && (
        <p class="note">
          These are the {inGrid.length} most confused of {formatCount(classes.length)} classes.
        </p>
      )}
      {classes.length > MOST_AT_A_GLANCE && mistakes.length > 0 && (
        <Mistakes classes={classes} mistakes={mistakes} chosen={chosen} onChoose={onChoose} />
      )}
      {chosen && table && (
        <RowList
          filter={{ ...chosen, scores: set.id === "baseline" ? "evaluation" : set.id }}
          label="Rows of the cell"
          leading={importancesOf(model)
            .filter(({ gain }) => gain > 0)
            .map(({ name }) => name)}
        >
          <span class="phrase cell-rows" ref={caption}>
            of <ClassName index={chosen.actual} name={classes[chosen.actual]} /> predicted as{" "}
            <ClassName index={chosen.predicted} name={classes[chosen.predicted]} />
          </span>
        </RowList>
      )}
    </>
  );
}
