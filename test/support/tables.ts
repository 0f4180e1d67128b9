// Seeded random tables, full of ties.
import fc from "fast-check";
import { Random } from "../../src/base/random";

export function toCsv(header, rows) {
  return `${[header, ...rows].map((row) => row.map((cell) => cell ?? "").join(",")).join("\n")}\n`;
}

/** Three numeric columns, two of levels, and a target `y` that depends a little on some of them. */
export function makeTable({ seed, rows: count, classes, spread, gaps }) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, (_, at) => {
    const numbers = [random.below(spread) - 2, random.below(3) / 4, (random.below(spread * 5) - spread) * Math.PI];
    const levels = [random.below(2), random.below(6)];
    const signal = (numbers[0] > spread / 3) + (levels[1] % 3) + random.below(2) * random.below(5);
    const features = [...numbers, ...levels.map((level) => `level${level}`)];
    // The first row is whole, so that every column keeps its type.
    const seen = features.map((value) => (gaps && at > 0 && random.below(6) === 0 ? null : value));
    return [...seen, classes > 0 ? `class${signal % classes}` : signal * 1.25];
  });
  const features = ["a", "b", "c", "p", "q"];
  const task = classes > 0 ? "classification" : "regression";
  const options = { features, target: "y", task, folds: 0, prune: "none" };
  return { header: [...features, "y"], rows, options, csv: toCsv([...features, "y"], rows) };
}

export function tables({ minRows = 4, maxRows = 60, classes = [0, 2, 3, 6], gaps = [false, true] } = {}) {
  return fc
    .record({
      seed: fc.nat(),
      rows: fc.integer({ min: minRows, max: maxRows }),
      classes: fc.constantFrom(...classes),
      spread: fc.constantFrom(3, 10, 200),
      gaps: fc.constantFrom(...gaps),
    })
    .map(makeTable);
}

/** Any learner that suits the table's task. */
export function learners({ options: { task } }) {
  const missing = fc.constantFrom("surrogate", "learned", "fractional");
  if (task === "regression") return fc.record({ criterion: fc.constantFrom("mse", "mae"), missing });
  return fc.oneof(
    fc.record({ criterion: fc.constantFrom("gini", "entropy", "error"), missing }),
    fc.record({ algorithm: fc.constantFrom("id3", "c45"), prune: fc.constantFrom("none", "pessimistic"), missing }),
  );
}

export function tablesWithLearners(shape) {
  return tables(shape).chain((table) =>
    learners(table).map((learner) => ({ ...table, options: { ...table.options, ...learner } })),
  );
}

/** What a tree asks, node by node. */
export function questions({ nodes }) {
  return nodes.map(({ split, children }) => [split?.column, split?.threshold, split?.categories, children]);
}

export const weather = `outlook,temperature,humidity,windy,play
sunny,hot,high,false,no
sunny,hot,high,true,no
overcast,hot,high,false,yes
rainy,mild,high,false,yes
rainy,cool,normal,false,yes
rainy,cool,normal,true,no
overcast,cool,normal,true,yes
sunny,mild,high,false,no
sunny,cool,normal,false,yes
rainy,mild,normal,false,yes
sunny,mild,normal,true,yes
overcast,mild,high,true,yes
overcast,hot,normal,false,yes
rainy,mild,high,true,no
`;
