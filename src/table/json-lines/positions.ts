// Where cells are in the text of a JSON Lines file. A key stands for its column's header.
import { lastAtMost } from "../../base/numbers";
import type { Flaw } from "../csv/types";
import { rowAtLine } from "../rows";
import { type Bytes, withBytes } from "../source";
import type { TypedFile } from "../typed/types";
import type { TableText } from "../types";
import { MAX_FLAWS } from "../values/occurrences";
import type { JsonLinesPart } from "./decode";
import { type Member, membersOf } from "./lines";

/** A function that gives a line's members. Lines in ascending order cost least. */
function memberReader(bytes: Bytes, parts: JsonLinesPart[]): (line: number) => Member[] {
  let loaded: JsonLinesPart | undefined;
  let texts: string[] = [];
  return (line) => {
    const part = parts[lastAtMost(parts.length, (at) => parts[at].line, line)];
    if (!part) return [];
    if (part !== loaded) [loaded, texts] = [part, bytes.text(part.start, part.end).split("\n")];
    return membersOf(texts[line - part.line] ?? "");
  };
}

export function jsonLinesPlaces(
  file: TypedFile & { names: string[] },
  lines: Int32Array,
  flaws: Flaw[],
): Pick<TableText, "locate" | "diagnostics"> {
  const parts = file.parts as JsonLinesPart[];
  const [{ source, keys }] = parts;
  const extraLines = new Int32Array(lines.length);
  const first = flaws.toSorted((a, b) => a.line - b.line).slice(0, MAX_FLAWS);
  return {
    async locate(line, character) {
      const members = await withBytes(source, (bytes) => memberReader(bytes, parts)(line));
      const member = members.find(({ start, end }) => start <= character && character <= end);
      const column = member && file.names[keys.indexOf(member.key)];
      if (!member || column === undefined) return null;
      const isHeader = character <= member.keyEnd;
      const row = isHeader ? undefined : rowAtLine({ lines, extraLines }, line);
      const [start, end] = isHeader ? [member.start, member.keyEnd] : [member.valueStart, member.end];
      const range = { line, character: start, endLine: line, endCharacter: end };
      return { column, ...(row !== undefined && { row }), isHeader, range };
    },
    diagnostics: () =>
      withBytes(source, (bytes) => {
        const membersAt = memberReader(bytes, parts);
        return first.flatMap(({ line, column = 0, message }) => {
          const member = membersAt(line).findLast(({ key }) => key === keys[column]);
          if (!member) return [];
          const range = { line, character: member.valueStart, endLine: line, endCharacter: member.end };
          return [{ column: file.names[column], range, message }];
        });
      }),
  };
}
