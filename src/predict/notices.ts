// What is said of a table that lacks a model's columns, or has labels that the model does not know.
import type { Notice } from "../base/errors";
import { countOf, listSome } from "../base/text";
import { sourcesOf } from "../expression/formulas";
import type { Model } from "../model/model";
import { quoted } from "../table/values/labels";
import { examplesOf, firstLines, type Occurrences, onLines } from "../table/values/occurrences";
import { askedFeatures } from "./routes";

export function absentNotices(model: Model, absent: ReadonlySet<string>, table: string): Notice[] {
  const asked = askedFeatures(model);
  const sources = model.features.map(({ name }) => sourcesOf(model.derived, name));
  const needed = new Set(sources.filter((_, at) => asked.has(at)).flat());
  const lacking = [...new Set(sources.flat())].filter((name) => absent.has(name));
  return [true, false].flatMap((matters): Notice[] => {
    const names = lacking.filter((name) => needed.has(name) === matters).map(quoted);
    if (names.length === 0) return [];
    const effect = matters ? "Every row is taken to have no value there" : "The model never asks for that";
    const message = `${table} has no ${names.length === 1 ? "column" : "columns"} ${listSome(names, 20)}. ${effect}.`;
    return [{ kind: "absent-columns", level: matters ? "warning" : "info", message }];
  });
}

/** `found` has an entry for each feature, and then for the target. */
export function unseenNotices(model: Model, found: (Occurrences | undefined)[]): Notice[] {
  const asked = askedFeatures(model);
  return found.flatMap((unseen, at): Notice[] => {
    const isTarget = at === model.features.length;
    if (!unseen?.count || !(isTarget || asked.has(at))) return [];
    const column = model.features[at]?.name ?? model.target;
    const what = isTarget ? "an unseen class, and no part in the scores" : "a level unseen by the model's splits";
    const message = `In ${quoted(column)}, ${countOf(unseen.count, "row has", "rows have")} ${what}: ${examplesOf(unseen)} on ${onLines(unseen)}.`;
    const kind = isTarget ? "unseen-classes" : "unseen-levels";
    return [{ kind, level: "warning", message, column, lines: firstLines(unseen) }];
  });
}
