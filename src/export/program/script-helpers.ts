// The functions that exported TypeScript may call. JavaScript leaves out what stands between ‹ and ›.
import { ZERO_REACH } from "../../model/model";
import type { HelperName } from "./language";

export const scriptHelpers: Record<Exclude<HelperName, "firstKnown">, string> = {
  number: String.raw`/** Null, infinity and text without digits, such as "NA", are missing: NaN. */
function number(value‹: unknown›)‹: number› {
  if (Number.isFinite(value) || typeof value === "boolean") return Number(value);
  if (!/\d/.test(String(value))) return NaN;
  if (Number.isNaN(Number(value))) throw new RangeError("Not a number: " + String(value));
  return Number(value);
}`,

  flagOrNumber: `/** A number, with the texts "true" and "false" as 1 and 0. */
function flagOrNumber(value‹: unknown›)‹: number› {
  const word = String(value).trim().toLowerCase();
  return word === "true" || word === "false" ? Number(word === "true") : number(value);
}`,

  text: String.raw`/** A level, with tidy spacing. Null and NaN are missing: the empty text. */
function text(value‹: unknown›)‹: string› {
  const spelled = Number.isNaN(value) ? "" : String(value ?? "");
  return spelled.replace(/\s+/g, " ").trim().normalize();
}`,

  date: String.raw`/** Milliseconds since 1970, from a Date or ISO text; in UTC if it names no zone. */
function date(value‹: unknown›)‹: number› {
  if (value instanceof Date || ["number", "bigint"].includes(typeof value)) return Number(value);
  if (!/\d/.test(String(value))) return NaN;
  const iso = /^(\d{4}-\d\d(?:-\d\d)?)?[T ]?(\d\d:[\d:.]+)? ?(Z|[-+]\d\d:?\d\d)?$/;
  const parts = iso.exec(String(value).trim());
  const [, day = "1970-01-01", time = "00:00", zone = "Z"] = parts ?? [];
  const moment = Date.parse(day + "T" + time + zone);
  if (!parts || Number.isNaN(moment)) throw new RangeError("Not an ISO date: " + String(value));
  return moment;
}`,

  unless: String.raw`/** The value, or null if it is one that stands for "missing". */
function unless(value‹: unknown›, markers‹: string[]›)‹: unknown› {
  const spellings = [text(value), text(value).replace(/\.0+$/, "")];
  return spellings.some((spelling) => markers.includes(spelling)) ? null : value;
}`,

  unlessZero: `/** The model takes a zero for a missing value. */
function unlessZero(value‹: number›)‹: number› {
  return Math.abs(value) <= ${ZERO_REACH} ? NaN : value;
}`,

  missing: `function missing(value‹: number | string›)‹: boolean› {
  return value === "" || Number.isNaN(value);
}`,

  atMost: `/** Null for a missing value, so that a surrogate split can answer in its place. */
function atMost(value‹: number›, threshold‹: number›)‹: boolean | null› {
  return Number.isNaN(value) ? null : value <= threshold;
}`,

  above: `function above(value‹: number›, threshold‹: number›)‹: boolean | null› {
  return Number.isNaN(value) ? null : value > threshold;
}`,

  oneOf: `function oneOf‹<T extends number | string>›(value‹: T›, levels‹: T[]›)‹: boolean | null› {
  return missing(value) ? null : levels.includes(value);
}`,

  noneOf: `function noneOf‹<T extends number | string>›(value‹: T›, levels‹: T[]›)‹: boolean | null› {
  return missing(value) ? null : !levels.includes(value);
}`,

  among: `/** True for the levels, false for the others, and null for anything else. */
function among‹<T>›(value‹: T›, levels‹: T[]›, others‹: T[]›)‹: boolean | null› {
  return levels.includes(value) ? true : others.includes(value) ? false : null;
}`,

  shares: `function shares(counts‹: number[]›)‹: number[]› {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / total);
}`,

  likeliest: `function likeliest(outputs‹: number[]›)‹: Label› {
  return CLASSES[outputs.indexOf(Math.max(...outputs))];
}`,

  withCutoff: `/** One class wins from its cutoff up, and below it the likeliest other. */
function withCutoff(outputs‹: number[]›, chosen‹: number›, cutoff‹: number›)‹: Label› {
  if (outputs[chosen] >= cutoff) return CLASSES[chosen];
  return likeliest(outputs.map((share, at) => (at === chosen ? -1 : share)));
}`,

  Pieces: `/** A row on its way down. Where its value is missing, each branch gets a part. */
class Pieces {
  parts = [1];
  ends‹: { node: number; part: number; outputs: number[] }[]› = [];

  /** Sends all, none or a fraction of the current part into a branch. */
  enter(answer‹: boolean | null›, fraction‹: number›)‹: boolean› {
    const part = this.parts[this.parts.length - 1] * Number(answer ?? fraction);
    if (part > 0) this.parts.push(part);
    return part > 0;
  }

  /** Goes on with what takes a split's last branch. */
  follow(answer‹: boolean | null›, fraction‹: number›)‹: void› {
    this.parts[this.parts.length - 1] *= Number(answer ?? fraction);
  }

  end(node‹: number›, outputs‹: number[]›)‹: void› {
    this.ends.push({ node, part: this.parts.pop() ?? 0, outputs });
  }

  /** The outputs of the nodes reached, each weighted by its part of the row. */
  mix()‹: number[]› {
    const ends = this.ends.sort((a, b) => a.node - b.node);
    return ends[0].outputs.map((_, at) =>
      ends.reduce((total, { part, outputs }) => total + part * outputs[at], 0),
    );
  }
}`,

  mean: `function mean(values‹: number[]›)‹: number› {
  return values.reduce((total, value) => total + value, 0) / values.length;
}`,

  meanShares: `function meanShares(answers‹: number[][]›)‹: number[]› {
  return CLASSES.map((_, at) => mean(answers.map((answer) => answer[at])));
}`,

  voteShares: `/** Each class's share of the votes. */
function voteShares(ballots‹: [Label, number][]›)‹: number[]› {
  const total = ballots.reduce((sum, [, vote]) => sum + vote, 0);
  return CLASSES.map(
    (label) => ballots.reduce((sum, [choice, vote]) => (choice === label ? sum + vote : sum), 0) / total,
  );
}`,

  votedMedian: `/** The lowest prediction at which the votes reach half their total. */
function votedMedian(ballots‹: [number, number][]›)‹: number› {
  const half = ballots.reduce((total, [, vote]) => total + vote, 0) / 2;
  let reached = 0;
  for (const [value, vote] of ballots.sort(([a], [b]) => a - b)) {
    reached += vote;
    if (reached >= half) return value;
  }
  return ballots[ballots.length - 1][0];
}`,

  boost: `/** The trees take turns to move each of the scores. */
function boost(scores‹: number[]›, learningRate‹: number›, steps‹: number[]›)‹: number[]› {
  for (const [at, step] of steps.entries()) scores[at % scores.length] += learningRate * step;
  return scores;
}`,

  logistic: `function logistic([score]‹: number[]›)‹: number[]› {
  const share = 1 / (1 + Math.exp(-score));
  return [1 - share, share];
}`,

  softmax: `function softmax(scores‹: number[]›)‹: number[]› {
  const largest = Math.max(...scores);
  return shares(scores.map((score) => Math.exp(score - largest)));
}`,

  scaled: `function scaled(scores‹: number[]›, factor‹: number›)‹: number[]› {
  return scores.map((score) => factor * score);
}`,

  eachLogistic: `function eachLogistic(scores‹: number[]›)‹: number[]› {
  return scores.map((score) => 1 / (1 + Math.exp(-score)));
}`,

  exponential: `function exponential([score]‹: number[]›)‹: number› {
  return Math.exp(score);
}`,

  signedSquare: `function signedSquare([score]‹: number[]›)‹: number› {
  return score * Math.abs(score);
}`,

  blend: `function blend(parts‹: [number, number][]›)‹: number› {
  return parts.reduce((total, [output, weight]) => total + weight * output, 0);
}`,

  blendShares: `function blendShares(parts‹: [number[], number][]›)‹: number[]› {
  return CLASSES.map((_, at) => blend(parts.map(([outputs, weight]) => [outputs[at], weight])));
}`,
};
