// Every column's type, gaps and distribution, and whether it is used.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ColumnChoices, ColumnType } from "../../../src/base/reading";
import { capitalized, formatCount } from "../../../src/base/text";
import { splitDefinition } from "../../../src/expression/spelling";
import type { ColumnSummary, Distribution, TableSummary } from "../../../src/model/views";
import { formatPercent } from "../../../src/model/words";
import { Checkbox, LinkButton, TextField } from "../../controls";
import { NumberHeading } from "../../parts";
import { editQuery } from "../../query/query-bar";
import { baseRecipe, setRecipe } from "../../state";
import { useQuery } from "../../use-query";
import { usePaged } from "../paging";
import { DistributionChart, Spark } from "./distribution";
import { OpenedRow, OpenerCell } from "./opening-row";
import { choicesOf, isUsed, targetOf, withColumnChoices, withType, withUse } from "./overrides";
import { ChoiceField, DateOrderField, DecimalField, MarkersField } from "./spelling-fields";

const PAGE_COLUMNS = 20;
const TYPES = (["number", "category", "date"] as const).map((value) => ({ value, label: capitalized(value) }));
const LEFT_OUT = { identifier: "identifier", "free-text": "free text", empty: "empty" };

interface ColumnProps {
  table: TableSummary;
  column: ColumnSummary;
  distribution?: Distribution;
}

function givenType(name: string): ColumnType | undefined {
  const { options, reading } = baseRecipe.value;
  return options.categorical?.includes(name) ? "category" : choicesOf(reading, name)?.type;
}

function ColumnSettings({ table, column }: ColumnProps): VNode {
  const { name, type, expression } = column;
  const spelling = {
    column: name,
    given: choicesOf(baseRecipe.value.reading, name),
    found: choicesOf(table.reading, name),
    onChange: (change: Partial<ColumnChoices>): void => setRecipe(withColumnChoices(baseRecipe.value, name, change)),
  };
  const typeField = (
    <ChoiceField<ColumnType>
      caption="Type"
      column={name}
      choices={TYPES.filter(({ value }) => expression === undefined || value === type || value === "category")}
      value={givenType(name)}
      found={type}
      onChange={(next) => setRecipe(withType(baseRecipe.value, table, column, next))}
    />
  );
  if (expression !== undefined) {
    const definition = baseRecipe.value.options.derive?.find((text) => splitDefinition(text)?.name === name);
    return (
      <>
        <p class="note">
          Computed as {expression}. <LinkButton onClick={() => editQuery(definition)}>Change</LinkButton>
        </p>
        <div class="option-grid">{typeField}</div>
      </>
    );
  }
  return (
    <div class="option-grid">
      {typeField}
      <MarkersField {...spelling} />
      {type === "number" && <DecimalField {...spelling} />}
      {type === "date" && <DateOrderField {...spelling} />}
    </div>
  );
}

function ColumnRow({ isOpen, onToggle, ...props }: ColumnProps & { isOpen: boolean; onToggle(): void }): VNode {
  const { table, column, distribution } = props;
  const { name, missing, distinct, leftOut } = column;
  const { options } = baseRecipe.value;
  const role = name === targetOf(options, table) ? "target" : name === options.weights ? "weights" : undefined;
  const origin = column.expression !== undefined ? "derived" : column.sharesSource ? "gives the target" : undefined;
  const badge = role ?? (leftOut ? LEFT_OUT[leftOut] : origin);
  const used = role !== undefined || isUsed(options, column);
  const isLastFeature = used && options.features?.length === 1;
  return (
    <>
      <tr class={used ? undefined : "muted"}>
        <td>
          <Checkbox
            label={`Use ${name}`}
            hideLabel
            value={used}
            disabled={role !== undefined || leftOut === "empty" || isLastFeature}
            onChange={(use) => setRecipe(withUse(baseRecipe.value, table, column, use))}
          />
        </td>
        <OpenerCell text={name} isOpen={isOpen} onToggle={onToggle}>
          {badge && <span class="badge">{badge}</span>}
        </OpenerCell>
        <td>{options.categorical?.includes(name) ? "category" : column.type}</td>
        <td class={missing ? "number" : "number muted"} title={`${formatCount(missing)} of ${formatCount(table.rows)}`}>
          {formatPercent(missing / table.rows)}
        </td>
        <td class="number">{formatCount(distinct)}</td>
        <td class="spark">{distribution && <Spark column={column} distribution={distribution} />}</td>
      </tr>
      {isOpen && (
        <OpenedRow columns={6}>
          {distribution && <DistributionChart column={column} distribution={distribution} />}
          <ColumnSettings {...props} />
        </OpenedRow>
      )}
    </>
  );
}

/** `isCurrent` is false while `table` is still the one from before a change of reading. */
export function Columns({ table, isCurrent }: { table: TableSummary; isCurrent: boolean }): VNode {
  const { data: distributions, loading } = useQuery("distributions", {});
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<string | undefined>(undefined);
  const wanted = search.trim().toLowerCase();
  const matches = [...table.columns.keys()].filter((at) => table.columns[at].name.toLowerCase().includes(wanted));
  const [shown, pager] = usePaged(matches, PAGE_COLUMNS, "columns", wanted);
  return (
    <>
      {(table.columns.length > PAGE_COLUMNS || search) && (
        <TextField
          label="Find a column"
          placeholder="Find a column"
          value={search}
          onInput={setSearch}
          onChange={setSearch}
        />
      )}
      <table class="columns" aria-label="Columns" aria-busy={loading || !isCurrent}>
        <thead>
          <tr>
            <th scope="col">Use</th>
            <th scope="col">Column</th>
            <th scope="col">Type</th>
            <NumberHeading text="Missing" />
            <NumberHeading text="Distinct" />
            <th scope="col" class="spark">
              Distribution
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((at) => {
            const column = table.columns[at];
            const isOpen = column.name === opened;
            return (
              <ColumnRow
                key={column.name}
                table={table}
                column={column}
                distribution={isCurrent ? distributions?.[at] : undefined}
                isOpen={isOpen}
                onToggle={() => setOpened(isOpen ? undefined : column.name)}
              />
            );
          })}
        </tbody>
      </table>
      {matches.length === 0 && (
        <p class="note" role="status">
          No column has that in its name.
        </p>
      )}
      {pager}
    </>
  );
}
