// A split's gain, worked out with the node's own numbers.
import { sum } from "d3-array";
import type { VNode } from "preact";
import { countOf, formatCount } from "../../src/base/text";
import { formatWeight } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import { oneLine, rulerOf } from "../../src/drawing/text";
import type { SavedSplit } from "../../src/model/format/schema";
import { isMeasured, sizeOf, weightOf } from "../../src/model/nodes";
import { shortLabel } from "../../src/model/short-conditions";
import type { Candidate } from "../../src/model/views";
import { formatMeasure, formatPercent, gainName } from "../../src/model/words";
import { Icon } from "../controls";
import { persisted } from "../persist";
import { impurityFormula, impurityTerms } from "./impurity-terms";

const MAX_TERMS = 8;
const NAME_WIDTH = 110;

const showsImpurities = persisted("showsImpurities", false);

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

/** The formula for impurity, and then with the numbers of the node and of each branch. */
function Impurities({ scene, id, split }: Omit<WorkedGainProps, "searched">): VNode {
  const { criterion, nodes, types } = scene;
  const { formula, where } = impurityFormula(criterion);
  const children = nodes[id].children ?? [];
  const nameOf = (branch: number): string =>
    oneLine(shortLabel({ rule: split, branch, type: types.get(split.column) }, NAME_WIDTH, rulerOf(12)));
  return (
    <>
      <p class="note">
        {criterion} = {formula}, where {where}.
      </p>
      <dl class="worked" aria-label="Each impurity, worked out">
        {[id, ...children.slice(0, MAX_TERMS)]
          .map((node) => nodes[node])
          .filter(isMeasured)
          .map((node, at) => (
            <Line
              key={at}
              name={at ? nameOf(at - 1) : "this node"}
              work={impurityTerms(criterion, node)}
              result={node.impurity}
            />
          ))}
      </dl>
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

export function WorkedGain({ scene, id, split, searched }: WorkedGainProps): VNode | null {
  const node = scene.nodes[id];
  if (!isMeasured(node) || split.gain === undefined) return null;
  const children = (node.children ?? []).map((child) => scene.nodes[child]).filter(isMeasured);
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
  const toggle = (): void => {
    showsImpurities.value = !showsImpurities.value;
  };
  return (
    <>
      <dl class="worked" aria-label="The gain, worked out">
        <Line name={`${scene.criterion} before`} result={node.impurity} />
        <Line name={`${scene.criterion} after`} work={terms.join(" + ")} result={after} />
        <Line name="gain" work={`${formatMeasure(node.impurity)} − ${formatMeasure(after)}`} result={split.gain} />
        {searched && correction && <Line name={gainName(searched)} work={correction.work} result={searched.gain} />}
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
      <p>
        <button type="button" class="link-button disclosure" aria-expanded={showsImpurities.value} onClick={toggle}>
          <Icon name={showsImpurities.value ? "chevron-down" : "chevron-right"} />
          Work out each {scene.criterion}
        </button>
      </p>
      {showsImpurities.value && <Impurities scene={scene} id={id} split={split} />}
      {correction && <p class="note">{correction.reason}</p>}
      {Math.abs(total - sizeOf(node)) > 1e-9 * total && (
        <p class="note">The shares are of the rows' {scene.isWeighted ? "weight" : "exposure"}.</p>
      )}
    </>
  );
}
