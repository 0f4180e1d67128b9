// What tells a file on disk from another of the same name, and finds it again under another name.
import { createHash } from "node:crypto";
import { open, stat } from "node:fs/promises";
import type * as vscode from "vscode";

const HEAD_BYTES = 4096;

/** Outlasts edits in place and moves. A deleted file's number is used again, so its time of birth is part of this. */
export async function fileId({ scheme, fsPath }: vscode.Uri): Promise<string | undefined> {
  const status = scheme === "file" ? await stat(fsPath, { bigint: true }).catch(() => undefined) : undefined;
  return status && `${status.ino}.${status.birthtimeNs}`;
}

/** A hash of the first line, which a table keeps when a program writes it anew. */
export async function headerHash({ fsPath }: vscode.Uri): Promise<string> {
  const file = await open(fsPath);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    const [line] = buffer.toString("latin1", 0, bytesRead).split(/[\r\n]/);
    return createHash("sha256").update(line).digest("base64").slice(0, 12);
  } finally {
    await file.close();
  }
}
