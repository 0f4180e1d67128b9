// Writing to the terminal: results to standard output, everything else to standard error.
import { once } from "node:events";
import type { Advice, Notice } from "../base/errors";
import type { Progress } from "../base/executor";
import { flagName } from "./flags";

const CLEAR_LINE = "\r\u001b[K";
const PROGRESS_EVERY_MS = 200;
const AROUND_FAULT = 36;

let progressShownAt = performance.now();
let isProgressShown = false;

/** A label must not be able to move the cursor, or to start a line of its own. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) =>
    control === "\n" ? "\\n" : `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function clearProgress(): void {
  if (isProgressShown) process.stderr.write(CLEAR_LINE);
  isProgressShown = false;
}

export function showProgress({ message, share }: Progress): void {
  if (!process.stderr.isTTY || performance.now() - progressShownAt < PROGRESS_EVERY_MS) return;
  const line = `${printable(message)}${share === undefined ? "" : ` ${Math.round(share * 100)}%`}`;
  process.stderr.write(CLEAR_LINE + line.slice(0, process.stderr.columns - 1));
  progressShownAt = performance.now();
  isProgressShown = true;
}

export function tell(line: string): void {
  clearProgress();
  process.stderr.write(`${printable(line)}\n`);
}

/** An expression, and under it marks at its fault. A long one is cut to the part around that. */
export function tellPlace({ text, start, end }: NonNullable<Advice["place"]>): void {
  const flat = (from: number, to: number): string => printable(text.slice(from, to).replace(/\s/g, " "));
  const before = (start > AROUND_FAULT ? "…" : "") + flat(Math.max(0, start - AROUND_FAULT), start);
  const after = flat(end, end + AROUND_FAULT) + (text.length > end + AROUND_FAULT ? "…" : "");
  const fault = flat(start, end);
  tell(`  ${before}${fault}${after}`);
  tell(`  ${" ".repeat([...before].length)}${"^".repeat([...fault].length || 1)}`);
}

/** The flags that answer an error or a notice, to follow its message. */
export function flagsFor({ kind, column, settings, offer }: Omit<Notice, "level">): string {
  const flags = Object.entries(offer?.options ?? {}).flatMap(([name, given]) =>
    [given ?? []]
      .flat()
      .map((value) => `${flagName(name)} ${/^[\w.-]+$/.test(`${value}`) ? value : JSON.stringify(value)}`),
  );
  if (offer) return ` ${offer.label}: ${flags.join(" ")}`;
  if (settings) return ` See ${settings.map(flagName).join(", ")}.`;
  return kind === "identifier" || kind === "free-text" ? ` To use it: --include ${JSON.stringify(column)}` : "";
}

export function tellNotices(notices: readonly Notice[]): void {
  for (const notice of notices)
    tell(`${notice.level === "info" ? "note" : "warning"}: ${notice.message}${flagsFor(notice)}`);
}

export async function write(output: string | Uint8Array): Promise<void> {
  clearProgress();
  // A pipe gets the text as it is, since there a label is data.
  const isShown = process.stdout.isTTY && typeof output === "string";
  if (!process.stdout.write(isShown ? output.replace(/[^\t\n]+/g, printable) : output))
    await once(process.stdout, "drain");
}

export async function writeLines(lines: Iterable<string>): Promise<void> {
  let text = "";
  for (const line of lines) {
    text += `${printable(line)}\n`;
    if (text.length < 65_536) continue;
    await write(text);
    text = "";
  }
  await write(text);
}

export function writeJson(value: unknown): Promise<void> {
  return write(`${JSON.stringify(value)}\n`);
}

/** Rows as aligned columns. */
export function aligned(rows: readonly string[][]): string[] {
  const shown = rows.map((row) => row.map(printable));
  const widths = shown[0].map((_, column) =>
    shown.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return shown.map((row) =>
    row
      .map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column]) : cell))
      .join("  ")
      .trimEnd(),
  );
}

/** The options of an engine call whose progress is shown. */
export const watched: { onProgress: typeof showProgress } = { onProgress: showProgress };
