// Reading files on Node.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { stat } from "node:fs/promises";
import { InputError } from "../../base/errors";
import type { OpenFile } from "../platform";

const FILE_PROBLEMS = new Map([
  ["ENOENT", "there is no such file. Check its path"],
  ["EACCES", "permission was denied"],
  ["EBUSY", "another program has locked it. Close it there"],
]);

export function openFile(path: string, name: string): OpenFile {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${name}: ${FILE_PROBLEMS.get(code) ?? message}.`);
  }
  const status = fstatSync(file);
  if (!status.isFile()) {
    closeSync(file);
    const fault = status.isDirectory()
      ? "a folder. Choose a file in it"
      : "not a regular file. Save its content to a file first";
    throw new InputError(`${name} is ${fault}.`);
  }
  const read = (target: Uint8Array, start: number): boolean => {
    for (let done = 0, count = 0; done < target.length; done += count) {
      count = readSync(file, target, done, target.length - done, start + done);
      if (count === 0) return false;
    }
    const { mtimeMs, size } = fstatSync(file);
    return mtimeMs === status.mtimeMs && size === status.size;
  };
  return { size: status.size, read, close: () => closeSync(file) };
}

/** A file that cannot be opened has a version too: the reader explains what is wrong with it. */
export async function fileVersion(path: string): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  return `${file?.mtimeMs} ${file?.ctimeMs} ${file?.size}`;
}
