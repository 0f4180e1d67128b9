// What a numeric target may be, other than what it was taken for.
import type { Notice } from "../../base/errors";
import { countOf } from "../../base/text";
import type { Column } from "../../table/types";
import { wordsOf } from "../../table/values/labels";

const EXPOSURE_WORD = / (exposure|expo|duration|(person|policy|patient) ?(years|months|days)|at risk) /;

/** Counts of rare events: whole numbers, most of them 0, and some above 1. */
function holdsCounts(values: Float64Array): boolean {
  let [zeros, others, largest] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    if (value < 0 || !Number.isInteger(value)) return false;
    if (value === 0) zeros++;
    else others++;
    largest = Math.max(largest, value);
  }
  return zeros > others && largest > 1;
}

function isExposure(column: Column): boolean {
  return (
    column.type === "number" && EXPOSURE_WORD.test(wordsOf(column.name)) && !column.values.some((value) => value < 0)
  );
}

/** For a target whose task nobody named. */
export function targetNotices(target: Column, classCount: number, features: Column[]): Notice[] {
  if (target.type !== "number") return [];
  const { name } = target;
  const exposure = features.find(isExposure)?.name;
  if (exposure !== undefined && holdsCounts(target.values)) {
    const message = `"${name}" looks like counts, and "${exposure}" like their exposure.`;
    const offer = { label: "Predict the rate", options: { exposure } };
    return [{ kind: "counts", settings: ["exposure"], level: "info", message, column: name, offer }];
  }
  if (classCount <= 2) return [];
  const message = `"${name}" holds only ${countOf(classCount, "whole number")}, so they are predicted as classes. For amounts, set the task to regression.`;
  return [{ kind: "inferred-task", settings: ["task"], level: "info", message, column: name }];
}
