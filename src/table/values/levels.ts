// Turns the spellings found in a category column into its levels, and decides which of them mean "no value".

import type { Notice } from "../../base/errors";
import type { Executor } from "../../base/executor";
import { range } from "../../base/numbers";
import { compareCodePoints, listSome } from "../../base/text";
import { isUsualMarker } from "./cells";
import { isBoolean, plainSpelling, quoted, tidyLabel } from "./labels";
import type { Spellings } from "./spellings";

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

/** A final period, or the zeros that end a number's decimals. */
const TRAILING = /(?<=[^.])\.$|(?<=^-?\d+)(?:[.,]0+|([.,]\d*[1-9])0+)$/;

function twinsNotice(column: string, levels: string[], firstLines: Int32Array): Notice[] {
  if (levels.length > MOST_LEVELS_COMPARED) return [];
  const firstOf = new Map<string, number>();
  const pairs: [number, number][] = [];
  for (const [level, label] of levels.entries()) {
    const key = plainSpelling(label).toLowerCase().replace(TRAILING, "$1");
    const twin = firstOf.get(key);
    if (twin === undefined) firstOf.set(key, level);
    else pairs.push([twin, level]);
  }
  if (pairs.length === 0) return [];
  const differenceOf = ([a, b]: [number, number]): string => {
    if (levels[a].endsWith(".") !== levels[b].endsWith(".")) return "a final period";
    return /\p{L}/u.test(levels[a]) ? "letter case" : "final zeros";
  };
  const difference = [...new Set(pairs.map(differenceOf))].join(" or ");
  const examples = pairs.map((pair) =>
    pair.map((level) => `${quoted(levels[level])} (line ${firstLines[level]})`).join(" and "),
  );
  const message =
    `In ${quoted(column)}, labels that differ only in ${difference} are kept apart: ${listSome(examples, 3)}. ` +
    "Spell them alike if they mean the same.";
  const lines = pairs.slice(0, 5).map(([a, b]) => Math.max(firstLines[a], firstLines[b]));
  return [{ kind: "similar-labels", level: "warning", message, column, lines }];
}

/** The markers given for a column: beside the usual ones, or with `only` in their place. */
export interface Markers {
  given: string[];
  only: boolean;
}

/** Each level is shown in its commonest spelling. */
export function findLevels(column: string, spellings: Spellings, { given, only }: Markers, executor: Executor): Levels {
  const { texts, counts, firstLines } = spellings;
  const pause = (step: number): void => {
    if (step % 8192 === 0) executor.checkCancelled();
  };
  const keys = texts.map((text, code) => {
    pause(code);
    return plainSpelling(text);
  });
  const keepsNA = !only && !given.includes("NA") && keys.includes("NA") && looksLikeRegionCodes(keys);
  const isMarker = (key: string): boolean =>
    given.includes(key) || (!only && isUsualMarker(key) && !(keepsNA && key === "NA"));
  const areBooleans = keys.every((key) => key === "" || isMarker(key) || isBoolean(key));

  // Spellings of one label meet at the code of their plain form, which is added if no cell has it.
  const markers = new Set<string>();
  const plainCodes = new Int32Array(keys.length).fill(-1);
  const commonest = new Int32Array(keys.length * 2).fill(-1);
  const used: number[] = [];
  for (let code = 0; code < keys.length; code++) {
    pause(code);
    if (keys[code] === "") continue;
    if (isMarker(keys[code])) {
      markers.add(keys[code]);
      continue;
    }
    const key = areBooleans ? keys[code].toLowerCase() : keys[code];
    const plain = key === texts[code] ? code : spellings.add(key, 0, 0);
    plainCodes[code] = plain;
    const best = commonest[plain];
    if (best < 0) used.push(plain);
    // Ties go by spelling, and not by position, so that the order of the rows cannot matter.
    if (best < 0 || (counts[code] - counts[best] || compareCodePoints(texts[best], texts[code])) > 0) {
      commonest[plain] = code;
    }
  }
  const labels = used.map((plain, at) => {
    pause(at);
    const code = commonest[plain];
    return keys[code] === texts[code] ? texts[code] : tidyLabel(texts[code]);
  });
  const levels: string[] = [];
  const levelLines = new Int32Array(labels.length);
  const levelOfPlain = new Int32Array(texts.length);
  let comparisons = 0;
  const byLabel = (a: number, b: number): number => {
    pause(++comparisons);
    return compareCodePoints(labels[a], labels[b]);
  };
  for (const at of range(labels.length).sort(byLabel)) {
    pause(levels.length);
    levelOfPlain[used[at]] = levels.length;
    levelLines[levels.length] = firstLines[commonest[used[at]]];
    levels.push(labels[at]);
  }
  const levelOf = plainCodes.map((plain) => (plain < 0 ? -1 : levelOfPlain[plain]));

  const notices = twinsNotice(column, levels, levelLines);
  if (keepsNA) {
    const message = `"NA" is read as a label in ${quoted(column)}, beside other codes like it. If it means "no value", make it a missing marker.`;
    notices.push({ kind: "na-label", settings: ["missingMarkers"], level: "info", message, column });
  }
  return { levels, levelOf, markers: [...markers], notices };
}
