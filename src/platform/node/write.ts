// Writes a file of any length so that it appears whole or not at all, and never in the place of its input
// or of a read-only file.
import { randomUUID } from "node:crypto";
import { type BigIntStats, constants, rmSync } from "node:fs";
import { access, open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { InputError } from "../../base/errors";
import type { Source } from "../../base/reading";
import type { WriteChunk } from "../platform";

const WRITE_PROBLEMS = new Map([
  ["ENOENT", "its folder does not exist"],
  ["ENOTDIR", "its folder does not exist"],
  ["EACCES", "permission was denied"],
  ["EROFS", "its folder is read-only"],
  ["ENOSPC", "the disk is full"],
  ["EBUSY", "another program has it open"],
  ["EPERM", "it is protected, or another program has it open"],
]);

/** Windows refuses a rename while its indexer or a virus scanner has either file open, which is seldom for long. */
const PASSING_PROBLEMS = ["EPERM", "EACCES", "EBUSY"];
const RENAME_PAUSES_MS = [10, 30, 100, 300, 600, 1000, 2000];
const ANYONE_MAY_WRITE = 0o222n;

let fatalSignals: NodeJS.Signals[] = [];

export function cleanUpOnInterrupt(): void {
  fatalSignals = ["SIGINT", "SIGTERM", "SIGHUP"];
}

/** Listens only while a file is unfinished, since a listener makes Ctrl+C wait for whatever is being computed. */
function removeOnInterrupt(temporary: string): () => void {
  const stop = (): void => {
    for (const signal of fatalSignals) process.off(signal, end);
  };
  const end = (signal: NodeJS.Signals): void => {
    stop();
    rmSync(temporary, { force: true });
    // Windows can be sent no SIGHUP.
    process.kill(process.pid, signal === "SIGHUP" ? "SIGTERM" : signal);
  };
  for (const signal of fatalSignals) process.on(signal, end);
  return stop;
}

async function renamePatiently(from: string, to: string): Promise<void> {
  for (const ms of RENAME_PAUSES_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!PASSING_PROBLEMS.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await pause(ms);
    }
  }
  return rename(from, to);
}

/** A rename asks only for the folder's permission, and `access` grants root anything. */
async function isReadOnly(path: string, { mode }: BigIntStats): Promise<boolean> {
  const isRefused = await access(path, constants.W_OK).then(
    () => false,
    () => true,
  );
  return isRefused || (mode & ANYONE_MAY_WRITE) === 0n;
}

function statusOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

/** Links and letter case give one file many paths, so files are compared by identity. */
async function isFileOf(source: Source, file: BigIntStats): Promise<boolean> {
  const named = source.id.startsWith("file:") ? fileURLToPath(source.id) : source.id;
  const other = await statusOf("path" in source ? source.path : named);
  return other?.dev === file.dev && other.ino === file.ino;
}

/** What `produce` writes goes to a temporary file beside `path`, which takes its place at the end. */
export async function writeAtomically<Result>(
  path: string,
  produce: (write: WriteChunk) => Promise<Result>,
  input?: Source,
): Promise<Result> {
  const existing = await statusOf(path);
  if (existing && !existing.isFile())
    throw new InputError(`Cannot write ${path}: it is not a file. Choose another name.`);
  if (existing && input && (await isFileOf(input, existing))) {
    throw new InputError(`Writing ${basename(path)} would replace the file being read. Choose another name.`);
  }
  if (existing && (await isReadOnly(path, existing))) {
    throw new InputError(`Cannot write ${path}: it is read-only. Choose another name.`);
  }
  const target = existing ? await realpath(path) : path;
  const temporary = join(dirname(target), `.${randomUUID()}.tmp`);
  const explain = ({ code = "", message }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write ${path}: ${WRITE_PROBLEMS.get(code) ?? message}.`);
  };
  const stopListening = removeOnInterrupt(temporary);
  try {
    const file = await open(temporary, "wx", existing && Number(existing.mode)).catch(explain);
    try {
      const result = await produce((content) => file.writeFile(content).catch(explain));
      await file.sync().catch(explain);
      await file.close();
      await renamePatiently(temporary, target).catch(explain);
      return result;
    } finally {
      await file.close();
      await rm(temporary, { force: true, maxRetries: 5 });
    }
  } finally {
    stopListening();
  }
}
