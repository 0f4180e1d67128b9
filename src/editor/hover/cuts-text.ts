// What a column's hover says of a saved model that was given its table: where the model cuts the column.
import { countOf, formatCount } from "../../base/text";
import type { ModelCuts } from "../../model/given";
import { formatMeasure, splitTitle } from "../../model/words";
import { asMarkdown } from "../escape";

const MAX_LEVELS = 2;
const MAX_RULE = 40;

/** One line, since a hover has little height. A list of levels takes the room of several thresholds. */
export function cutsLine({ type, splits, distinct, strongest }: ModelCuts): string {
  if (splits === 0) return "The model never cuts it.";
  const shown = strongest.slice(0, type === "category" ? 1 : 2).map(({ split, gain }) => {
    const rule = asMarkdown(splitTitle({ ...split, column: "" }, type, MAX_LEVELS).trim(), MAX_RULE);
    return `**${rule}**${gain === undefined ? "" : ` (gain ${formatMeasure(gain)})`}`;
  });
  const more = distinct > shown.length ? ` and ${formatCount(distinct - shown.length)} more` : "";
  const count = shown.length === 1 && splits > distinct ? ` · ${countOf(splits, "split")}` : "";
  return `Model: ${shown.join(", ")}${more}${count}`;
}

/** With no target there is no best cut to hold the model's against. */
export function cutsWithoutTarget(cuts: ModelCuts, link: string): string[] {
  const name = `**${asMarkdown(cuts.column, MAX_RULE)}**`;
  if (!cuts.isFeature) return [`${name} is not read by the model.`];
  return [`${name} has no best cut without a target · ${link}  \n${cutsLine(cuts)}`];
}
