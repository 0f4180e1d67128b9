// Fills columns from a part of a JSON Lines file.
import type { Executor } from "../../base/executor";
import { changedWhileRead, withBytes } from "../source";
import { type Decoding, type Part, type Sink, spellBoolean } from "../typed/types";
import { AS_WRITTEN, parseLine } from "./lines";

export interface JsonLinesPart extends Part {
  /** Its bytes, and the line that it starts on. */
  start: number;
  end: number;
  line: number;
  /** One for each field. */
  keys: string[];
}

function spell(value: unknown): string {
  if (typeof value === "string") return value.startsWith(AS_WRITTEN) ? value.slice(1) : value;
  if (typeof value === "boolean") return spellBoolean(value);
  if (typeof value === "number") return String(value).replace("Infinity", "inf");
  return Array.isArray(value) ? "[…]" : "{…}";
}

export async function decodeJsonLines(
  part: JsonLinesPart,
  { picked, lines, sinks }: Decoding,
  executor: Pick<Executor, "checkCancelled">,
): Promise<void> {
  const { source } = part;
  const texts = (await withBytes(source, (bytes) => bytes.text(part.start, part.end))).split("\n");
  const sinkOf = new Map<string, Sink>(sinks.map((sink) => [part.keys[sink.field], sink]));
  for (const sink of sinks) if ("values" in sink) sink.values.fill(NaN);
  let done = 0;
  for (let at = 0, row = 0; at < texts.length && done < lines.length; at++) {
    if (texts[at].trim() === "" || (picked && picked[done] !== row++)) continue;
    if (done % 1024 === 0) executor.checkCancelled();
    lines[done] = part.line + at;
    const cells = parseLine(texts[at], lines[done], source);
    for (const key in cells) {
      const [sink, value] = [sinkOf.get(key), cells[key]];
      if (!sink || value === null) continue;
      if ("values" in sink) sink.values[done] = typeof value === "number" ? value : Number(spell(value));
      else sink.codes[done] = sink.texts.push(spell(value)) - 1;
    }
    done++;
  }
  if (done < lines.length) throw changedWhileRead(source);
}
