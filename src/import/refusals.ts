// The messages with which another library's file is refused.
import { InputError } from "../base/errors";

/** A sound model that cannot be predicted exactly. The message follows the file's name and kind, and gives the remedy. */
export class Unsupported extends Error {}

export const howToSave = {
  LightGBM:
    'booster.save_model("model.txt"), or model.booster_.save_model("model.txt") for LGBMClassifier and the like',
  XGBoost: 'model.save_model("model.json")',
};
export type Library = keyof typeof howToSave;

export function damaged(name: string, library: Library, cause: string): InputError {
  return new InputError(`${name} is a damaged ${library} model: ${cause}. Copy or save it again.`);
}

/** A piece of a file as a message quotes it. */
export function excerpt(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "nothing");
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

export function unknownObjective(objective: string): Unsupported {
  return new Unsupported(
    `with the objective ${excerpt(objective)}, whose predictions cannot be reproduced here. ` +
      "Fit it with one of the usual objectives for numbers, counts, ranks or classes",
  );
}
