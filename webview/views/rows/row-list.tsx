// Some rows of the table, a page at a time, each with its prediction and a way to its line in the file.

import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { countOf } from "../../../src/base/text";
import type { RowFilter, RowPage } from "../../../src/model/views";
import { Icon, IconButton } from "../../controls";
import { rowTableOf } from "../../given/rows";
import { act } from "../../host";
import { hasLines, placeName } from "../../line-link";
import { Answer, NumberHeading } from "../../parts";
import { highlight, shown, view } from "../../state";
import { useQuery } from "../../use-query";
import { Pager, usePage } from "../paging";

const PAGE_ROWS = 10;
const MAX_COLUMNS = 40;

interface RowListProps {
  filter: RowFilter;
  /** What a screen reader calls the table. */
  label: string;
  /** Columns to show first, after the target. */
  leading?: string[];
  /** One more column, after the line. */
  extra?: { heading: string; of(row: number): string };
  /** Controls, beside the count. */
  children?: ComponentChildren;
}

function fieldsToShow(header: string[], leading: string[]): number[] {
  const first = leading.map((name) => header.indexOf(name)).filter((field) => field >= 0);
  return [...new Set([...first, ...header.keys()])].slice(0, MAX_COLUMNS);
}

function RowTable({ page, filter, label, leading = [], extra }: { page: RowPage } & RowListProps): VNode {
  const [model, table] = [view.value?.model, rowTableOf(view.value)];
  const fields = fieldsToShow(page.header, model ? [model.target, ...leading] : leading);
  const align = (field: number): string | undefined =>
    table?.columns[field]?.type === "number" ? "number" : undefined;
  return (
    <>
      <div class="scroller">
        <table class="row-table" aria-label={label}>
          <thead>
            <tr>
              <NumberHeading text={placeName.value} />
              {extra && <NumberHeading text={extra.heading} />}
              <th scope="col" class={model?.classes ? undefined : "number"}>
                Predicted
              </th>
              {fields.map((field) => (
                <th key={field} scope="col" class={align(field)} title={page.header[field]}>
                  {page.header[field]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.rows.map(({ row, line, cells, predicted, wrong, heldOut }) => (
              // The button's click, by mouse or by key, bubbles up to here.
              <tr key={row} class="clickable" onClick={() => act({ name: "revealLine", line })}>
                <th scope="row" class="number">
                  <button
                    type="button"
                    class="link-button"
                    aria-label={`${hasLines.value ? "Go to line" : "Follow row"} ${line}`}
                  >
                    {line}
                  </button>
                </th>
                {extra && <td class="number">{extra.of(row)}</td>}
                <td class={model?.classes ? undefined : "number"} title={predicted}>
                  {wrong && model?.classes && (
                    <span class="wrong" role="img" aria-label="wrong:" title="Wrong">
                      <Icon name="close" />
                    </span>
                  )}
                  {predicted} {heldOut && "node" in filter && <span class="badge">held out</span>}
                </td>
                {fields.map((field) => (
                  <td key={field} class={align(field)} title={cells[field]}>
                    {cells[field]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {page.header.length > fields.length && (
        <p class="note">Open the rows as a CSV to see {countOf(page.header.length - fields.length, "more column")}.</p>
      )}
    </>
  );
}

/** While it is on show, its rows are lit in the table's editor. */
export function RowList({ filter, children, ...rest }: RowListProps): VNode {
  const subject = JSON.stringify([filter, shown.value?.recipe, shown.value?.member, shown.value?.revision]);
  const page = usePage(PAGE_ROWS, subject);
  const query = useQuery("listRows", { filter, offset: page.offset, limit: page.size });
  useEffect(() => {
    // The selected node's rows are lit already.
    if ("node" in filter && !filter.wrongOnly) return undefined;
    highlight.value = filter;
    return () => {
      if (highlight.peek() === filter) highlight.value = undefined;
    };
  }, [subject]);

  const total = query.latest?.total;
  return (
    <div class="stack row-list">
      <div class="row">
        <b aria-live="polite">{total === undefined ? "" : countOf(total, "row")}</b>
        {children}
        <span class="spacer" />
        <IconButton
          icon="go-to-file"
          label="Open as CSV"
          text="Open as CSV"
          disabled={!total}
          onClick={() => act({ name: "openRows", filter })}
        />
      </div>
      <Answer query={query} label="Finding the rows" keep>
        {(rows) =>
          rows.total > 0 && (
            <>
              <RowTable page={rows} filter={filter} {...rest} />
              <Pager page={page} total={rows.total} noun="rows" />
            </>
          )
        }
      </Answer>
    </div>
  );
}
