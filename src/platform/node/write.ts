// Writes a file of any length so that it appears whole or not at all, and never in the place of its input.
import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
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
  const target = existing ? await realpath(path) : path;
  const temporary = join(dirname(target), `.${randomUUID()}.tmp`);
  const explain = ({ code = "", message }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write ${path}: ${WRITE_PROBLEMS.get(code) ?? message}.`);
  };
  const file = await open(temporary, "wx", existing && Number(existing.mode)).catch(explain);
  try {
    const result = await produce((content) => file.writeFile(content).catch(explain));
    await file.sync().catch(explain);
    await file.close();
    await rename(temporary, target).catch(explain);
    return result;
  } finally {
    await file.close();
    await rm(temporary, { force: true });
  }
}
