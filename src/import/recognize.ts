// Tells what a model's file is by its first bytes, since neither library insists on a file ending.
import { howToSave } from "./refusals";

/** So many bytes are enough. */
export const HEAD_BYTES = 1024;

export type Readable = "lightgbm" | "xgboost-json" | "xgboost-ubjson";

/** `refusal` follows the file's name. With `isDoubtful`, the file may hold anything. */
export type Recognized = { format: Readable } | { refusal: string; isDoubtful?: boolean };

const NEVER_LOADED =
  "is never loaded, since loading one can run any code. Save the model from Python instead. " +
  `XGBoost: ${howToSave.XGBoost}. LightGBM: ${howToSave.LightGBM}. ` +
  'scikit-learn: save_tree(model, "model.tree.json"), with the function that this tool supplies.';
const pickle = { refusal: `is a pickle or joblib file, which ${NEVER_LOADED}` };
const xgboostDump = {
  refusal: `is a dump of XGBoost's trees, which lacks the base score and the objective. Save the model with ${howToSave.XGBoost}.`,
};
const oldBinary = {
  refusal:
    "is in XGBoost's old binary format. Convert it with XGBoost 3.0 or earlier: " +
    'xgboost.Booster(model_file=PATH).save_model("model.json").',
};

/** Patterns over the bytes, each as the character of its number. */
const binaryForms: [RegExp, Recognized][] = [
  [/^\{[iUIlL][\s\S]{1,8}(learner|version|Config)/, { format: "xgboost-ubjson" }],
  // A pickle opens with its protocol's number, or in protocol 0 with a module's name.
  [/^(\x80|c[\w.]+\r?\n)[\s\S]*(sklearn|xgboost|lightgbm)\./, pickle],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the numbers of the protocols.
  [/^(\x80[\x02-\x05]|ccopy_reg\r?\n)/, { ...pickle, isDoubtful: true }],
  [/^(binf|bs64\t|CONFIG-offset:)|\0{7}(gbtree|dart|gblinear)/, oldBinary],
  [
    // biome-ignore lint/suspicious/noControlCharactersInRegex: the marks of zlib, gzip, bzip2, xz, lzma, lz4 and zip.
    /^(x[\x01\x9c\xda]|x\^[\s\S]{0,16}[\x80-\xff]|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\]\0\0|\x04"M\x18|PK\x03\x04)/,
    {
      refusal: `is compressed. If it holds a model's own file, unpack it. A joblib file ${NEVER_LOADED}`,
      isDoubtful: true,
    },
  ],
];

const textForms: [RegExp, Recognized][] = [
  [
    /^version https:\/\/git-lfs/,
    { refusal: 'only stands in for a file that Git LFS keeps. Fetch that with "git lfs pull".', isDoubtful: true },
  ],
  [/^\s*tree\s*[\r\n](version|num_class)=/, { format: "lightgbm" }],
  [
    /^\s*\{\s*"learner"\s*:\s*\{\s*"generic_param"/,
    { refusal: `holds XGBoost's settings, and no trees. Save the model with ${howToSave.XGBoost}.` },
  ],
  [/^\s*\{\s*("version"\s*:\s*\[[^\]]*\]\s*,\s*)?"learner"\s*:/, { format: "xgboost-json" }],
  [/^\s*\{\s*"Config"\s*:\s*\{\s*"learner"/, { format: "xgboost-json" }],
  [/^\s*(booster\[0\]:?\s+)?0:(\[|leaf=)/, xgboostDump],
  [/^\s*\[?\s*"?\s*\{\s*\\?"nodeid\\?"/, xgboostDump],
  [
    /^\s*\{\s*"name"\s*:\s*"tree"\s*,\s*"version"/,
    {
      refusal: `is a dump of a LightGBM model, which LightGBM cannot load either. Save it with ${howToSave.LightGBM}.`,
    },
  ],
];

/** `text` is the same bytes decoded. Undefined for any other file, a saved tree included. */
export function recognize(head: Uint8Array, text: string): Recognized | undefined {
  const bytes = String.fromCharCode(...head);
  return (textForms.find(([form]) => form.test(text)) ?? binaryForms.find(([form]) => form.test(bytes)))?.[1];
}
