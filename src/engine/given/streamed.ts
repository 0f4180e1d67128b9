// Puts a model into the words of a file that will be streamed, and so is read no further than that takes.
import { InputError, type Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { SavedModel } from "../../model/format/schema";
import type { Table } from "../../table/types";
import type { TableRequest } from "../api";
import type { TableCache } from "../table-cache";
import { type Adapting, adaptTo, numberedLevels } from "./adapt";
import { possibleDummies } from "./dummies";
import { hasUnnamedColumns } from "./match-columns";
import { hasNumberedClasses, hasUnnamedTarget } from "./match-target";

const SAMPLE_ROWS = 5000;

function unlessInputError(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}

export async function adaptToFile(
  saved: SavedModel,
  input: TableRequest,
  asked: Omit<Adapting, "name">,
  tables: TableCache,
  executor: Executor,
): Promise<{ saved: SavedModel; notices: Notice[] }> {
  const seeksTarget =
    typeof asked.target === "string" || (!asked.neverGuesses && (hasUnnamedTarget(saved) || hasNumberedClasses(saved)));
  const lacksWords = hasUnnamedColumns(saved) || numberedLevels(saved).size > 0 || possibleDummies(saved).size > 0;
  if (!seeksTarget && !lacksWords) return { saved, notices: [] };
  const adapting = { ...asked, name: input.source.name };
  const read = async (rows?: number): Promise<Table> => {
    const sample = rows === undefined ? undefined : { rows, seed: 0 };
    return (await tables.open({ ...input, reading: { ...input.reading, sample } }, executor)).table;
  };
  // The stream finds a header by the model's names, so it may read a file that cannot be read alone.
  const sample = await read(SAMPLE_ROWS).catch(unlessInputError);
  if (!sample) return { saved, notices: [] };
  if (sample.rowCount < SAMPLE_ROWS) return adaptTo(saved, sample, adapting);
  const first = await (async () => adaptTo(saved, sample, adapting))().catch(unlessInputError);
  // A label that the sample lacks would shift the numbers of those after it.
  const isSettled = first && !first.numbersLabels && (first.target !== undefined || !seeksTarget);
  return isSettled ? first : adaptTo(saved, await read(), adapting);
}
