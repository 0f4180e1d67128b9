// Reads a sheet through its transcript, and holds the CSV reader to the types that the sheet gives its cells.
import type { Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import type { ColumnChoices, Reading, Source } from "../../base/reading";
import { countOf } from "../../base/text";
import type { CsvBatchInput } from "../csv/batch";
import { findLayout } from "../csv/layout/layout";
import { readTable as readCsv } from "../csv/read";
import { streamCsv } from "../csv/stream";
import { layOutAndSurvey } from "../csv/survey";
import { withBytes } from "../source";
import type { StreamedFile } from "../streamed";
import { textNotice, withOwnChoices } from "../typed/own-types";
import type { Table, TableText } from "../types";
import { quoted } from "../values/labels";
import { firstLines, type Occurrences, onLines } from "../values/occurrences";
import { chooseSheet, sheetNames, tableSheets, withBook } from "./sheets";
import { type Transcript, transcribe } from "./transcript";

interface Sheet extends Pick<Transcript, "valueRuns"> {
  name: string;
  /** The transcript, and the choices to read it by. */
  source: Source;
  reading: Reading;
  notices: Notice[];
}

function formulaNotices({ uncomputed, zeroed }: Transcript): Notice[] {
  const notice = (formulas: Occurrences, fault: string): Notice[] => {
    if (formulas.count === 0) return [];
    const message = `${fault} (${onLines(formulas)}). Open the workbook in a spreadsheet, and save it again.`;
    return [{ kind: "uncomputed-formulas", level: "warning", message, lines: firstLines(formulas) }];
  };
  return [
    ...notice(uncomputed, `Read as missing: ${countOf(uncomputed.count, "formula")} saved without a value`),
    ...notice(zeroed, "Every formula is read as 0, which a program saves for those that it has not worked out"),
  ];
}

async function openSheet(
  source: Source,
  asked: Reading,
  usual: string | undefined,
  executor: Executor,
): Promise<Sheet> {
  const { sheet, tables, transcript } = await withBook(source, (book) => {
    const tables = asked.sheet === undefined ? tableSheets(book, executor) : [];
    const sheet = chooseSheet(book, tables, asked.sheet, usual);
    return { sheet, tables, transcript: transcribe(book, sheet, executor) };
  });
  const notices = formulaNotices(transcript);
  if (tables.length > 1) {
    const others = sheetNames(tables.filter((other) => other !== sheet));
    const message = `The sheet ${quoted(sheet.name)} is read, as it was for training. There are also tables on ${others}.`;
    notices.unshift({ kind: "sheet", settings: ["sheet"], level: "info", message });
  }
  const reading: Reading = { ...asked, delimiter: ",", quote: "double" };
  const sourceOf = (bytes: Uint8Array): Source => ({
    id: source.id,
    name: source.name,
    encoding: "utf8",
    bytes,
    version: sheet.name,
  });
  const plain = {
    name: sheet.name,
    source: sourceOf(transcript.bytes),
    reading,
    valueRuns: transcript.valueRuns,
    notices,
  };
  if (transcript.merges.length === 0) return plain;

  // A name that is merged over a header's rows is still one name.
  const { data } = await withBytes(plain.source, (bytes) => findLayout(bytes, reading));
  const merges = transcript.merges.filter(({ firstRow }) => firstRow >= data.line);
  if (merges.length === 0) return plain;
  const message = "Cells that are merged down a column give their value to each of their rows.";
  notices.push({ kind: "merged-cells", level: "info", message });
  return { ...plain, source: sourceOf(transcript.filled(merges)) };
}

/** A column with no number or date from `firstLine` up to `endLine` is text. Any other has the transcript's decimal point. */
function ownChoices({ valueRuns }: Sheet, names: string[], firstLine = 1, endLine = Infinity): ColumnChoices[] {
  return names.map((name, field) => {
    const runs = valueRuns[field] ?? [];
    const hasValues = runs.some((first, at) => at % 2 === 0 && first < endLine && runs[at + 1] >= firstLine);
    return hasValues ? { name, decimal: "." } : { name, type: "category" };
  });
}

export async function readWorkbook(source: Source, reading: Reading, executor: Executor): Promise<Table> {
  const sheet = await openSheet(source, reading, undefined, executor);
  const [{ names, data }, { endLine }] = await withBytes(sheet.source, (bytes) =>
    layOutAndSurvey(bytes, sheet.reading, executor, {}),
  );
  const own = ownChoices(sheet, names, data.line, endLine);
  const table = await readCsv(sheet.source, withOwnChoices(sheet.reading, own), executor);
  const typed = new Set(reading.columns?.filter(({ type }) => type).map(({ name }) => name));
  const asText = table.columns.filter(({ name }, field) => own[field].type && !typed.has(name));
  const { delimiter: _delimiter, quote: _quote, ...choices } = table.reading;
  return {
    ...table,
    reading: { ...choices, sheet: sheet.name },
    notices: [...sheet.notices, ...table.notices, ...asText.flatMap(textNotice)],
    // No editor shows the transcript.
    text: { ...(table.text as TableText), locate: async () => null, diagnostics: async () => [] },
  };
}

/** A sheet's strings are kept apart from its rows, so it is held whole and only then read in batches. */
export async function streamWorkbook(
  source: Source,
  expected: string[],
  first: Reading,
  reading: Reading,
  executor: Executor,
): Promise<StreamedFile<CsvBatchInput>> {
  const sheet = await openSheet(source, reading, first.sheet, executor);
  const file = await streamCsv(sheet.source, expected, first, sheet.reading, executor);
  return {
    ...file,
    reading: withOwnChoices(file.reading, ownChoices(sheet, file.names, file.firstRows[0]?.line)),
    notices: (rows) => [...sheet.notices, ...file.notices(rows)],
  };
}
