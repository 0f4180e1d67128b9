// "Check on Another Table" and "Show Changes to Decision Tree".
import * as vscode from "vscode";
import { InputError } from "../../base/errors";
import type { Reply } from "../../engine/api";
import type { OtherFile } from "../../protocol/messages";
import { engine, withProgress } from "../engine";
import { isFile, nameOf } from "../files/addresses";
import { otherFileRequest } from "../files/other-file";
import { type Origin, subjectOf } from "../files/tree-files";
import type { CurrentTree } from "../panel/panel";
import { pickOlderTree, pickTableToCheck } from "./pick-file";

/** The part of the built-in Git extension's API (`git.d.ts`, version 1) that is used here. */
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): {
    openRepository(root: vscode.Uri): Promise<unknown>;
    toGitUri(uri: vscode.Uri, ref: string): vscode.Uri;
  };
}

export async function lastCommitOf({ uri, isSaved }: Origin): Promise<vscode.Uri> {
  if (!isSaved) throw new InputError("This tree has not been saved, so it has no last commit. Choose a saved tree.");
  const git = await vscode.extensions.getExtension<GitExtension>("vscode.git")?.activate();
  if (!git?.enabled) throw new InputError("Git is missing or turned off in this window. Choose a saved tree instead.");
  const api = git.getAPI(1);
  const committed = api.toGitUri(uri, "HEAD");
  if ((await api.openRepository(vscode.Uri.joinPath(uri, ".."))) && (await isFile(committed))) return committed;
  throw new InputError(`${nameOf(uri)} is not in the last commit. Commit it first, or choose a saved tree.`);
}

export function pickOtherFile(method: OtherFile["method"], origin: Origin): Promise<vscode.Uri> {
  if (method === "check") return pickTableToCheck();
  return pickOlderTree(origin.isSaved ? () => lastCommitOf(origin) : undefined);
}

export function reportAgainst<Name extends OtherFile["method"]>(
  { inputs, recipe }: CurrentTree,
  method: Name,
  other: vscode.Uri,
): Promise<Reply<Name>> {
  return withProgress(`Reading ${nameOf(other)}`, async (call) => {
    const request = { subject: subjectOf(inputs, recipe), ...(await otherFileRequest(method, other, inputs, recipe)) };
    return engine().call(method, request as never, call);
  });
}
