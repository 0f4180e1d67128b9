// The key to a tree's shading: what is shaded, and the values at both ends of the ramp.
import { range } from "d3-array";
import type { VNode } from "preact";
import { classPhrase } from "../model/headline";
import { formatMeasure, formatShare, valueName } from "../model/words";
import { useInk } from "./ink";
import { LABEL_SIZE, Label } from "./marks";
import { type Shading, shadeOf } from "./palette";
import type { Scene } from "./scene";
import { fitText, round, textWidth } from "./text";

const STEPS = 9;
const STEP_WIDTH = 7;
const GAP = 5;
export const KEY_HEIGHT = 17;

export interface ShadingKeyText {
  name: string;
  low: string;
  high: string;
  width: number;
}

/** Undefined where nothing is shaded, or all is alike. */
export function shadingKeyText(scene: Scene, maxWidth: number = Infinity): ShadingKeyText | undefined {
  const { shading, interest, spread, isCorrection, target } = scene;
  if (!shading || shading.low === shading.high) return undefined;
  const format = interest === undefined ? (value: number): string => formatMeasure(value, spread) : formatShare;
  const low = `${shading.extent[0] < shading.low ? "≤ " : ""}${format(shading.low)}`;
  const high = `${shading.extent[1] > shading.high ? "≥ " : ""}${format(shading.high)}`;
  const ramp = textWidth(low + high, LABEL_SIZE) + STEPS * STEP_WIDTH + 3 * GAP;
  const number = scene.rawScore?.name ?? (isCorrection ? "correction" : `${valueName(scene)} ${target}`);
  const whole = interest === undefined ? number : classPhrase(scene, interest);
  const name = fitText(whole, Math.min(160, maxWidth - ramp), LABEL_SIZE);
  return { name, low, high, width: Math.ceil(textWidth(name, LABEL_SIZE) + ramp) };
}

/** With its corner at the origin. */
export function ShadingKey({ shading, text }: { shading: Shading; text: ShadingKeyText }): VNode {
  const ink = useInk();
  const lowAt = textWidth(text.name, LABEL_SIZE) + GAP;
  const rampAt = lowAt + textWidth(text.low, LABEL_SIZE) + GAP;
  const half = (STEPS - 1) / 2;
  const colorAt = (step: number): string => {
    const end = step < half ? shading.low : shading.high;
    return shadeOf(shading.middle + (end - shading.middle) * (step / half - 1) ** 2, shading).color;
  };
  return (
    <>
      <Label text={text.name} x={0} y={12} />
      <Label text={text.low} x={lowAt} y={12} color={ink.text} />
      {range(STEPS).map((step) => (
        <rect
          key={step}
          x={Math.round(rampAt) + step * STEP_WIDTH}
          y={5}
          width={STEP_WIDTH}
          height={7}
          fill={colorAt(step)}
        />
      ))}
      <Label text={text.high} x={round(rampAt + STEPS * STEP_WIDTH + GAP)} y={12} color={ink.text} />
    </>
  );
}
