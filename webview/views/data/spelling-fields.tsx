// How numbers, dates and gaps are spelled: the fields that the whole file and a single column share.
import type { VNode } from "preact";
import type { ColumnChoices } from "../../../src/base/reading";
import { type Choice, Dropdown, Field, TextField } from "../../controls";
import { formatMarkers, parseMarkers } from "./overrides";

interface ChoiceFieldProps<Value> {
  caption: string;
  /** The column that it is for, so that its name is unique on the page. */
  column?: string;
  choices: Choice<Value>[];
  value: Value | undefined;
  /** What the reader settled on by itself. */
  found?: Value;
  onChange(value: Value | undefined): void;
}

function nameOf(caption: string, column: string | undefined): string {
  return column === undefined ? caption : `${caption} of ${column}`;
}

/** A list whose first choice leaves the matter to the reader. */
export function ChoiceField<Value>({
  caption,
  column,
  choices,
  value,
  found,
  onChange,
}: ChoiceFieldProps<Value>): VNode {
  const labelOf = (wanted: Value): string => choices.find((choice) => choice.value === wanted)?.label ?? String(wanted);
  const automatic = value === undefined && found !== undefined ? `Auto: ${labelOf(found)}` : "Auto";
  const isListed = value === undefined || choices.some((choice) => choice.value === value);
  const all = [
    { value: undefined, label: automatic },
    ...choices,
    ...(isListed ? [] : [{ value, label: labelOf(value) }]),
  ];
  return (
    <Field label={caption}>
      <Dropdown<Value | undefined> label={nameOf(caption, column)} value={value} choices={all} onChange={onChange} />
    </Field>
  );
}

type Spelling = Pick<ColumnChoices, "decimal" | "dateOrder" | "missingMarkers">;

interface SpellingProps {
  column?: string;
  given?: Spelling;
  found?: Spelling;
  onChange(change: Spelling): void;
}

export function DecimalField({ column, given, found, onChange }: SpellingProps): VNode {
  return (
    <ChoiceField<"." | ",">
      caption="Decimal mark"
      column={column}
      choices={[
        { value: ".", label: "Point" },
        { value: ",", label: "Comma" },
      ]}
      value={given?.decimal}
      found={found?.decimal}
      onChange={(decimal) => onChange({ decimal })}
    />
  );
}

export function DateOrderField({ column, given, found, onChange }: SpellingProps): VNode {
  return (
    <ChoiceField<"dmy" | "mdy" | "ymd">
      caption="Date order"
      column={column}
      choices={[
        { value: "dmy", label: "D/M/Y" },
        { value: "mdy", label: "M/D/Y" },
        { value: "ymd", label: "Y/M/D" },
      ]}
      value={given?.dateOrder}
      found={found?.dateOrder}
      onChange={(dateOrder) => onChange({ dateOrder })}
    />
  );
}

export function MarkersField({ column, given, found, onChange }: SpellingProps): VNode {
  const caption = "Missing markers";
  const effect =
    column === undefined ? "They add to the usual ones, such as NA." : "They take the place of the usual ones.";
  const usual = found?.missingMarkers?.length ? formatMarkers(found.missingMarkers) : undefined;
  return (
    <Field
      label={caption}
      hint={`Cells that mean "no value", parted by commas. ${effect} Type "" for only empty cells.`}
    >
      <TextField
        label={nameOf(caption, column)}
        value={formatMarkers(given?.missingMarkers)}
        placeholder={usual ? `Auto: ${usual}` : "Auto"}
        onChange={(text) => onChange({ missingMarkers: text.trim() ? parseMarkers(text) : undefined })}
      />
    </Field>
  );
}
