// Shortens a name without cutting a number in it, and without making it look like another name.

/** How much room some text takes, in any unit. */
export type Ruler = (text: string) => number;

/** Past this many characters from either end, nothing of a text can show. */
const REACH = 300;
/** So many places where a name differs from others are kept, each of about `WORD` characters. */
const MAX_DIFFERENCES = 3;
const WORD = 6;
const NUMBER = /((?:(?<![\p{L}\p{N}])[-−])?\d+(?:[.,:]\d+|e[-+]\d+|-\d\d-\d\d)*%?)(?!\p{Mark})/u;

/** Made when first needed: loading its rules would delay the engine's start. */
let graphemes: Intl.Segmenter | undefined;

/** What is kept or dropped whole: a number, or one character as a reader sees it. */
function unitsOf(text: string): string[] {
  return text.split(NUMBER).flatMap((piece, at) => {
    if (at % 2) return piece;
    if (/^[ -~]*$/.test(piece)) return [...piece];
    graphemes ??= new Intl.Segmenter();
    return Array.from(graphemes.segment(piece), ({ segment }) => segment);
  });
}

/** The runs of kept units. An ellipsis goes between each two, so the first and the last may be empty. */
function runsOf(units: string[], kept: boolean[]): string[] {
  const runs = [""];
  units.forEach((unit, at) => {
    if (kept[at]) runs[runs.length - 1] += unit;
    else if (kept[at - 1] ?? true) runs.push("");
  });
  return runs;
}

/** Keeps the `wanted` units as far as they fit, and then both ends, two from the start for each from the end. */
function keep(units: string[], wanted: number[], room: number, widthOf: Ruler): string[] {
  const kept = units.map(() => false);
  const ellipsis = widthOf("…");
  let left = room - ellipsis;
  const take = (at: number): boolean => {
    if (kept[at]) return true;
    const gapsBeside = [kept[at - 1], kept[at + 1]].filter((other) => other === false).length;
    const cost = widthOf(units[at]) + (gapsBeside - 1) * ellipsis;
    if (cost > left) return false;
    left -= cost;
    kept[at] = true;
    return true;
  };
  for (const at of wanted) take(at);
  let [head, tail, headGrows, tailGrows] = [0, 0, true, true];
  while ((headGrows || tailGrows) && head + tail < units.length) {
    if (headGrows && (head <= 2 * tail + 1 || !tailGrows)) {
      headGrows = take(head);
      if (headGrows) head++;
    } else {
      tailGrows = take(units.length - 1 - tail);
      if (tailGrows) tail++;
    }
  }
  return runsOf(units, kept);
}

function couldStandFor(runs: string[], name: string): boolean {
  if (!name.startsWith(runs[0]) || !name.endsWith(runs[runs.length - 1])) return false;
  return runs.every((run) => name.includes(run));
}

/** The units of the word in which a text first differs from another, starting at the difference. */
function difference(units: string[], other: string): number[] {
  const theirs = unitsOf(other.slice(0, 2 * REACH));
  const first = units.findIndex((unit, at) => unit !== theirs[at]);
  if (first < 0) return [];
  const places = [first];
  const isLetter = (at: number): boolean => /^\p{L}/u.test(units[at] ?? "");
  for (let at = first - 1; isLetter(at) && places.length < WORD / 2; at--) places.push(at);
  for (let at = first + 1; isLetter(at) && places.length < WORD; at++) places.push(at);
  return places;
}

/**
 * The text, or as much of it as fits. The cut is in the middle, since long names often differ only at the end. If the
 * result could stand for one of `others`, the word in which they differ is kept too.
 */
export function shorten(text: string, room: number, widthOf: Ruler, others: readonly string[] = []): string {
  const ends = text.length > 2 * REACH ? `${text.slice(0, REACH)}…${text.slice(-REACH)}` : text;
  if (widthOf(ends) <= room) return ends;
  const units = unitsOf(ends);
  const wanted: number[] = [];
  let runs = keep(units, wanted, room, widthOf);
  for (let tries = 0; tries < MAX_DIFFERENCES; tries++) {
    const rival = others.find((other) => other !== text && !other.startsWith(text) && couldStandFor(runs, other));
    if (rival === undefined) break;
    wanted.push(...difference(units, rival));
    runs = keep(units, wanted, room, widthOf);
  }
  return runs.join("…");
}
