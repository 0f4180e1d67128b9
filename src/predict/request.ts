// What can be asked of a prediction, apart from the code that makes it.
import type { Reading, Source } from "../base/reading";

export interface PredictFileRequest {
  input: { source: Source; reading?: Reading };
  /** The path to write the CSV of predictions to, atomically. */
  out?: string;
  /** Return the CSV as `text`. */
  asText?: boolean;
  /** The caller will save the `text` under this name, so it gets the separator and the byte-order mark of such a file. */
  textFor?: string;
  /** Return the `predictions`, and for classes their `probabilities`. */
  collect?: boolean;
}
