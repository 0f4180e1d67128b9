// A look inside an ensemble.
import type { VNode } from "preact";
import { traitsOf } from "../../../src/model/ensembles";
import type { EnsembleMethod } from "../../../src/model/options";
import { modelName, originSentence } from "../../../src/model/origin";
import type { EnsembleDetail, MemberRole } from "../../../src/model/views";
import { formatPercent } from "../../../src/model/words";
import { Answer, Section } from "../../parts";
import { view } from "../../state";
import { useQuery } from "../../use-query";
import { ShareTable } from "../bars";
import { Explanations, SummariseLink } from "../explain/explanations";
import { Importances } from "../importances";
import { formatShare } from "../metrics";
import { planeOf } from "../regions/axes";
import { RowList } from "../rows/row-list";
import { RoundCharts, ScoreCurve } from "./curves";
import { MemberTable } from "./members";
import { PairedRegions } from "./paired-regions";

const HOW_IT_WORKS: Record<EnsembleMethod, string> = {
  bagging: "Each tree learns from its own draw of the rows, and their answers are averaged.",
  forest:
    "Each tree learns from its own draw of the rows, trying a few columns at each split. Their answers are averaged.",
  adaboost: "Each round gives more weight to the rows that the last got wrong, and earns a vote by its error.",
  boosting: "Each round fits small trees to what the rounds before it left unexplained.",
  "hist-boosting": "Each round fits trees to what the rounds before it left unexplained, on columns cut into bins.",
  blend: "The answers of several ensembles are averaged.",
  "weighted-blend": "The answers of several ensembles are averaged, with weights learned on unseen rows.",
  stack: "A small tree on top decides from the answers of several ensembles.",
};

/** How another library trained its trees is its own affair, but how they answer is in the file. */
function howItAnswers({ rawScore }: MemberRole): string {
  return rawScore ? `Its trees add up to a score. ${rawScore.formula}` : "Its trees' answers are averaged.";
}

function Roots({ roots }: { roots: NonNullable<EnsembleDetail["roots"]> }): VNode {
  const [first] = roots;
  return (
    <Section title="Root splits">
      <ShareTable
        label="Root splits"
        headings={["Column", "Share of trees"]}
        noun="columns"
        shares={roots.map(({ column, share }) => ({ name: column, share }))}
      />
      <p class="note">
        {first.column} takes the root in {formatPercent(first.share)} of the trees. The more columns share it, the less
        a single tree's first split should be taken for the only story.
      </p>
    </Section>
  );
}

function HeaviestRows({ rows }: { rows: NonNullable<EnsembleDetail["heaviestRows"]> }): VNode {
  const weights = new Map(rows.map(({ row, weight }) => [row, weight]));
  return (
    <Section title="Heaviest rows">
      <RowList
        filter={{ rows: [...weights.keys()] }}
        label="Heaviest rows"
        extra={{ heading: "Weight", of: (row) => formatShare(weights.get(row) ?? 0) }}
      >
        <span class="note">hardest to fit, and worth checking</span>
      </RowList>
    </Section>
  );
}

function Parts({ parts }: { parts: NonNullable<EnsembleDetail["parts"]> }): VNode {
  const shares = parts.flatMap(({ label, weight }) => (weight === undefined ? [] : [{ name: label, share: weight }]));
  return (
    <Section title="Parts">
      {shares.length > 0 ? (
        <ShareTable label="Parts" headings={["Model", "Weight"]} noun="parts" shares={shares} />
      ) : (
        <p>{parts.map(({ label }) => label).join(", ")}</p>
      )}
    </Section>
  );
}

export function EnsembleTab(): VNode | null {
  const query = useQuery("describeEnsemble", {});
  if (!view.value?.ensemble) return null;
  const { model, ensemble } = view.value;
  const { method, members } = ensemble;
  const { origin } = model;
  const { curve = [], parts, roots, heaviestRows } = query.data ?? {};
  const unit = traitsOf(method).hasRounds ? "round" : "tree";
  const hasVotes = traitsOf(method).learnsFrom === "weights";
  const plane = view.value.table && planeOf(view.value);
  return (
    <div class="page">
      <div class="padded">
        <p>
          <b>{modelName(origin, method)}.</b>{" "}
          <span class="muted">
            {origin ? [originSentence(origin), howItAnswers(ensemble)].join(" ") : HOW_IT_WORKS[method]}
          </span>{" "}
          <SummariseLink />
        </p>
        <Answer query={query} label="Scoring the trees">
          {() => null}
        </Answer>
      </div>
      {query.data && curve.length > 0 && (
        <Section title={`Score by number of ${unit}s`}>
          <ScoreCurve detail={query.data} unit={unit} />
        </Section>
      )}
      {parts && <Parts parts={parts} />}
      <Explanations closed={!view.value.given} />
      {plane && (
        <Section title="Regions beside one tree's">
          <PairedRegions
            key={JSON.stringify([model.target, model.classes])}
            view={view.value}
            plane={plane}
            method={method}
          />
        </Section>
      )}
      {roots && roots.length > 0 && <Roots roots={roots} />}
      <Importances model={model} />
      <Section title={hasVotes ? "Rounds" : "Trees"}>
        {hasVotes && <RoundCharts members={members} />}
        <MemberTable ensemble={ensemble} />
      </Section>
      {heaviestRows && heaviestRows.length > 0 && <HeaviestRows rows={heaviestRows} />}
    </div>
  );
}
