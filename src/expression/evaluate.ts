// Turns a term into a function of a row's number, made of closures: no text is ever run as code.
import { exp, log, log10 } from "../base/elementary";
import { compareCodePoints } from "../base/text";
import { constantOf, isNull, likeExpression, lowerAscii, type Operation, type Term, type Value } from "./terms";

export type Reader<Result = Value> = (row: number) => Result;

type Compile = (readers: Reader[], args: Term[]) => Reader;

/** NaN passes through arithmetic as NULL does. */
function ofNumbers(compute: (a: number, b: number) => number): Compile {
  return (readers) => {
    const [a, b] = readers as Reader<number>[];
    return b ? (row) => compute(a(row), b(row)) : (row) => compute(a(row), NaN);
  };
}

function ofTexts(compute: (...texts: string[]) => Value): Compile {
  return (readers) => (row) => {
    const texts = readers.map((read) => read(row));
    return texts.some(isNull) ? NaN : compute(...(texts as string[]));
  };
}

function ofDate(field: (date: Date) => number): Compile {
  return ofNumbers((moment) => field(new Date(moment)));
}

/** `holds` is given two numbers that stand in the order of the values. */
function comparison(holds: (a: number, b: number) => boolean): Compile {
  return ([left, right]) =>
    (row) => {
      const [a, b] = [left(row), right(row)];
      if (isNull(a) || isNull(b)) return NaN;
      return +(typeof a === "string"
        ? holds(a === b ? 0 : compareCodePoints(a, b as string), 0)
        : holds(a, b as number));
    };
}

/** AND is decided by any 0, and OR by any 1. Failing that, a NULL leaves either unknown. */
function logic(decisive: number): Compile {
  return (readers) => (row) => {
    let answer = 1 - decisive;
    for (const read of readers) {
      const value = read(row);
      if (value === decisive) return decisive;
      if (isNull(value)) answer = NaN;
    }
    return answer;
  };
}

const LEADING_NUMBER = /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/i;

const compilers: Record<Operation, Compile> = {
  add: ofNumbers((a, b) => a + b),
  subtract: ofNumbers((a, b) => a - b),
  multiply: ofNumbers((a, b) => a * b),
  divide: ofNumbers((a, b) => (b === 0 ? NaN : a / b)),
  remainder: ofNumbers((a, b) => Math.trunc(a) % Math.trunc(b)),
  negate: ofNumbers((x) => -x),
  abs: ofNumbers(Math.abs),
  floor: ofNumbers(Math.floor),
  ceil: ofNumbers(Math.ceil),
  trunc: ofNumbers(Math.trunc),
  round: ofNumbers((x) => Math.sign(x) * Math.floor(Math.abs(x) + 0.5)),
  sqrt: ofNumbers(Math.sqrt),
  exp: ofNumbers(exp),
  ln: ofNumbers((x) => (x > 0 ? log(x) : NaN)),
  log10: ofNumbers((x) => (x > 0 ? log10(x) : NaN)),
  power: ofNumbers((a, b) => (Number.isNaN(a) ? NaN : a ** b)),
  indicator: ([read]) => read,
  milliseconds: ([read]) => read,
  year: ofDate((date) => date.getUTCFullYear()),
  month: ofDate((date) => date.getUTCMonth() + 1),
  day: ofDate((date) => date.getUTCDate()),
  weekday: ofDate((date) => date.getUTCDay()),
  hour: ofDate((date) => date.getUTCHours()),
  minute: ofDate((date) => date.getUTCMinutes()),
  leadingNumber: ofTexts((text) => Number(LEADING_NUMBER.exec(text)?.[0] ?? 0)),
  length: ofTexts((text) => [...text].length),
  lower: ofTexts(lowerAscii),
  upper: ofTexts((text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())),
  trim: ofTexts((text) => text.replace(/^ +|(?<! ) +$/g, "")),
  concat: ofTexts((a, b) => a + b),
  replace: ofTexts((text, old, replacement) => (old ? text.split(old).join(replacement) : text)),
  substring: ([text], args) => {
    const [, start, length] = args.map(constantOf) as number[];
    return ofTexts((whole) => [...whole].slice(start - 1, start - 1 + length).join(""))([text], args);
  },
  padded:
    ([number, digits]) =>
    (row) => {
      const value = number(row);
      return isNull(value) ? NaN : String(value).padStart(digits(row) as number, "0");
    },
  equal: comparison((a, b) => a === b),
  notEqual: comparison((a, b) => a !== b),
  less: comparison((a, b) => a < b),
  lessOrEqual: comparison((a, b) => a <= b),
  greater: comparison((a, b) => a > b),
  greaterOrEqual: comparison((a, b) => a >= b),
  isIn: ([read], args) => {
    const listed = new Set(args.slice(1).map(constantOf));
    return (row) => {
      const value = read(row);
      return isNull(value) ? NaN : +listed.has(value);
    };
  },
  like: ([text], args) => {
    const pattern = new RegExp(`^${likeExpression(constantOf(args[1]) as string)}$`, "su");
    return ofTexts((whole) => +pattern.test(whole))([text], args);
  },
  isNull:
    ([read]) =>
    (row) =>
      +isNull(read(row)),
  not: ofNumbers((truth) => 1 - truth),
  and: logic(0),
  or: logic(1),
  coalesce: (readers) => (row) => {
    let value: Value = NaN;
    for (let at = 0; at < readers.length && isNull(value); at++) value = readers[at](row);
    return value;
  },
  choose: (readers) => (row) => {
    let at = 0;
    while (at < readers.length - 1 && readers[at](row) !== 1) at += 2;
    return readers[Math.min(at + 1, readers.length - 1)](row);
  },
};

export function compile(term: Term, readerOf: (column: string, type: Term["type"]) => Reader): Reader {
  if (term.op === "column") return readerOf(term.name, term.type);
  if (term.op === "constant") return () => term.value;
  const readers = term.args.map((arg) => compile(arg, readerOf));
  return compilers[term.op](readers, term.args);
}
