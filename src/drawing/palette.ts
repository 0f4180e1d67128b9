// A class's colour and shape, and the ramp for numbers. They are the same in every theme and every drawing.
import { scaleLinear } from "d3-scale";
import {
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3-shape";

/** Okabe and Ito's colour-blind-safe hues, with the blue and yellow moved to show on both white and black, and three more. */
const COLORS = [
  "#1f7fc4",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#c2b600",
  "#8c8c8c",
  "#8f6bd9",
  "#9c6b3c",
];
/** Seven shapes against ten colours: no pair repeats before the 71st class. */
const SHAPES = [symbolCircle, symbolSquare, symbolTriangle, symbolDiamond, symbolCross, symbolStar, symbolWye];

export function classColor(index: number): string {
  return COLORS[index % COLORS.length];
}

/** Path data centred on the origin, about `size` across. */
export function classShape(index: number, size: number = 9): string {
  return symbol(SHAPES[index % SHAPES.length], size * size * 0.68)() ?? "";
}

const ramp = scaleLinear<string>([0, 0.5, 1], ["#1f7fc4", "#9aa3a0", "#e69f00"]).clamp(true);

/** Where a number lies in a range, from 0 to 1. */
export function shareOfRange(value: number, [low, high]: readonly [number, number]): number {
  return high > low ? (value - low) / (high - low) : 0.5;
}

/** Blue for the low end of the range, orange for the high. */
export function valueColor(value: number, range: readonly [number, number]): string {
  return ramp(shareOfRange(value, range));
}
