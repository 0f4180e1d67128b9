// A model's file, ours or another library's, as a model in the saved format.
import { InputError } from "../base/errors";
import { sum } from "../base/numbers";
import type { Source } from "../base/reading";
import { type Imported, importModel } from "../import";
import { parseModel, WHAT_OPENS } from "../model/format/parse";
import type { SavedModel } from "../model/format/schema";
import { readText } from "../table/source";
import { checkRoomToImport, checkRoomToOpen } from "./model-size";

/** Up to so many leaves a booster is whole so soon that showing its first tree before would only flicker. */
const INSTANT_LEAVES = 3000;

/** A large booster with only its first tree, and the number of leaves of each. */
export interface Preview {
  saved: SavedModel;
  leaves: number[];
}

export class ModelFile {
  private previewed?: Preview;

  constructor(private content: SavedModel | Imported) {}

  /** Only a large booster has one, and only until it is read whole. */
  preview(): Preview | undefined {
    const { content } = this;
    if (!("whole" in content) || sum(content.leaves) <= INSTANT_LEAVES) return undefined;
    this.previewed ??= { saved: content.preview(), leaves: content.leaves };
    return this.previewed;
  }

  whole(): SavedModel {
    if ("whole" in this.content) this.content = this.content.whole();
    return this.content;
  }
}

export async function readModelFile(file: Source): Promise<ModelFile> {
  const imported = await importModel(file, (bytes) => checkRoomToImport(bytes, file.name));
  if (imported) return new ModelFile(imported);
  const text = await readText(file);
  if (!/\.json$/i.test(file.name) && !/^\s*[{<]/.test(text)) {
    throw new InputError(`${file.name} is ${text ? "not a saved tree or model" : "empty"}. ${WHAT_OPENS}`);
  }
  checkRoomToOpen(text, file.name);
  return new ModelFile(parseModel(text, file.name));
}
