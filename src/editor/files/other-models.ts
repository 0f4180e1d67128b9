// Which files are LightGBM's or XGBoost's. Their names are anything, so the engine looks at their first bytes.
import type * as vscode from "vscode";
import type { Reply } from "../../engine/api";
import { engine } from "../engine";
import { isFile } from "./addresses";
import { takeSnapshot } from "./snapshot";

/** Null for a file that is no other library's model, or cannot be read. */
export async function otherModelIn(uri: vscode.Uri): Promise<Reply<"recognizeModel">> {
  if (!(await isFile(uri))) return null;
  const { source } = await takeSnapshot(uri, "utf8");
  return engine().call("recognizeModel", { file: source });
}
