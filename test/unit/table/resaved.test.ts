// One table, as people, Windows and spreadsheets save or type it. Every form must give the same columns.
import { expect, test } from "vitest";
import { read, valuesOf } from "../../support/reading";

const names = ["day", "city", "amount", "member", "units"];
const days = Array.from({ length: 12 }, (_, row) => new Date(Date.UTC(2024, row, 2 + row * 2)));
const rows = days.map((day, row) => [day, ["Zürich", "New York", "Oslo"][row % 3], 7.25 + row * 431, row % 4 > 0, row]);

/** `spell` rewrites the values of some columns, by name, and `edit` the lines. */
function save({ spell = {}, separator = ",", header = names, edit = (lines) => lines, lineEnd = "\n" }) {
  const cell = (value, field) => {
    const text = String(spell[names[field]]?.(value) ?? (value instanceof Date ? value.toJSON().slice(0, 10) : value));
    return text.includes(separator) ? `"${text}"` : text;
  };
  const lines = [header, ...rows.map((row) => row.map(cell))].map((cells) => cells.join(separator));
  return edit([...lines, ""]).join(lineEnd);
}

const dated = (locale, style = {}) => ({
  spell: { day: (day) => day.toLocaleDateString(locale, { timeZone: "UTC", ...style }) },
});
const counted = (locale, separator) => ({ separator, spell: { amount: (amount) => amount.toLocaleString(locale) } });
const inserted = (at, ...added) => ({ edit: (lines) => lines.toSpliced(at, 0, ...added) });
const eachLine = (change) => ({ edit: (lines) => lines.map((line, at) => line && change(line, at)) });

const forms = {
  "Windows line ends": { lineEnd: "\r\n" },
  "old Mac line ends": { lineEnd: "\r" },
  "mixed line ends": eachLine((line, at) => (at % 2 ? `${line}\r` : line)),
  "no last line end": { edit: (lines) => lines.slice(0, -1) },
  "blank lines at the end": inserted(13, "", ""),
  "a line of spaces": inserted(3, "   "),
  "an empty row": inserted(5, ",,,,"),
  "rows of separators at the end": inserted(13, ",,,,", ",,,,"),
  "a code fence": { edit: (lines) => ["```csv", ...lines.slice(0, -1), "```"] },
  "a title": inserted(0, "Orders,,,,", ",,,,"),
  "export details": inserted(0, "Exported,2024-12-31", "Rows,12", ""),
  "group names above the names": inserted(0, "When,Who,,,Size"),
  "a row of units": inserted(1, ",,EUR,,pcs"),
  totals: inserted(13, "Total,,28533,,66"),
  semicolons: { separator: ";" },
  tabs: { separator: "\t" },
  "a space after each separator": { separator: ", " },
  "a separator after each row": eachLine((line) => `${line},`),
  "a line that names the separator": { separator: ";", ...inserted(0, "sep=;") },
  "every cell in quotes": eachLine((line) => `"${line.replaceAll(",", '","')}"`),
  "spaces after the names": { header: names.map((name) => `${name} `) },
  "spaces around labels": { spell: { city: (city) => ` ${city} ` } },
  "accents as separate characters": { spell: { city: (city) => city.normalize("NFD") } },
  "a NUL after labels": { spell: { city: (city) => `${city}\0` } },
  exponents: { spell: { amount: (amount) => amount.toExponential() } },
  "whole numbers with a point": { spell: { units: (units) => units.toFixed(1) } },
  "full-width digits": { spell: { units: (units) => units.toLocaleString("en-u-nu-fullwide") } },
  "units beside the numbers": { spell: { amount: (amount) => `${amount} kg` } },
  "thousands commas": counted("en-US", ","),
  "thousands points": counted("de-DE", ";"),
  "thousands spaces": counted("fr-FR", ";"),
  "the day first": dated("en-GB"),
  "the month first": dated("en-US"),
  "dotted dates": dated("de-DE"),
  "the year first, with slashes": dated("ja-JP"),
  "named months": dated("en-GB", { dateStyle: "medium" }),
  "a spreadsheet's day counts": { spell: { day: (day) => day / 86_400_000 + 25_569 } },
};

test.each(Object.entries(forms))("%s", async (name, form) => {
  const { columns, notices } = await read(save(form));
  expect(columns.map(({ name }) => name)).toEqual(names);
  expect(columns.map(valuesOf)).toEqual(
    names.map((name, field) => rows.map((row) => (name === "member" ? String(row[field]) : row[field]))),
  );
  expect(notices.filter(({ level }) => level === "warning")).toHaveLength(name === "totals" ? 1 : 0);
});

test.each(["NaN", "Infinity", "n/a", "", "#VALUE!", "about 7"])("a number that became %j is missing", async (cell) => {
  const { columns } = await read(save({ spell: { amount: (amount) => (amount < 10 ? cell : amount) } }));
  expect(valuesOf(columns[2])).toEqual(rows.map((row, at) => (at === 0 ? null : row[2])));
});
