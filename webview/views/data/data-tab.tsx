// The table as it was read: the assumptions, the columns, and how well each splits the target.
import type { VNode } from "preact";
import { countOf } from "../../../src/base/text";
import { Answer, Section } from "../../parts";
import { useQuery } from "../../use-query";
import { Columns } from "./columns";
import { ColumnRanking } from "./ranking";
import { ReadingChoices } from "./reading";
import { isToldAbove } from "./told-above";

export function DataTab(): VNode {
  const query = useQuery("describeTable", {});
  const table = query.latest;
  return (
    <div class="page">
      <Section
        title="Reading"
        note={table && `${countOf(table.rows, "row")}, ${countOf(table.columns.length, "column")}`}
      >
        <ReadingChoices table={table} />
        {(query.failure ? !isToldAbove(query.failure) : !table) && (
          <Answer query={query} label="Reading the table">
            {() => null}
          </Answer>
        )}
      </Section>
      {table && (
        <>
          <Section title="Columns">
            <Columns table={table} isCurrent={table === query.data} />
          </Section>
          <Section title="Best splits">
            <ColumnRanking />
          </Section>
        </>
      )}
    </div>
  );
}
