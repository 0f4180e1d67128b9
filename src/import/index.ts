// Reads the files of LightGBM and XGBoost as models in the saved format.
import { InputError } from "../base/errors";
import type { Source } from "../base/reading";
import { checkModel } from "../model/format/check";
import { Damage } from "../model/format/damage";
import type { SavedModel } from "../model/format/schema";
import { readText, withBytes } from "../table/source";
import { type Booster, previewModel, wholeModel } from "./booster";
import { readLightGbm } from "./lightgbm/model";
import { HEAD_BYTES, type Readable, type Recognized, recognize } from "./recognize";
import { damaged, Unsupported } from "./refusals";
import { parseJson } from "./xgboost/json";
import { readXgboost } from "./xgboost/model";
import { parseUbjson } from "./xgboost/ubjson";

function recognizeFile(file: Source): Promise<Recognized | undefined> {
  return withBytes(file, (bytes) => {
    const head = bytes.read(0, HEAD_BYTES);
    return recognize(head, bytes.decode(head, 0));
  });
}

/** Null unless the file is surely another library's model. */
export async function recognizeModel(file: Source): Promise<"readable" | "refused" | null> {
  const found = await recognizeFile(file);
  if (!found) return null;
  return "format" in found ? "readable" : found.isDoubtful ? null : "refused";
}

/** Gives a booster whose first `mostTrees` trees, at least, can be read. */
async function open(file: Source, format: Readable): Promise<(mostTrees: number) => Booster> {
  if (format === "lightgbm") return readLightGbm.bind(null, await readText(file));
  const booster = readXgboost(
    format === "xgboost-json"
      ? parseJson(await readText(file))
      : await withBytes(file, (bytes) => parseUbjson(bytes.read(0, bytes.size))),
  );
  return () => booster;
}

/** Another library's model. A fault in it may show only when a part is asked for. */
export interface Imported {
  bytes: number;
  /** Enough to draw the first tree, and no use for anything else. */
  preview(): SavedModel;
  whole(): SavedModel;
}

/** Undefined if the file is no other library's. `checkRoom` is told its size before it is read. */
export async function importModel(file: Source, checkRoom: (bytes: number) => void): Promise<Imported | undefined> {
  const found = await recognizeFile(file);
  if (!found) return undefined;
  if ("refusal" in found) throw new InputError(`${file.name} ${found.refusal}`);
  const bytes = await withBytes(file, ({ size }) => size);
  checkRoom(bytes);
  const library = found.format === "lightgbm" ? "LightGBM" : "XGBoost";
  const refuse = (error: unknown): never => {
    if (error instanceof Damage) throw damaged(file.name, library, error.message);
    if (!(error instanceof Unsupported)) throw error;
    throw new InputError(`${file.name} is ${library === "XGBoost" ? "an" : "a"} ${library} model ${error.message}.`);
  };
  const boosterWith = await open(file, found.format).catch(refuse);
  const checked = (build: (booster: Booster) => SavedModel, mostTrees: number): SavedModel => {
    try {
      return checkModel(build(boosterWith(mostTrees)));
    } catch (error) {
      return refuse(error);
    }
  };
  return { bytes, preview: () => checked(previewModel, 1), whole: () => checked(wholeModel, Infinity) };
}
