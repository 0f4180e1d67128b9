// What can be asked of a prediction, apart from the code that makes it.
import type { Reading, Source } from "../base/reading";

export interface PredictFileRequest {
  input: { source: Source; reading?: Reading };
  /** The path to write the CSV of predictions to, atomically. */
  out?: string;
  /** Return the CSV as `text`. */
  asText?: boolean;
  /** Return the `predictions`, and for classes their `probabilities`. */
  collect?: boolean;
}
