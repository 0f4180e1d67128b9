// "How did it learn?": the tree grows one split at a time, beside the fall of its total impurity.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clamp } from "../../src/base/numbers";
import { countOf, formatCount } from "../../src/base/text";
import type { Growth } from "../../src/drawing/growth";
import { LossChart, lossFrame } from "../../src/drawing/learning-charts";
import type { Scene } from "../../src/drawing/scene";
import { sizeText } from "../../src/model/headline";
import { sizeOf } from "../../src/model/nodes";
import { formatMeasure, splitTitle } from "../../src/model/words";
import { IconButton, Slider } from "../controls";
import { ImpurityCurves } from "../detail/impurity-curves";
import { dragging } from "../dragging";
import { Sized } from "../parts";
import { growth, growthStep, latestSplit } from "../tree/tree-state";
import { Drawer } from "./drawer";

/** A step takes a second, or less if the whole would then take more than a minute. */
function pauseBetween(steps: number): number {
  return clamp(60_000 / steps, 120, 1000);
}

function Caption({ scene, totals, step }: { scene: Scene; totals: number[]; step: number }): VNode {
  const node = scene.nodes[latestSplit.value ?? 0];
  const total = `total ${scene.criterion}`;
  if (!step || node.split?.gain === undefined) {
    return (
      <>
        One leaf holds all {sizeText(node)}. The {total}, which is the loss, starts at <b>{formatMeasure(totals[0])}</b>
        .
      </>
    );
  }
  return (
    <>
      <b>{splitTitle(node.split, scene.types.get(node.split.column), 3)}</b> gains {formatMeasure(node.split.gain)} on{" "}
      {formatCount(sizeOf(node))} of {sizeText(scene.nodes[0])}. The {total} falls from{" "}
      {formatMeasure(totals[step - 1])} to <b>{formatMeasure(totals[step])}</b>.
    </>
  );
}

function Player({ scene, order, totals }: { scene: Scene } & Growth): VNode {
  const last = order.length;
  const step = Math.min(growthStep.value, last);
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const isPlaying = wantsToPlay && step < last;
  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setTimeout(() => growthStep.value++, pauseBetween(last));
    return () => clearTimeout(timer);
  }, [isPlaying, step]);
  const go = (to: number): void => {
    setWantsToPlay(false);
    growthStep.value = clamp(Math.round(to), 0, last);
  };
  const play = (): void => {
    if (!isPlaying) growthStep.value = step < last ? step + 1 : 0;
    setWantsToPlay(!isPlaying);
  };
  const position = `${formatCount(step)} of ${countOf(last, "split")}`;
  return (
    <div class="padded stack tool">
      <div class="player">
        <IconButton
          icon={isPlaying ? "debug-pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          disabled={!last}
          onClick={play}
        />
        <IconButton icon="chevron-left" label="Previous split" onClick={() => go(step - 1)} />
        <Slider label="Splits made" max={last} value={step} valueText={position} disabled={!last} onChange={go} />
        <IconButton icon="chevron-right" label="Next split" onClick={() => go(step + 1)} />
        <span class="number">{position}</span>
      </div>
      <p class="growth-caption" role="status">
        <Caption scene={scene} totals={totals} step={step} />
      </p>
      <div class="side-by-side">
        <Sized>
          {(width) => {
            const frame = lossFrame(totals, scene.criterion, width, 150);
            return (
              <div class="draggable" {...dragging((x) => go(frame.x.invert(x)))}>
                <LossChart frame={frame} totals={totals} step={step} />
              </div>
            );
          }}
        </Sized>
        {scene.classes.length > 1 && <ImpurityCurves scene={scene} id={latestSplit.value ?? 0} isSplit={step > 0} />}
      </div>
    </div>
  );
}

export function GrowthTool({ scene }: { scene: Scene }): VNode {
  return (
    <Drawer label="Growth" title="How did it learn?">
      {growth.value && <Player scene={scene} {...growth.value} />}
    </Drawer>
  );
}
