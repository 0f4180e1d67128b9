// A class's colour and shape, and the ramp for numbers. They are the same in every theme and every drawing.
import { quantileSorted } from "d3-array";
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

const ramp = scaleLinear<string>([0, 0.5, 1], [COLORS[0], "#9aa3a0", COLORS[1]]).clamp(true);

/** Where a number lies in a range, from 0 to 1. */
export function shareOfRange(value: number, [low, high]: readonly [number, number]): number {
  return high > low ? (value - low) / (high - low) : 0.5;
}

/** Blue for the low end of the range, orange for the high. */
export function valueColor(value: number, range: readonly [number, number]): string {
  return ramp(shareOfRange(value, range));
}

/** Colours that part from grey on both sides of an average. */
export interface Shading {
  low: number;
  middle: number;
  high: number;
  /** The least and the greatest value. Those beyond `low` and `high` take the end's colour. */
  extent: [number, number];
  /** High values are blue: they are rates of the first class, which has that colour everywhere. */
  isReversed: boolean;
}

/**
 * Numbers end at a box plot's whiskers, so that an outlier does not turn all the others grey. The rates of the class
 * `classIndex` have no outliers: 90% must not look like 20% because most are near 3%.
 */
export function shadingOf(values: readonly number[], average: number, classIndex?: number): Shading {
  const sorted = values.toSorted((a, b) => a - b);
  const [first, third] = [0.25, 0.75].map((share) => quantileSorted(sorted, share) ?? 0);
  const reach = third > first && classIndex === undefined ? 1.5 * (third - first) : Infinity;
  const usual = sorted.filter((value) => value >= first - reach && value <= third + reach);
  const [low, high] = [usual[0], usual[usual.length - 1]];
  // An outlier can drag the average out past the whiskers.
  const middle = average > low && average < high ? average : (low + high) / 2;
  return { low, middle, high, extent: [sorted[0], sorted[sorted.length - 1]], isReversed: classIndex === 0 };
}

/** A value's colour, and from 0 to 1 how far it is from the average. */
export function shadeOf(value: number, shading: Shading): { color: string; strength: number } {
  const { low, middle, high, isReversed } = shading;
  const side = value < middle ? low - middle : high - middle;
  const strength = side ? Math.min(1, (value - middle) / side) : 0;
  // The root of the distance, since a ramp's middle third all looks grey.
  return { color: ramp(0.5 + (value < middle === isReversed ? 0.5 : -0.5) * Math.sqrt(strength)), strength };
}
