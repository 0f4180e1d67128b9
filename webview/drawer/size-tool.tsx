// "How big?": a slider along the pruning path, under the curve of the score against leaves.
import { minIndex } from "d3-array";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { countOf } from "../../src/base/text";
import { SizeChart, sizeFrame } from "../../src/drawing/learning-charts";
import type { Scene } from "../../src/drawing/node-text";
import { formatScore, namedScore } from "../../src/model/metrics";
import { countLeaves } from "../../src/model/nodes";
import type { Options } from "../../src/model/options";
import type { SizeCurve } from "../../src/model/views";
import { evaluationName } from "../../src/model/words";
import { LinkButton, Slider } from "../controls";
import { dragging } from "../dragging";
import { Answer, Sized } from "../parts";
import { baseRecipe, changeRecipe, view } from "../state";
import { wantsSimplest } from "../tree/tree-state";
import { useQuery } from "../use-query";
import { Drawer } from "./drawer";

const THUMB = 16;

/** A curve that `isStale` is that of the options before, and stays on show until the new one arrives. */
function Path({ curve, scene, isStale }: { curve: SizeCurve; scene: Scene; isStale: boolean }): VNode {
  const { steps, recommended, simplest, metric } = curve;
  const { options, edits } = baseRecipe.value;
  const leaves = useMemo(() => countLeaves(scene.nodes), [scene]);
  // The slider follows what was asked for, so it does not wait for the tree.
  const asked = steps.findIndex(
    (step) => step.options.ccpAlpha === options.ccpAlpha && step.options.leaves === options.leaves,
  );
  const at = asked >= 0 ? asked : minIndex(steps, (step) => Math.abs(step.leaves - leaves));
  const go = (to: number): void =>
    changeRecipe({ options: { ...options, confidence: undefined, ...steps[to].options } }, "size");
  useEffect(() => {
    if (!wantsSimplest.value || isStale) return;
    wantsSimplest.value = false;
    if (at !== simplest) go(simplest);
  }, [wantsSimplest.value, isStale]);
  const link = (to: number): VNode | string =>
    at === to ? (
      "this size"
    ) : (
      <LinkButton onClick={() => go(to)}>{countOf(steps[to].leaves, "leaf", "leaves")}</LinkButton>
    );
  const stepOnKey = (event: KeyboardEvent): void => {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    if (steps[at + by]) go(at + by);
  };
  const format = (score: number): string => formatScore(metric, score);
  const step = steps[at];
  const size = countOf(step.leaves, "leaf", "leaves");

  return (
    <>
      <Sized>
        {(width) => {
          const frame = sizeFrame(curve, width, 150);
          const follow = (x: number): void => go(minIndex(steps, (other) => Math.abs(frame.x(other.leaves) - x)));
          // The slider counts in the chart's pixels, so that its thumb stays under the chart's line.
          const track = {
            margin: `4px 0 0 ${frame.left - THUMB / 2}px`,
            width: `${frame.right - frame.left + THUMB}px`,
          };
          return (
            <>
              <div class="draggable" {...dragging(follow)}>
                <SizeChart frame={frame} curve={curve} at={at} />
              </div>
              <div style={track}>
                <Slider
                  label="Tree size"
                  min={frame.left}
                  max={frame.right}
                  value={frame.x(step.leaves)}
                  valueText={size}
                  disabled={steps.length < 2}
                  onChange={follow}
                  onKeyDown={stepOnKey}
                />
              </div>
            </>
          );
        }}
      </Sized>
      <p class="facts" role="status">
        <b>{size}</b> <span class="key training">training {namedScore(metric, step.training)}</span>{" "}
        <span class="key held-out">
          held out {format(step.heldOut)} ± {format(step.standardError)}
        </span>
      </p>
      <p class="note">
        By {curve.method.method === "cross-validation" ? "" : "the "}
        {evaluationName(curve.method)}, {recommended !== simplest && <>pruning chooses {link(recommended)}, and </>}the
        simplest tree within one standard error of the best has {link(simplest)}.
        {edits.length > 0 && " The curve leaves out your edits."}
      </p>
    </>
  );
}

export function SizeTool({ scene }: { scene: Scene }): VNode {
  // The path is the same wherever it is cut, so moving the slider asks nothing new.
  const { ccpAlpha: _alpha, confidence: _confidence, leaves: _leaves, ...others } = baseRecipe.value.options;
  const options: Options = { ...others, prune: view.value?.options?.prune === "auto" ? "auto" : "cv" };
  const query = useQuery("sizeCurve", {}, { recipe: { ...baseRecipe.value, options, edits: [] } });
  return (
    <Drawer label="Size" title="How big should it be?">
      <div class="padded tool">
        <Answer query={query} label="Cross-validating each size" keep>
          {(curve) => <Path curve={curve} scene={scene} isStale={query.loading} />}
        </Answer>
      </div>
    </Drawer>
  );
}
