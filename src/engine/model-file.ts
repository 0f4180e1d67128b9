// A model's file, ours or another library's, as a model in the saved format.
import { InputError } from "../base/errors";
import type { Source } from "../base/reading";
import { type Imported, importModel } from "../import";
import { parseModel, WHAT_OPENS } from "../model/format/parse";
import type { SavedModel } from "../model/format/schema";
import { readText } from "../table/source";
import { checkRoomToImport, checkRoomToOpen } from "./model-size";

/** Up to this size, some 3,000 leaves, a booster is whole so soon that showing its first tree before would only flicker. */
const INSTANT_BYTES = 400_000;

export class ModelFile {
  private previewed?: SavedModel;

  constructor(private content: SavedModel | Imported) {}

  /** A large booster with only its first tree, until it is read whole. */
  preview(): SavedModel | undefined {
    const { content } = this;
    if (!("whole" in content) || content.bytes <= INSTANT_BYTES) return undefined;
    try {
      this.previewed ??= content.preview();
    } catch (error) {
      // Reading the whole names the cause better: a merge conflict, say, and not the number of trees that it upsets.
      if (!(error instanceof InputError)) throw error;
    }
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
