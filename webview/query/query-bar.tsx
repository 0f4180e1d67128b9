// The filter and the derived columns: their fields on request, and a filter in force always.
import type { VNode } from "preact";
import { countOf, formatCount } from "../../src/base/text";
import { splitDefinition } from "../../src/expression/spelling";
import type { TableSummary } from "../../src/model/views";
import { withOption } from "../../src/protocol/change-option";
import { Field, Icon, IconButton, LinkButton } from "../controls";
import { persisted } from "../persist";
import { baseRecipe, setRecipe, view } from "../state";
import { withDefinition } from "./definitions";
import { ExpressionField } from "./expression-field";

const isOpen = persisted("query", false);

/** Opens the fields, with the caret at the end of the one that holds `text`, or else of the filter. */
export function editQuery(text?: string): void {
  isOpen.value = true;
  // Once they are drawn.
  setTimeout(() => {
    const fields = [...document.querySelectorAll<HTMLTextAreaElement>(".query textarea")];
    const field = fields.find(({ value }) => value === text) ?? fields[0];
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  });
}

export function QueryButton(): VNode {
  const toggle = (): void => {
    if (isOpen.value) isOpen.value = false;
    else editQuery();
  };
  return <IconButton icon="filter" label="Filter rows and derive columns" pressed={isOpen.value} onClick={toggle} />;
}

function setFilter(table: TableSummary, condition: string): void {
  setRecipe(withOption(baseRecipe.value, table, "where", condition || undefined));
}

/** The one past the last is for a new column. */
function Definition({ table, at }: { table: TableSummary; at: number }): VNode {
  const { derive = [], target } = baseRecipe.value.options;
  const [name, ...later] = derive.slice(at).map((definition) => splitDefinition(definition)?.name);
  const isNew = at === derive.length;
  const canPredict = name !== target && table.columns.some((column) => column.name === name && column.task);
  return (
    <ExpressionField
      option="derive"
      label={isNew ? "New column" : `Definition of ${name}`}
      placeholder={derive.length > 0 ? "another = …" : "ratio = debt / income"}
      value={derive[at] ?? ""}
      derive={derive.slice(0, at)}
      columns={table.columns.filter(
        (column) => column.expression === undefined || ![name, ...later].includes(column.name),
      )}
      onChange={(text, trial) => setRecipe(withDefinition(baseRecipe.value, table, at, text, trial?.task))}
    >
      {name === target && <span class="badge">target</span>}
      {canPredict && (
        <LinkButton
          label={`Predict it: ${name}`}
          onClick={() => setRecipe(withOption(baseRecipe.value, table, "target", name))}
        >
          Predict it
        </LinkButton>
      )}
      {!isNew && (
        <IconButton
          icon="close"
          label={`Remove ${name}`}
          onClick={() => setRecipe(withDefinition(baseRecipe.value, table, at, ""))}
        />
      )}
    </ExpressionField>
  );
}

export function QueryFields({ table }: { table: TableSummary }): VNode | null {
  if (!isOpen.value) return null;
  const { where = "", derive = [] } = baseRecipe.value.options;
  return (
    <section class="query" aria-label="Filter and derived columns">
      <Field label="Keep the rows where">
        <ExpressionField
          option="where"
          label="Keep the rows where"
          placeholder="region = 'North' and age >= 18"
          value={where}
          derive={derive}
          columns={table.columns}
          onChange={(text) => setFilter(table, text)}
        />
      </Field>
      <Field label="Derived columns">
        {/* The last keeps its key, and so the focus, as the list grows. */}
        {[...derive.keys(), derive.length].map((at) => (
          <Definition key={at === derive.length ? "new" : at} table={table} at={at} />
        ))}
      </Field>
      <p class="note">Written as in SQL. Ctrl+Space lists the columns and functions.</p>
    </section>
  );
}

/** A saved tree without its table has a filter too, which can only be read. */
export function FilterInForce({ table }: { table?: TableSummary }): VNode | null {
  const condition = baseRecipe.value.options.where?.trim();
  if (!condition) return null;
  const { rows = 0, filter } = view.value?.table ?? {};
  return (
    <section class="filter-in-force" aria-label="Filter">
      <Icon name="filter-filled" />
      <button type="button" class="filter-text" title={condition} disabled={!table} onClick={() => editQuery()}>
        {condition}
      </button>
      {filter?.condition === condition && (
        <span class="muted number">
          {formatCount(rows)} of {countOf(filter.totalRows, "row")}
        </span>
      )}
      {table && <IconButton icon="close" label="Clear the filter" onClick={() => setFilter(table, "")} />}
    </section>
  );
}
