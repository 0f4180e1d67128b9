// What a workbook's sheets share: their list, their strings, the styles that make a number a date, and the epoch.
import { InputError } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { checkLabels } from "../limits";
import { type Archive, tooLargeWorkbook } from "./archive";
import { type NumberStyle, styleOf } from "./dates";
import { readXml, unescapeCell, unescapeXml } from "./xml";

export interface SheetEntry {
  name: string;
  path: string;
  isHidden: boolean;
}

export interface Book {
  archive: Archive;
  /** Those with cells, and not those that are only a chart. */
  sheets: SheetEntry[];
  countsFrom1904: boolean;
  /** Its writer asks for every formula to be worked out on opening, as those do that cannot. */
  wantsComputing: boolean;
  stringsPath?: string;
  stylesPath?: string;
}

interface Link {
  id?: string;
  /** The last word of its type, which the transitional and the strict format share. */
  kind: string;
  path: string;
}

function linksOf(archive: Archive, part: string): Link[] {
  const folder = part.slice(0, part.lastIndexOf("/") + 1);
  const list = `${folder}_rels/${part.slice(folder.length)}.rels`;
  const links: Link[] = [];
  if (!archive.has(list)) return links;
  readXml(archive, list, {
    open(name, attributes) {
      if (name !== "Relationship") return;
      const { Id: id, Type: type = "", Target: target = "" } = attributes();
      const steps: string[] = [];
      for (const step of ((target.startsWith("/") ? "" : folder) + unescapeXml(target)).split("/")) {
        if (step === "..") steps.pop();
        else if (step !== "" && step !== ".") steps.push(step);
      }
      links.push({ id, kind: type.slice(type.lastIndexOf("/") + 1), path: steps.join("/") });
    },
  });
  return links;
}

export function openBook(archive: Archive): Book {
  const main = linksOf(archive, "").find(({ kind }) => kind === "officeDocument")?.path ?? "xl/workbook.xml";
  if (!archive.has(main) || !main.endsWith(".xml"))
    throw new InputError(`${archive.bytes.source.name} holds no .xlsx workbook. Save it as .xlsx or CSV.`);
  const links = linksOf(archive, main);
  const pathOf = (wanted: string): string | undefined =>
    links.find(({ kind, path }) => kind === wanted && archive.has(path))?.path;
  const sheetPaths = new Map(links.filter(({ kind }) => kind === "worksheet").map(({ id, path }) => [id, path]));
  const sheets: SheetEntry[] = [];
  let [countsFrom1904, wantsComputing] = [false, false];
  const isTrue = (value = ""): boolean => value === "1" || value === "true";
  readXml(archive, main, {
    open(element, attributes) {
      if (element === "workbookPr") countsFrom1904 ||= isTrue(attributes().date1904);
      if (element === "calcPr") wantsComputing = isTrue(attributes().fullCalcOnLoad);
      if (element !== "sheet") return;
      const { name = "", state = "visible", ...others } = attributes();
      const path = sheetPaths.get(Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1]);
      if (path) sheets.push({ name: unescapeCell(unescapeXml(name)), path, isHidden: state !== "visible" });
    },
  });
  return {
    archive,
    sheets,
    countsFrom1904,
    wantsComputing,
    stringsPath: pathOf("sharedStrings"),
    stylesPath: pathOf("styles"),
  };
}

/** Text lives on the JavaScript heap, and a sample would not make a workbook need less of it. */
export function checkHeap(name: string, texts: number): void {
  try {
    checkLabels(name, texts);
  } catch {
    throw tooLargeWorkbook(`${name} holds more text than fits in memory.`);
  }
}

export function readStrings({ archive, stringsPath }: Book, executor: Executor): string[] {
  const strings: string[] = [];
  if (!stringsPath) return strings;
  let [text, isText, isPhonetic] = ["", false, false];
  readXml(archive, stringsPath, {
    open(name) {
      if (name === "rPh") isPhonetic = true;
      isText = name === "t" && !isPhonetic;
    },
    text(more) {
      if (isText) text += more;
    },
    close(name) {
      isText = false;
      if (name === "rPh") isPhonetic = false;
      if (name !== "si") return;
      strings.push(unescapeCell(text));
      text = "";
    },
    pause() {
      executor.checkCancelled();
      checkHeap(archive.bytes.source.name, strings.length);
      return false;
    },
  });
  return strings;
}

/** What each of the cells' styles shows a number as. */
export function readStyles({ archive, stylesPath }: Book): NumberStyle[] {
  const styles: NumberStyle[] = [];
  if (!stylesPath) return styles;
  const codes = new Map<number, string>();
  // Conditional formats and named styles have elements of the same names.
  let list = "";
  readXml(archive, stylesPath, {
    open(name, attributes) {
      if (name === "numFmts" || name === "cellXfs") list = name;
      if (name === "numFmt" && list === "numFmts")
        codes.set(Number(attributes().numFmtId), unescapeXml(attributes().formatCode ?? ""));
      if (name !== "xf" || list !== "cellXfs") return;
      const id = Number(attributes().numFmtId ?? 0);
      styles.push(styleOf(id, codes.get(id)));
    },
    close(name) {
      if (name === list) list = "";
    },
  });
  return styles;
}
