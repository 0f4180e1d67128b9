// Makes a field that has been read into a column, with the choices that it was read by and what there is to say of it.
import type { Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { ColumnChoices } from "../../base/reading";
import type { Column, NumberColumn } from "../types";
import { readCell } from "../values/cells";
import { Kind, typeOfKind } from "../values/kinds";
import { quoted } from "../values/labels";
import { findLevels } from "../values/levels";
import { categoryNotices, commonType, expectedValue, valueNotices } from "../values/notices";
import { MAX_FLAWS } from "../values/occurrences";
import type { Spellings } from "../values/spellings";
import { type Choices, type ChosenPlan, doubtfulNumbers, type Example, soleUnit } from "../values/tally";
import type { ReadColumn } from "./parts";
import type { Flaw } from "./types";

export interface FinishedColumn {
  column: Column;
  choices: ColumnChoices;
  /** The missing markers that occur. */
  markers: string[];
  notices: Notice[];
  flaws: Flaw[];
}

/** The first cells that keep a category of mostly numbers or dates from being read as such. */
function straysOf({ cells }: ReadColumn, { texts }: Spellings, type: string, lines: Int32Array): Example[] {
  const strays: Example[] = [];
  const isStray: boolean[] = [];
  const judge = (text: string): boolean => {
    const { kind } = readCell(text);
    return kind >= Kind.Text && typeOfKind(kind) !== type;
  };
  for (let row = 0; row < lines.length && strays.length < MAX_FLAWS; row++) {
    const code = cells[row];
    isStray[code] ??= judge(texts[code]);
    if (isStray[code]) strays.push({ text: texts[code], line: lines[row] });
  }
  return strays;
}

/** `lines` has the line of each row. */
export function finishCategory(
  read: ReadColumn,
  given: Choices,
  lines: Int32Array,
  executor: Executor,
): FinishedColumn {
  const { name, missingMarkers = [], onlyTheseMarkers } = given;
  const spellings = read.spellings as Spellings;
  const type = given.type ? undefined : commonType(read.tally);
  const strays = type ? straysOf(read, spellings, type, lines) : [];
  const { levels, levelOf, markers, notices } = findLevels(
    name,
    spellings,
    { given: missingMarkers, only: onlyTheseMarkers },
    executor,
  );
  const codes = read.cells.subarray(0, lines.length) as Int32Array;
  for (let row = 0; row < codes.length; row++) codes[row] = levelOf[codes[row]];
  const missing = spellings.counts.reduce((sum, count, code) => sum + (levelOf[code] < 0 ? count : 0), 0);
  const why = type ? categoryNotices(name, read.tally, levels.length, strays) : [];
  // Where the words may well be labels, each is pointed out once.
  const isFirst = ({ text }: Example, at: number): boolean => strays.findIndex((other) => other.text === text) === at;
  const flaws = (why[0]?.kind === "mixed-types" ? strays : [])
    .filter((stray, at) => why[0].level === "warning" || isFirst(stray, at))
    .map(({ text, line }) => ({
      line,
      column: read.field,
      message: `${quoted(text)} is not a ${type}, and such cells make ${quoted(name)} a category.`,
    }));
  return {
    column: { name, type: "category", codes, levels, missing },
    choices: { name, type: "category", missingMarkers: [...new Set([...missingMarkers, ...markers.sort()])] },
    markers,
    notices: [...notices, ...why],
    flaws,
  };
}

function isBinary(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] && values[row] !== 1) return false;
  return values.includes(0) && values.includes(1);
}

function lossOf({ tally: { kinds, notations }, strays }: ReadColumn): NumberColumn["loses"] {
  if (strays.count > 0 || notations?.has("bound") || notations?.has("scale")) return "words";
  return kinds[Kind.Point] + kinds[Kind.Comma] + kinds[Kind.PointOrThousands] > 0 ? "zeros" : undefined;
}

export function finishValues(
  read: ReadColumn,
  given: Choices,
  plan: ChosenPlan,
  rowCount: number,
  delimiter: string,
): FinishedColumn {
  const { name } = given;
  const { tally, strays } = read;
  const type = plan.type === "date" ? "date" : "number";
  const values = read.cells.subarray(0, rowCount) as Float64Array;
  const markers = [...(tally.markers ?? [])].sort();
  const choices: ColumnChoices = {
    name,
    type,
    missingMarkers: [...new Set([...(plan.missingMarkers ?? []), ...markers])],
  };
  // A guess that settled nothing is not worth holding a later file to.
  if (type === "number" && (plan.basis !== "guess" || doubtfulNumbers(tally) > 0)) choices.decimal = plan.decimal;
  if (type === "date" && (plan.basis !== "guess" || tally.doubtful)) choices.dateOrder = plan.dateOrder;
  if (type === "number" && tally.units) choices.unit = soleUnit(tally, plan);
  if (type === "number" && isBinary(values)) choices.binary = true;
  const missing = tally.kinds[Kind.Empty] + tally.kinds[Kind.Marker] + strays.count;
  return {
    column: { name, type, values, missing, loses: given.type ? undefined : lossOf(read) },
    choices,
    markers,
    notices: valueNotices(name, read, plan, delimiter),
    flaws: strays.first.map(({ line, text }) => ({
      line,
      column: read.field,
      message: `${quoted(text)} is not ${expectedValue(plan)}, and is read as missing.`,
    })),
  };
}
