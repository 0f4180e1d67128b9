// What the reader assumed about the file, and the fields that overrule it.
import type { VNode } from "preact";
import type { Notice } from "../../../src/base/errors";
import { type ColumnChoices, onSheet, type Quote, type Reading } from "../../../src/base/reading";
import { formatOf } from "../../../src/base/table-formats";
import type { TableSummary } from "../../../src/model/views";
import { type Choice, Dropdown, Field, LinkButton, NumberField } from "../../controls";
import { lineLink, tableName } from "../../line-link";
import { Message } from "../../parts";
import { baseRecipe, changeRecipe, setRecipe } from "../../state";
import { useQuery } from "../../use-query";
import { usePaged } from "../paging";
import { withReading } from "./overrides";
import { ChoiceField, DateOrderField, DecimalField, MarkersField } from "./spelling-fields";

const SEPARATORS = Object.entries({ Comma: ",", Semicolon: ";", Tab: "\t", Pipe: "|", Space: " " }).map(
  ([label, value]) => ({ label, value }),
);
const QUOTES: Choice<Quote>[] = [
  { value: "double", label: "Double" },
  { value: "single", label: "Single" },
  { value: "none", label: "None" },
];
const MAX_WHOLE = 2 ** 31 - 1;

function change(reading: Reading): void {
  setRecipe(withReading(baseRecipe.value, reading));
}

function wholeFrom(least: number, hint: string): (value: number) => string | undefined {
  return (value) => (Number.isInteger(value) && value >= least && value <= MAX_WHOLE ? undefined : hint);
}

/** What the columns that had to choose agree on. */
function agreed<Name extends "decimal" | "dateOrder">(
  found: Reading | undefined,
  choice: Name,
): ColumnChoices[Name] | undefined {
  const ways = new Set(found?.columns?.map((column) => column[choice]).filter((way) => way !== undefined));
  return ways.size === 1 ? [...ways][0] : undefined;
}

interface FieldsProps {
  given: Reading;
  found?: Reading;
}

function DialectFields({ given, found }: FieldsProps): VNode {
  return (
    <>
      <ChoiceField
        caption="Separator"
        choices={SEPARATORS}
        value={given.delimiter}
        found={found?.delimiter}
        onChange={(delimiter) => change({ delimiter })}
      />
      <ChoiceField<Quote>
        caption="Quote"
        choices={QUOTES}
        value={given.quote}
        found={found?.quote}
        onChange={(quote) => change({ quote })}
      />
    </>
  );
}

function SheetField({ given, found }: FieldsProps): VNode {
  const sheet = found?.sheet ?? given.sheet;
  const listed = useQuery("listSheets", {}).latest ?? [];
  const sheets = sheet === undefined || listed.includes(sheet) ? listed : [...listed, sheet];
  return (
    <Field label="Sheet">
      <Dropdown<string | undefined>
        label="Sheet"
        value={sheet}
        choices={sheets.map((name) => ({ value: name, label: name }))}
        onChange={(chosen) => changeRecipe({ reading: onSheet(given, chosen) })}
      />
    </Field>
  );
}

function LineFields({ given, found }: FieldsProps): VNode {
  return (
    <>
      <Field label="Header line" hint="The line that names the columns, or 0 if none does.">
        <NumberField
          label="Header line"
          value={given.headerLine}
          placeholder={found && given.headerLine === undefined ? `Auto: ${found.headerLine || "none"}` : "Auto"}
          check={wholeFrom(0, "Type a line number, or 0 for no header.")}
          onChange={(headerLine) => change({ headerLine })}
        />
      </Field>
      <Field
        label="Header rows"
        hint="How many rows the header takes, units and questions included. With 0, the data starts on the header line."
      >
        <NumberField
          label="Header rows"
          value={given.headerRows}
          placeholder={found && given.headerRows === undefined ? `Auto: ${found.headerRows || "none"}` : "Auto"}
          check={wholeFrom(0, "Type a number of rows.")}
          onChange={(headerRows) => change({ headerRows })}
        />
      </Field>
      <Field label="Last line" hint="The line of the table's last row. Whatever is below it is left out.">
        <NumberField
          label="Last line"
          value={given.lastLine}
          placeholder="Auto"
          check={wholeFrom(1, "Type a line number.")}
          onChange={(lastLine) => change({ lastLine })}
        />
      </Field>
    </>
  );
}

function SampleFields({ sample }: Pick<Reading, "sample">): VNode {
  const seed = sample?.seed ?? baseRecipe.value.options.seed ?? 0;
  return (
    <>
      <Field label="Sample rows" hint="Read only this many rows, drawn at random from the whole file.">
        <NumberField
          label="Sample rows"
          value={sample?.rows}
          placeholder="All"
          check={wholeFrom(1, "Type a number of rows, or nothing for all.")}
          onChange={(rows) => change({ sample: rows === undefined ? undefined : { rows, seed } })}
        />
      </Field>
      {sample && (
        <Field label="Sample seed" hint="The same seed draws the same rows.">
          <NumberField
            label="Sample seed"
            value={seed}
            check={wholeFrom(0, "Type a whole number.")}
            onChange={(next = 0) => change({ sample: { ...sample, seed: next } })}
          />
        </Field>
      )}
    </>
  );
}

function Assumptions({ notices }: { notices: Notice[] }): VNode {
  const [shown, pager] = usePaged(notices, 6, "notes");
  return (
    <>
      <ul class="stack assumptions" aria-label="What was assumed">
        {shown.map(({ level, message, lines: [line] = [] }) => (
          <li key={message}>
            <Message level={level} actions={lineLink(line)}>
              {message}
            </Message>
          </li>
        ))}
      </ul>
      {pager}
    </>
  );
}

/** The fields do not need `table`, so they can mend a file that could not be read. */
export function ReadingChoices({ table }: { table?: TableSummary }): VNode {
  const given = baseRecipe.value.reading;
  const found = table?.reading;
  const format = formatOf(tableName.value);
  const spelling = {
    given,
    found: { decimal: agreed(found, "decimal"), dateOrder: agreed(found, "dateOrder") },
    onChange: change,
  };
  return (
    <>
      <div class="option-grid">
        {format === "csv" && <DialectFields given={given} found={found} />}
        {format === "workbook" && <SheetField given={given} found={found} />}
        {(format === "csv" || format === "workbook") && <LineFields given={given} found={found} />}
        <MarkersField {...spelling} />
        <DecimalField {...spelling} />
        <DateOrderField {...spelling} />
        <SampleFields sample={given.sample} />
      </div>
      {table && table.notices.length > 0 && <Assumptions notices={table.notices} />}
      {Object.keys(given).some((choice) => choice !== "sheet") && (
        <p class="note">
          <LinkButton onClick={() => changeRecipe({ reading: onSheet({}, given.sheet) })}>Reset all to Auto</LinkButton>
        </p>
      )}
    </>
  );
}
