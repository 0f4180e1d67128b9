// "Why this split?": all about the selected node, and the ways to change it.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { countOf, formatCount, listSome } from "../../src/base/text";
import { nodeTitle } from "../../src/drawing/node-text";
import type { Scene } from "../../src/drawing/scene";
import { traitsOf } from "../../src/model/ensembles";
import { predictedClass, sizeText } from "../../src/model/headline";
import type { Candidate, TreeView } from "../../src/model/views";
import { formatMeasure, stopReasons } from "../../src/model/words";
import { LinkButton } from "../controls";
import { Drawer } from "../drawer/drawer";
import { NodeOnTable } from "../given/node-on-table";
import { rowTableOf, sceneOnTable } from "../given/rows";
import { Answer, Section, Swatch } from "../parts";
import { ExploreButton } from "../query/explore";
import { isCurrent, view } from "../state";
import { look } from "../tree/tree-state";
import { NodeRows } from "../views/rows/node-rows";
import { CopyAs } from "./copy-as";
import { pruneNode, revertNode, splitNode } from "./edits";
import { ImpurityCurves } from "./impurity-curves";
import { Estimate, Mix, Rule } from "./node-facts";
import { RankingTable } from "./ranking";
import { Surrogates } from "./surrogates";
import { useTrial } from "./trial";
import { TrialBar, WhatIf } from "./what-if";
import { WorkedGain } from "./worked-gain";

interface NodeProps {
  scene: Scene;
  id: number;
}

function Title({ scene, id }: NodeProps): VNode {
  const node = scene.nodes[id];
  const { split, counts, rows } = node;
  return (
    <>
      {!split && counts && <Swatch index={predictedClass(scene, node)} />}
      {/* The outline's line gives the condition that leads here, and this is the next one. */}
      {split && look.value === "outline" && <span class="lead-in">Splits by</span>}{" "}
      <span class="node-title" title={nodeTitle(scene, id)}>
        {nodeTitle(scene, id, 3)}
      </span>{" "}
      {split?.manual && <span class="badge">split by hand</span>}{" "}
      <span class="muted number">
        {rows === undefined ? sizeText(node) : `${formatCount(rows)} of ${sizeText(scene.nodes[0])}`}
      </span>
    </>
  );
}

/** One button that changes its words, so that it keeps the focus when the node changes its kind. */
function EditButtons({ scene, id, best }: NodeProps & { best?: Candidate }): VNode {
  const { split, stop } = scene.nodes[id];
  const when = (action: () => void) => (): void => (isCurrent.value ? action() : undefined);
  return (
    <>
      {(split || best) && (
        <LinkButton onClick={when(() => (split ? pruneNode(scene, id) : best && splitNode(scene, id, best)))}>
          {split ? "Prune this branch" : "Split this leaf"}
        </LinkButton>
      )}
      {(split?.manual || stop === "manual") && (
        <LinkButton onClick={when(() => revertNode(scene, id))}>Remove my edit</LinkButton>
      )}
    </>
  );
}

/** The rows listed under a member's leaf are all that reach it, which need not be what it learned from. */
function whyPure(ensemble: TreeView["ensemble"]): string {
  if (!ensemble || traitsOf(ensemble.method).learnsFrom === "weights") return stopReasons.pure.long;
  if (ensemble.isCorrection) return "All its rows have the same residual.";
  return "The rows here that this tree learned from all have the same target. Others that reach it may differ.";
}

export function NodeDetail({ scene, id }: NodeProps): VNode {
  const { split, stop, impurity } = scene.nodes[id];
  const { table, ensemble, given } = view.value ?? {};
  // The first tree of a stack splits on the other trees' outputs, which are in no table.
  const isStackTop = ensemble?.method === "stack" && ensemble.member === 0;
  const hasTable = rowTableOf(view.value) !== undefined && !isStackTop;
  const canEdit = table !== undefined && !ensemble;
  const measured = useMemo(() => (scene.onTable ? sceneOnTable(scene, scene.onTable) : scene), [scene]);
  // No split of a pure leaf can gain anything.
  const canQuestion = hasTable && (given ? (measured.nodes[id].impurity ?? 0) > 0 : stop !== "pure");
  const trial = useTrial(scene, id, canQuestion);
  const { rule, ranking } = trial;
  return (
    <Drawer label="Selected node" title={<Title scene={scene} id={id} />}>
      <div class="padded stack node-facts">
        <Rule scene={scene} id={id} />
        <Mix key={id} scene={scene} id={id} />
        <Estimate scene={scene} id={id} />
        {split && <WorkedGain scene={scene} id={id} split={split} searched={given ? undefined : trial.own} />}
        {split?.tiedWith?.length ? (
          <p class="note">Tied with {listSome(split.tiedWith)}. The earlier column wins.</p>
        ) : null}
        {!split && impurity !== undefined && (
          <p class="stop">
            A leaf with {scene.criterion} <b>{formatMeasure(impurity)}</b>.{" "}
            {stop === "pure" ? whyPure(ensemble) : stop && stopReasons[stop].long}
          </p>
        )}
        <div class="edit-buttons">
          {canEdit && <EditButtons scene={scene} id={id} best={ranking.data?.splits[0]} />}
          {table && canQuestion && id > 0 && <ExploreButton node={id} table={table} />}
        </div>
        {!isStackTop && <CopyAs node={id} />}
      </div>
      {given && <NodeOnTable given={given} scene={measured} id={id} />}
      {canQuestion && rule && (
        <Section
          title="The cut"
          note={scene.types.get(rule.column) === "category" ? undefined : "drag it to try another"}
        >
          <WhatIf scene={measured} id={id} trial={trial} rule={rule} />
        </Section>
      )}
      {/* Next after the cut for the keyboard, and held in view for the eye. */}
      {trial.isTried && rule && <TrialBar scene={measured} id={id} trial={trial} rule={rule} canApply={canEdit} />}
      {canQuestion && (
        <Section title="Every column's best split">
          {given && ensemble?.isCorrection && (
            <p class="note">
              These are measured by the target. This tree learned what the trees before it left unexplained.
            </p>
          )}
          {split && ensemble?.drawsColumns && (
            <p class="note">
              A forest tries only a few columns at each node, drawn at random, so it can miss the best.
            </p>
          )}
          {split && traitsOf(ensemble?.method).isBinned && (
            <p class="note">
              These try every value. Histogram boosting cuts only between bins and distrusts small levels, so its split
              can differ.
            </p>
          )}
          <Answer query={ranking} label="Ranking the columns">
            {(data) => <RankingTable ranking={data} inUse={split} column={rule?.column} onChoose={trial.tryColumn} />}
          </Answer>
        </Section>
      )}
      {split && (
        <Section
          title="Missing values"
          note={split.surrogates?.length ? countOf(split.surrogates.length, "surrogate") : undefined}
        >
          <Surrogates scene={scene} id={id} split={split} />
        </Section>
      )}
      {split && scene.classes.length > 1 && (
        <Section title="Impurity and class share" closed>
          <ImpurityCurves scene={scene} id={id} isSplit />
        </Section>
      )}
      {hasTable && <NodeRows node={id} />}
    </Drawer>
  );
}
