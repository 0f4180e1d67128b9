// Files on the extension host's own disk, and those that only VS Code can reach: in a browser, or a virtual workspace.
import * as vscode from "vscode";
import { host } from "#host";
import { InputError } from "../../base/errors";
import { LruCache } from "../../base/lru-cache";
import { formatCount } from "../../base/text";
import type { Disk, FileStatus } from "../../platform/host";
import { inSharedMemory } from "../../platform/shared-memory";
import { nameOf } from "./addresses";

const MEGABYTE = 2 ** 20;
/** `workspace.fs` reads and writes only whole files. */
const MAX_COPIED_BYTES = 256 * MEGABYTE;

/** Every hover asks for its file again. */
const copies = new LruCache<Uint8Array>(64 * MEGABYTE, ({ length }) => length);

export function diskOf({ scheme }: vscode.Uri): Disk | undefined {
  return scheme === "file" ? host.disk : undefined;
}

/** False for an untitled document, a notebook's cell, and text that another extension makes up. */
export function hasFileSystem({ scheme }: vscode.Uri): boolean {
  return scheme !== "untitled" && vscode.workspace.fs.isWritableFileSystem(scheme) !== undefined;
}

export function isWritable({ scheme }: vscode.Uri): boolean {
  return scheme !== "untitled" && vscode.workspace.fs.isWritableFileSystem(scheme) === true;
}

/** A full path as code or an argument writes it. With no disk, it is taken to be on the workspace's file system. */
export function uriOfFullPath(path: string): vscode.Uri {
  const folder = host.disk ? undefined : vscode.workspace.workspaceFolders?.[0];
  return folder ? folder.uri.with({ path }) : vscode.Uri.file(path);
}

export async function statusOf(uri: vscode.Uri): Promise<FileStatus | undefined> {
  return diskOf(uri)?.status(uri.fsPath) ?? vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
}

/** Differs whenever the file has been written. */
export function stampOf(status: FileStatus | undefined): string {
  return `${status?.mtime}.${status?.size}`;
}

/** Tells a file from another of the same name, and finds it again under another name. Only a disk gives one. */
export async function fileId(uri: vscode.Uri): Promise<string | undefined> {
  return diskOf(uri)?.fileId(uri.fsPath);
}

function checkCopiedSize(uri: vscode.Uri, size: number): void {
  if (size <= MAX_COPIED_BYTES) return;
  throw new InputError(
    `${nameOf(uri)} is ${formatCount(Math.ceil(size / MEGABYTE))} MB, and the limit in a browser or a virtual ` +
      `workspace is ${MAX_COPIED_BYTES / MEGABYTE} MB. Open it from a folder in desktop VS Code, or use a part of it.`,
  );
}

/** The content of a file that is on no disk, for the engine. */
export async function readCopy(uri: vscode.Uri, status: FileStatus | undefined): Promise<Uint8Array> {
  if (!status) throw new InputError(`Cannot read ${nameOf(uri)}: there is no such file. Check its path.`);
  checkCopiedSize(uri, status.size);
  return copies.get(`${uri} ${stampOf(status)}`, { checkCancelled() {} }, async () => {
    copies.forget((key) => key.startsWith(`${uri} `));
    const content = await vscode.workspace.fs.readFile(uri).then(undefined, ({ code, message }) => {
      const problem = code === "FileIsADirectory" ? "it is a folder. Choose a file in it" : message;
      throw new InputError(`Cannot read ${nameOf(uri)}: ${problem}.`);
    });
    // Some file systems know a size only once they have fetched the file.
    checkCopiedSize(uri, content.length);
    return inSharedMemory(content);
  });
}
