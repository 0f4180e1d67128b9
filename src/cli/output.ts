// Where dtree's files go. One slip of the keyboard must not cost a table.
import { realpathSync, statSync } from "node:fs";
import path, { type PlatformPath } from "node:path";
import Papa from "papaparse";
import { platform } from "#platform";
import { InputError } from "../base/errors";
import { formatOf } from "../base/table-formats";
import type { Engine } from "../engine/api";
import { sourceAt } from "./flags";

const HEAD_BYTES = 2 ** 20;
const HEAD_LINES = 20;

/** The path of `table` as a model saved at `model` records it. From another drive or share, that is its full path. */
export function recordedPath(model: string, table: string, paths: PlatformPath = path): string {
  const [folder, file] = [paths.dirname(paths.resolve(model)), paths.resolve(table)];
  const isNear = paths.parse(folder).root.toLowerCase() === paths.parse(file).root.toLowerCase();
  return (isNear ? paths.relative(folder, file) : file).replaceAll(paths.sep, "/");
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first lines of a file, without one that is cut short. */
function headOf(name: string): string[] {
  const file = platform.openFile(name, name);
  const head = new Uint8Array(Math.min(file.size, HEAD_BYTES));
  file.read(head, 0);
  file.close();
  const lines = new TextDecoder().decode(head).split(/[\r\n]+/);
  return (head.length < file.size ? lines.slice(0, -1) : lines).filter(Boolean).slice(0, HEAD_LINES);
}

function isRegular(lines: readonly string[], delimiter: string): boolean {
  const rows = new Papa.Parser({ delimiter, newline: "\n" }).parse(lines.join("\n"), 0, false).data;
  return rows.every(({ length }) => length > 1 && length === rows[0].length);
}

/** Refuses a file that is named or shaped like a table, unless an `ownColumn` marks it as an earlier result. */
export function refuseToReplaceTable(out: string, ownColumn?: string): void {
  const lines = isFile(out) ? headOf(out) : [];
  const isOtherFormat = lines.length > 0 && formatOf(out) !== "csv";
  if (!isOtherFormat && (lines.length < 2 || (ownColumn && lines[0].includes(ownColumn)))) return;
  if (!isOtherFormat && !/\.(?:csv|tsv|tab|psv)$/i.test(out) && ![...",;\t|"].some((mark) => isRegular(lines, mark)))
    return;
  throw new InputError(`Writing ${out} would replace a table. Choose another name, or delete that file first.`);
}

/** Neither a model nor the table that it was trained on is replaced, whatever they are named. */
export async function refuseToReplaceModel(engine: Engine, out: string, modelFile: string): Promise<void> {
  if (!isFile(out)) return;
  const isOut = (file: string): boolean => isFile(file) && realpathSync.native(file) === realpathSync.native(out);
  if (isOut(modelFile)) throw new InputError(`${out} is the model itself. Choose another name.`);
  const { source } = await engine.call("readHead", { modelFile: sourceAt(modelFile) });
  if (source?.path && isOut(path.resolve(path.dirname(modelFile), source.path))) {
    throw new InputError(`Writing ${out} would replace the table that the model was trained on. Choose another name.`);
  }
}
