// A model's file, ours or another library's, as a model in the saved format.
import { InputError } from "../base/errors";
import type { Source } from "../base/reading";
import { importModel } from "../import";
import { parseModel, WHAT_OPENS } from "../model/format/parse";
import type { SavedModel } from "../model/format/schema";
import { readText } from "../table/source";
import { checkRoomToImport, checkRoomToOpen } from "./model-size";

export async function readModelFile(file: Source): Promise<SavedModel> {
  const imported = await importModel(file, (bytes) => checkRoomToImport(bytes, file.name));
  if (imported) return imported;
  const text = await readText(file);
  if (!/\.json$/i.test(file.name) && !/^\s*[{<]/.test(text)) {
    throw new InputError(`${file.name} is ${text ? "not a saved tree or model" : "empty"}. ${WHAT_OPENS}`);
  }
  checkRoomToOpen(text, file.name);
  return parseModel(text, file.name);
}
