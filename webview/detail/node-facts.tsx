// What a node is: the rule that leads to it and the rows it holds.
import { range, sum } from "d3-array";
import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "../../src/base/text";
import { formatWeight } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import { classPhrase, formatMean, formatValue, lossReductionName, rateOf } from "../../src/model/headline";
import { pathTo } from "../../src/model/nodes";
import { MAX_LEVELS } from "../../src/model/short-conditions";
import {
  classLabel,
  formatInFull,
  formatMeasure,
  formatPercent,
  mergedConditions,
  valueName,
} from "../../src/model/words";
import { LinkButton } from "../controls";
import { ClassName } from "../parts";
import { view } from "../state";

const CLASSES_AT_FIRST = 6;

export function Rule({ scene, id }: { scene: Scene; id: number }): VNode {
  const [spelledOut, setSpelledOut] = useState<number | undefined>(undefined);
  const [path, columns] = [pathTo(scene.nodes, id, scene.parents), view.value?.model.columns ?? []];
  const whole = mergedConditions(path, columns);
  const conditions = spelledOut === id ? whole : mergedConditions(path, columns, MAX_LEVELS);
  return (
    <p class="rule">
      {conditions.length ? "Rows where " : "All rows start here."}
      {conditions.map((condition, at) => (
        <>
          {at > 0 && " and "}
          <span class="condition">{condition}</span>
        </>
      ))}{" "}
      {conditions.some((condition, at) => condition !== whole[at]) && (
        <LinkButton onClick={() => setSpelledOut(id)}>List every level</LinkButton>
      )}
    </p>
  );
}

function Classes({ scene, id, counts }: { scene: Scene; id: number; counts: number[] }): VNode {
  const { classes, isWeighted } = scene;
  const { rowCounts, counts: weights = [] } = scene.nodes[id];
  const held = scene.heldOut?.[id];
  const [showsAll, setShowsAll] = useState(false);
  const present = range(counts.length).filter((index) => counts[index] > 0 || held?.counts?.[index]);
  if (present.length > CLASSES_AT_FIRST) present.sort((a, b) => counts[b] - counts[a]);
  const hidden = showsAll ? 0 : present.length - CLASSES_AT_FIRST;
  const total = sum(counts);
  return (
    <ul class="mix" aria-label="Rows by class">
      {present.slice(0, showsAll ? undefined : CLASSES_AT_FIRST).map((index) => (
        <li key={index}>
          <ClassName index={index} name={classLabel(classes[index])} /> <b>{formatWeight(counts[index])}</b>{" "}
          <span class="muted">
            {formatPercent(counts[index] / (total || 1))}
            {rowCounts ? ` (${formatPercent(weights[index] / sum(weights))} weighted)` : isWeighted && " (weighted)"}
            {held && `, ${formatWeight(held.counts?.[index] ?? 0)} held out`}
          </span>
        </li>
      ))}
      {hidden > 0 && (
        <li>
          <LinkButton onClick={() => setShowsAll(true)}>{countOf(hidden, "more class", "more classes")}</LinkButton>
        </li>
      )}
    </ul>
  );
}

/** What another library's booster recorded of a node, and what its value means for a prediction. */
function BoosterFacts({ scene, id }: { scene: Scene; id: number }): VNode {
  const { split, cover } = scene.nodes[id];
  const { rawScore } = scene;
  const { ensemble } = view.value ?? {};
  const rate = ensemble?.members[ensemble.member].vote;
  const facts = [
    { name: lossReductionName(scene), figure: split?.lossReduction, about: "how far the split lowered the loss" },
    { name: "cover", figure: cover, about: "the sum of its rows' hessians" },
  ].flatMap(({ figure, ...fact }) => (figure === undefined ? [] : { ...fact, figure }));
  return (
    <>
      {facts.length > 0 && (
        <dl class="worked" aria-label="What the model's file records">
          {facts.map(({ name, figure, about }) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>
                <b>{formatMeasure(figure)}</b> <span class="muted">{about}</span>
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {rawScore && (
        <p class="note">
          A row's score adds up the leaves that it reaches{rate !== undefined && `, each times ${formatMeasure(rate)}`}.{" "}
          {rawScore.formula}
        </p>
      )}
    </>
  );
}

export function Mix({ scene, id }: { scene: Scene; id: number }): VNode {
  const { counts, rowCounts = counts, value: predicted = 0, observed: value = predicted, children } = scene.nodes[id];
  const held = scene.heldOut?.[id];
  if (rowCounts) return <Classes scene={scene} id={id} counts={rowCounts} />;
  const name = scene.isCorrection && !scene.rawScore && !children ? "correction" : valueName(scene);
  return (
    <>
      <p class="mix">
        <span>
          {scene.isWeighted && "weighted "}
          {name}{" "}
          <b>
            {Math.abs(value) >= 1e4 && Math.abs(value) < 1e15
              ? formatInFull(value, 100)
              : formatMean(scene.nodes[id], scene.spread)}
          </b>
        </span>{" "}
        {held?.rows ? (
          <span class="muted">
            {formatMean(held, scene.spread)} in {countOf(held.rows, "held-out row")}
          </span>
        ) : null}
      </p>
      <BoosterFacts scene={scene} id={id} />
    </>
  );
}

/** Says why a leaf's prediction is not what its rows show. */
export function Estimate({ scene, id }: { scene: Scene; id: number }): VNode | null {
  const node = scene.nodes[id];
  const rate = rateOf(scene, node);
  const { probabilities, observed } = node;
  if (!probabilities && observed === undefined) return null;
  const expected =
    rate && probabilities
      ? `${formatPercent(probabilities[rate.index])} ${classPhrase(scene, rate.index)}`
      : formatValue(node, scene.spread);
  return (
    <p class="note">
      Expects {expected} in new rows. A leaf's own rows overstate how it differs, so its prediction leans toward the
      nodes above.
    </p>
  );
}
