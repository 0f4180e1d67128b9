// Turns the spellings found in a category column into its levels, and decides which of them mean "no value".
import type { Crew } from "../base/crew";
import type { Notice } from "../base/problems";
import { compareCodePoints, listSome } from "../base/text";
import { isUsualMarker } from "./cells";
import type { Spellings } from "./fill";
import { isBoolean, plainSpelling, quoted, tidyLabel } from "./labels";

export interface Levels {
  levels: string[];
  /** The level of each spelling, or -1. */
  levelOf: Int32Array;
  markers: string[];
  notices: Notice[];
}

/** Beyond this a column is names or prose, where near twins are expected. */
const MOST_LEVELS_COMPARED = 10_000;

/** `NA` is North America or Namibia among labels such as `EU`, `DE` or `APAC`, but not beside `YES` and `NO`. */
function looksLikeRegionCodes(labels: string[]): boolean {
  const others = labels.filter((label) => label !== "" && !isUsualMarker(label));
  if (others.includes("Europe") && !others.some((label) => /america/i.test(label))) return true;
  const codes = others.filter((label) => /^[A-Z]{2,5}$/.test(label));
  return codes.length * 2 > others.length && codes.some((code) => /^(?!NO|OK)..$|^(?:EMEA|APAC|LATAM|APJ)$/.test(code));
}

function twinsNotice(column: string, levels: string[], firstLines: number[]): Notice[] {
  if (levels.length > MOST_LEVELS_COMPARED) return [];
  const firstOf = new Map<string, number>();
  const pairs: [number, number][] = [];
  for (const [level, label] of levels.entries()) {
    const key = plainSpelling(label)
      .toLowerCase()
      .replace(/(?<=[^.])\.$/, "");
    const twin = firstOf.get(key);
    if (twin === undefined) firstOf.set(key, level);
    else pairs.push([twin, level]);
  }
  if (pairs.length === 0) return [];
  const byCase = pairs.filter(([a, b]) => levels[a].endsWith(".") === levels[b].endsWith(".")).length;
  const difference = [byCase > 0 && "letter case", byCase < pairs.length && "a final period"]
    .filter(Boolean)
    .join(" or ");
  const examples = pairs.map((pair) =>
    pair.map((level) => `${quoted(levels[level])} (line ${firstLines[level]})`).join(" and "),
  );
  const message =
    `In ${quoted(column)}, labels that differ only in ${difference} are kept apart: ${listSome(examples, 3)}. ` +
    "Spell them alike if they mean the same.";
  const lines = pairs.slice(0, 5).map(([a, b]) => Math.max(firstLines[a], firstLines[b]));
  return [{ kind: "similar-labels", level: "warning", message, column, lines }];
}

function sortLabels(labels: string[]): string[] {
  // Without surrogate pairs the built-in order, which is far faster, is the order of code points.
  return labels.some((label) => /[\ud800-\udfff]/.test(label)) ? labels.sort(compareCodePoints) : labels.sort();
}

/** The markers given for a column: beside the usual ones, or with `only` in their place. */
export interface Markers {
  given: string[];
  only: boolean;
}

/** Each level is shown in its commonest spelling. */
export function findLevels(column: string, spellings: Spellings, { given, only }: Markers, crew: Crew): Levels {
  const { texts, counts, firstLines } = spellings;
  const pause = (step: number): void => {
    if (step % 8192 === 0) crew.checkCancelled();
  };
  const keys = texts.map((text, code) => {
    pause(code);
    return plainSpelling(text);
  });
  const keepsNA = !only && !given.includes("NA") && keys.includes("NA") && looksLikeRegionCodes(keys);
  const isMarker = (key: string): boolean =>
    given.includes(key) || (!only && isUsualMarker(key) && !(keepsNA && key === "NA"));
  const areBooleans = keys.every((key) => key === "" || isMarker(key) || isBoolean(key));

  const markers = new Set<string>();
  const commonest = new Map<string, number>();
  for (let code = 0; code < keys.length; code++) {
    pause(code);
    if (keys[code] === "") continue;
    if (isMarker(keys[code])) {
      markers.add(keys[code]);
      keys[code] = "";
      continue;
    }
    if (areBooleans) keys[code] = keys[code].toLowerCase();
    const best = commonest.get(keys[code]);
    // Ties go by spelling, and not by position, so that the order of the rows cannot matter.
    if (best === undefined || (counts[code] - counts[best] || compareCodePoints(texts[best], texts[code])) > 0) {
      commonest.set(keys[code], code);
    }
  }
  const levels = sortLabels(Array.from(commonest.values(), (code) => tidyLabel(texts[code])));
  const levelLines = levels.map((label, level) => {
    pause(level);
    const key = areBooleans ? plainSpelling(label).toLowerCase() : plainSpelling(label);
    const line = firstLines[commonest.get(key) as number];
    // From here on the map gives levels, which spares a second one as large.
    commonest.set(key, level);
    return line;
  });
  const levelOf = Int32Array.from(keys, (key, code) => {
    pause(code);
    return commonest.get(key) ?? -1;
  });

  const notices = twinsNotice(column, levels, levelLines);
  if (keepsNA) {
    const message = `"NA" is read as a label in ${quoted(column)}, beside other codes like it. If it means "no value", make it a missing marker (--missing-marker).`;
    notices.push({ kind: "na-label", level: "info", message, column });
  }
  return { levels, levelOf, markers: [...markers], notices };
}
