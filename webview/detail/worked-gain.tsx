// A split's gain, worked out with the node's own numbers.
import { sum } from "d3-array";
import type { VNode } from "preact";
import { countOf, formatCount } from "../../src/base/text";
import { formatWeight } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import type { SavedSplit } from "../../src/model/format/schema";
import { weightOf } from "../../src/model/nodes";
import type { Candidate } from "../../src/model/views";
import { formatMeasure, formatPercent } from "../../src/model/words";

const MAX_TERMS = 8;

function Line({ name, work, result }: { name: string; work?: string; result: number }): VNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>
        {work && `${work} = `}
        <b>{formatMeasure(result)}</b>
      </dd>
    </>
  );
}

/** Why the search went by another number than the drawing's gain, if it did. */
function correctionOf({
  before,
  after,
  presentShare,
  penalty,
  missingRows,
}: Candidate): { work: string; reason: string } | undefined {
  if (presentShare === 1 && !penalty) return undefined;
  const fall = `${formatMeasure(before.impurity)} − ${formatMeasure(after)}`;
  const scaled = presentShare === 1 ? fall : `(${fall}) × ${formatPercent(presentShare)}`;
  const reasons = [
    ...(presentShare === 1 ? [] : [`leaves out the ${countOf(missingRows, "row")} with no value`]),
    ...(penalty ? ["charges for choosing among many thresholds"] : []),
  ];
  return {
    work: penalty ? `${scaled} − ${formatMeasure(penalty)}` : scaled,
    reason: `The search ${reasons.join(" and ")}.`,
  };
}

interface WorkedGainProps {
  scene: Scene;
  id: number;
  split: SavedSplit;
  /** The same split as the search saw it. */
  searched?: Candidate;
}

export function WorkedGain({ scene, id, split, searched }: WorkedGainProps): VNode {
  const node = scene.nodes[id];
  const children = (node.children ?? []).map((child) => scene.nodes[child]);
  const total = weightOf(node);
  const after = sum(children, (child) => weightOf(child) * child.impurity) / total;
  const terms = children
    .slice(0, MAX_TERMS)
    .map(
      (child) => `${formatWeight(weightOf(child))}/${formatWeight(total)}\u00a0×\u00a0${formatMeasure(child.impurity)}`,
    );
  if (children.length > MAX_TERMS) terms.push(`${formatCount(children.length - MAX_TERMS)} more`);
  const correction = searched && correctionOf(searched);
  const { gainRatio, splitInformation } = split;
  return (
    <>
      <dl class="worked" aria-label="The gain, worked out">
        <Line name={`${scene.criterion} before`} result={node.impurity} />
        <Line name={`${scene.criterion} after`} work={terms.join(" + ")} result={after} />
        <Line name="gain" work={`${formatMeasure(node.impurity)} − ${formatMeasure(after)}`} result={split.gain} />
        {searched && correction && <Line name="corrected gain" work={correction.work} result={searched.gain} />}
        {gainRatio !== undefined && splitInformation !== undefined && (
          <>
            <Line name="split information" result={splitInformation} />
            <Line
              name="gain ratio"
              work={`${formatMeasure(gainRatio * splitInformation)} / ${formatMeasure(splitInformation)}`}
              result={gainRatio}
            />
          </>
        )}
      </dl>
      {correction && <p class="note">{correction.reason}</p>}
      {total !== node.rows && <p class="note">The shares are of the rows' weight.</p>}
    </>
  );
}
