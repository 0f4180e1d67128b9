// A saved model as code, rules, a picture or a report.
import { type Notice, UsageError } from "../base/problems";
import type { SavedModel } from "../model/format";
import type { ExportChoices, Exported } from "./formats";

export function exportModel(
  _model: SavedModel,
  { format }: ExportChoices & { member?: number; notices?: Notice[] },
): Exported {
  throw new UsageError(`Export to ${format} is not built yet.`);
}
