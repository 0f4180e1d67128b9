// What changed since another version of the tree: its splits, the rows that get another answer, and its options.
import type { VNode } from "preact";
import { countOf, formatCount } from "../../../src/base/text";
import {
  type ChangedAnswers,
  changeNames,
  formatAnswer,
  type ModelChanges,
  type SplitChange,
} from "../../../src/model/checks";
import { LinkButton } from "../../controls";
import { act } from "../../host";
import { hasLines, placeName } from "../../line-link";
import { Answer, Section } from "../../parts";
import { useQuery } from "../../use-query";
import { usePaged } from "../paging";
import { Finding, OtherFileBar, showNode } from "./frame";
import { otherFile } from "./other-file";

const ROWS_LISTED = 1000;

function Splits({ splits }: { splits: SplitChange[] }): VNode {
  const [shown, pager] = usePaged(splits, 8, "changes");
  return (
    <>
      <ul class="split-changes" aria-label="Changed splits">
        {shown.map(({ kind, node, rule, rows, before, after }) => (
          <li key={node}>
            <LinkButton onClick={() => showNode(node)}>{changeNames[kind]}</LinkButton>{" "}
            <span class="muted">
              {node === 0 ? "at the root" : `where ${rule}`}
              {rows !== undefined && ` · ${countOf(rows, "row")}`}
            </span>{" "}
            <del>{before}</del> <ins>{after}</ins>
          </li>
        ))}
      </ul>
      {pager}
    </>
  );
}

interface BeforeAndAfterProps {
  label: string;
  heading: string;
  rows: { key: string | number; title: VNode | string; before: string; after: string }[];
}

function BeforeAndAfter({ label, heading, rows }: BeforeAndAfterProps): VNode {
  const [shown, pager] = usePaged(rows, 10, label.toLowerCase());
  return (
    <>
      <table class="before-and-after" aria-label={label}>
        <thead>
          <tr>
            {[heading, "Before", "After"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ key, title, before, after }) => (
            <tr key={key}>
              <th scope="row">{title}</th>
              <td>{before}</td>
              <td>{after}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}

function Answers({ moves, listed, changed, meanChange }: ChangedAnswers): VNode {
  const rows = listed.map(({ line, before, after }) => ({
    key: line,
    title: hasLines.value ? (
      <LinkButton onClick={() => act({ name: "revealLine", line })}>{formatCount(line)}</LinkButton>
    ) : (
      formatCount(line)
    ),
    before: formatAnswer(before),
    after: formatAnswer(after),
  }));
  const counted = moves.map((move, key) => ({ ...move, key, title: formatCount(move.rows) }));
  return (
    <>
      {moves.length > 0 && <BeforeAndAfter label="Moves" heading="Rows" rows={counted} />}
      <BeforeAndAfter label="Changed rows" heading={placeName.value} rows={rows} />
      {changed > listed.length && (
        <p class="note">
          These are the {meanChange === undefined ? "first" : "largest"} {formatCount(listed.length)} changes.
        </p>
      )}
    </>
  );
}

function Report({ summary, notices, splits = [], answers, facts }: ModelChanges): VNode {
  return (
    <div>
      <Finding icon="diff" notices={notices}>
        {summary}
      </Finding>
      {splits.length > 0 && (
        <Section title="Changed splits and leaves" note={formatCount(splits.length)}>
          <Splits splits={splits} />
        </Section>
      )}
      {answers && answers.changed > 0 && (
        <Section title="Rows with another answer" note={formatCount(answers.changed)}>
          <Answers {...answers} />
        </Section>
      )}
      {facts.length > 0 && (
        <Section title="Other differences">
          <BeforeAndAfter
            label="Differences"
            heading="What"
            rows={facts.map((fact) => ({ ...fact, key: fact.name, title: fact.name }))}
          />
        </Section>
      )}
    </div>
  );
}

export function ChangesTab(): VNode {
  const query = useQuery("diff", otherFile.value && { other: otherFile.value.uri, limit: ROWS_LISTED });
  return (
    <div class="page check">
      <OtherFileBar lead="Since" onRefresh={query.retry} />
      <Answer query={query} label="Comparing">
        {(changes) => <Report {...changes} />}
      </Answer>
    </div>
  );
}
