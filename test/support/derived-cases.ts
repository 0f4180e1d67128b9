// Models with derived columns, each with the rows of its table and what `predict` gives for them.
import Papa from "papaparse";
import { predict, train } from "./engine";
import { seededRandom } from "./export-cases";
import { COLUMNS, inexactExpression, randomExpression, randomRows } from "./random-expressions";

const TYPES = ["number", "number", "number", "category", "category", "date", "date", "category", "date", "number"];
const columns = [...Object.keys(COLUMNS), "moment", "marked"].map((name, at) => ({ name, type: TYPES[at] }));

/** Every operation at least once, whatever the seed. */
const FIXED = [
  "x / y + x % y - 7 / 2",
  "round(x * 1.5) * trunc(y / 3) + floor(x / 4) - ceil(y / 4) + abs(-x)",
  "sqrt(x) + ln(y) + log(x) + exp(y * -1000 * (y > 0))",
  "power(nullif(x, 0), y / 2) + 1 / (1 + exp(x * 100))",
  "weekday(moment) * 10000 + hour(moment) * 100 + minute(moment)",
  "moment - day",
  "strftime('%Y-%m-%d %H:%M', coalesce(moment, '0987-06-05'))",
  "max(day, moment)",
  "cast(s as real) + length(t)",
  "upper(substr(s, 2)) || trim(replace(lower(t), 'a', ' ')) || '\"\\'",
  "s like '%!%' or s not like '_\\%' and t like '%b%' or not flag",
  "case when s in ('a', 'b') then 1 when t < s then 2 when flag is null then 3 end / 2",
  "coalesce(marked, 12)",
];

/** With `isAscii`, no text has a letter whose case or order depends on a database's collation. */
export async function derivedCases(count, { isAscii = false } = {}) {
  const random = seededRandom();
  const spelled = (text) => (isAscii && typeof text === "string" ? text.replace(/é/gi, "e") : text);
  const moment = () => new Date(Math.floor((random() * 6 - 3) * 1e12)).toISOString();
  const cells = randomRows(random, 60).map((row, at) => [
    ...row.map((cell) => (typeof cell === "boolean" ? String(cell) : spelled(cell))),
    at % 7 ? moment() : null,
    at % 5 ? at : -999,
  ]);
  const names = columns.map(({ name }) => name);
  const csv = Papa.unparse([[...names, "amount"], ...cells.map((row) => [...row, Math.round(random() * 1e6)])]);
  const reading = { columns: [{ name: "marked", missingMarkers: ["-999"] }] };
  const expressions = Array.from({ length: count }, (_, at) =>
    spelled((at % 8 ? randomExpression(random, "nnnctdc"[at % 7], 1 + (at % 3)) : inexactExpression(random)).ours),
  );
  // Unpruned on a random target, a tree has a leaf for each value, and so shows any row whose value is wrong.
  const telling = { features: ["made"], prune: "none", missing: "learned" };
  const chained = ["a = x - y", 'derive = a * a + "net worth"', "float = s || '-' || t", "high = amount > 500000"];
  const trainings = [
    ...[...FIXED, ...expressions].map((expression) => ({ ...telling, derive: [`made = ${expression}`] })),
    { ...telling, derive: ["made = month(moment)"], categorical: ["made"] },
    { derive: chained, target: "high", prune: "none", where: "marked is not null" },
    { derive: chained, target: "high", ensemble: "forest", trees: 3 },
    {
      derive: [`made = ln(marked + 0.37) * exp(marked / 61)`],
      target: "s",
      features: ["made"],
      algorithm: "c45",
      prune: "none",
    },
  ];
  const cases = [];
  for (const options of trainings) {
    const model = await train(csv, { target: "amount", folds: 0, ...options }, [], reading).catch((error) => {
      // A random expression may have no value in any row.
      if (!expressions.some((text) => options.derive[0] === `made = ${text}`) || !/empty|no value/.test(error.message))
        throw error;
    });
    if (model)
      cases.push({ name: JSON.stringify(options), model, columns, cells, expected: await predict(model, csv) });
  }
  return cases;
}
