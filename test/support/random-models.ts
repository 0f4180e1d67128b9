// Seeded models that use every part of the format in every mixture, also those that no learner of ours makes.
import { parseModel } from "../../src/model/format/parse";

export const oddTexts = [
  "it's",
  'say "hi"',
  '"""',
  "back\\slash",
  "ends in \\",
  "two\nlines",
  "wide  \u00a0gap",
  "cr\r\nlf",
  "tab\there",
  "<b>bold</b> &amp; <script>alert(1)</script>",
  "*/ -- # // %% ; DROP TABLE data; --",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text.
  "`tick` ${x} {y} %s $$z$$",
  "coding: latin-1",
  "line\u2028separator",
  "花の種類",
  "naïve 🌳",
  "__proto__",
  "constructor",
  "class",
  "row",
  "x",
  "number",
  "true",
  "prediction",
  "2 fast",
  "petal width",
  "petal_width",
  "‹angle›",
  "fa:fa-car |a| [b](c) **d**",
];

const DAY = 86_400_000;

export function modelOf(fields) {
  const model = {
    format: "decision-tree",
    version: fields.origin ? 2 : 1,
    task: fields.classes ? "classification" : "regression",
  };
  return parseModel(JSON.stringify({ ...model, target: "y", nodes: [], ...fields }), "typed.tree.json");
}

export function shuffled(list, random) {
  return list
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** The links that a booster may name, by the number of classes. */
export function linksFor(classCount) {
  return classCount ? [undefined, "one-vs-rest"] : [undefined, "log", "square-root", "logit"];
}

/** `method` is an ensemble's, or `tree`. With `foreign`, which may name a `link`, it is as another library's. */
export function randomModel(random, method, classCount, isShared, foreign) {
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const names = shuffled(oddTexts, random);
  const start = Date.UTC(2021, 0, 1);
  const sources = [
    { type: "number", values: [-2.5, -1e-7, 0, 0.1, 3, 1e21] },
    { type: "number", values: [1, 2, 3, 4.25] },
    { type: "date", values: [start, start + DAY / 2, start + DAY, start + DAY + 61_500, -DAY * 400] },
    { type: "category", values: shuffled(oddTexts, random).slice(0, 5) },
    { type: "category", values: ["a", "A", "1", "2"] },
    { type: "category", values: ["FALSE", "TRUE"] },
    { type: "category", from: "number", values: [4, 6, 8.5] },
    { type: "category", from: "date", values: [start, start + DAY, start + 1.5 * DAY] },
    ...(foreign ? [{ type: "number", zeroIsMissing: true, values: [-1, -1e-36, 0, 1e-35, 2e-35, 2] }] : []),
  ].map((source, at) => ({ ...source, name: names[at] }));
  const classes = classCount ? shuffled(oddTexts, random).slice(0, classCount) : undefined;

  const levelOf = ({ from }, value) =>
    from === "date"
      ? new Date(value)
          .toISOString()
          .replace(/(T00:00)?:00\.000Z/, "")
          .replace("T", " ")
      : String(value);
  const ruleOn = (source, branches) => {
    if (source.type !== "category") return { column: source.name, threshold: pick(source.values) };
    const categories = Array.from({ length: branches }, () => []);
    for (const value of source.values) categories[below(branches + 0.3)]?.push(levelOf(source, value));
    return { column: source.name, categories };
  };
  const asForeign = (node) => {
    const { split } = node;
    Object.assign(node, { cover: node.rows / 4, rows: undefined, impurity: undefined });
    if (!split) return;
    Object.assign(split, { gain: undefined, lossReduction: 2.5 });
    if (typeof split.threshold === "number") split.stated = { threshold: split.threshold + 1, strict: random() < 0.5 };
    if (!split.categories || split.multiway) return;
    split.otherGoesTo = below(2);
    if (random() < 0.6) split.categories[split.otherGoesTo] = [];
  };
  const tree = (from, width, depth) => {
    const nodes = [];
    const grow = (level) => {
      const counts = Array.from({ length: width }, () => pick([0, 0, 1, 1, 2, 3.5]));
      if (width) counts[below(width)] += 1;
      const node = { rows: 1 + below(6), impurity: 0.5, ...(width ? { counts } : { value: (below(200) - 100) / 7 }) };
      const id = nodes.push(node) - 1;
      if (level === depth || random() < 0.07 * (level + 1)) return id;
      const source = pick(from);
      const multiway = source.type === "category" && random() < 0.4;
      const branches = multiway ? 2 + below(2) : 2;
      const surrogates = Array.from({ length: pick([0, 0, 1, 3]) }, () => ({
        ...ruleOn(pick(from), 2),
        lowGoesTo: below(2),
        agreement: 0.9,
        adjusted: 0.5,
      }));
      const rule =
        source.type !== "category" && random() < 0.15
          ? { column: source.name, threshold: null }
          : ruleOn(source, branches);
      const missingGoesTo = isShared && random() < 0.7 ? "all" : pick([undefined, below(branches)]);
      node.split = { ...rule, gain: 0.1, multiway, surrogates, missingGoesTo };
      node.children = Array.from({ length: branches }, () => grow(level + 1));
      return id;
    };
    grow(0);
    if (foreign) nodes.forEach(asForeign);
    return nodes;
  };
  const ensemble = (kind) => {
    const hasScoreEach = classCount > 2 || (foreign && classCount === 2 && (foreign.link || isShared));
    const scores = hasScoreEach ? classCount : 1;
    const trees = Array.from({ length: kind === "boosting" ? 2 * scores : 4 }, () => ({
      vote: kind === "adaboost" ? pick([1, 1, 0.7, 2.3]) : undefined,
      nodes: tree(sources, kind === "boosting" ? 0 : classCount, 2),
    }));
    const boosting = { initial: Array.from({ length: scores }, () => random() - 0.5), learningRate: 0.1 };
    if (foreign) Object.assign(boosting, { link: foreign.link, linkScale: pick([undefined, 0.7]) });
    return { method: kind, trees, ...(kind === "boosting" && boosting) };
  };
  const combination = () => {
    const parts = ["bagging", "forest", "adaboost", "boosting"].map(ensemble);
    if (method !== "stack") return { method, parts, weights: [0.1, 0.2, 0.3, 0.4] };
    const inputs = parts.flatMap((part) => (classes ?? [""]).map((label) => `${part.method} ${label}`));
    const outputs = inputs.map((name) => ({ name, type: "number", values: [0.25, 0.5] }));
    return { method, parts, inputs, top: tree(outputs, classCount, 3) };
  };
  const model = modelOf({
    target: names[sources.length],
    classes,
    origin: foreign && { library: "Other" },
    columns: sources.map(({ name, type, from, zeroIsMissing }) => ({ name, type, from, zeroIsMissing })),
    nodes: method === "tree" ? tree(sources, classCount, 5) : [],
    ensemble: method === "tree" ? undefined : /blend|stack/.test(method) ? combination() : ensemble(method),
  });
  const rows = Array.from({ length: 40 }, () => new Map(sources.map(({ name, values }) => [name, pick(values)])));
  return { model, rows };
}

/** Every split cuts off one leaf, to the left or to the right as `side` says. */
export function chain(depth, side, missingGoesTo) {
  const nodes = [];
  for (let level = 0; level < depth; level++) {
    const children = side(level) ? [2 * level + 2, 2 * level + 1] : [2 * level + 1, 2 * level + 2];
    const split = { column: side(level) ? "b" : "a", threshold: side(level) ? -level - 0.5 : level + 0.5, gain: 0 };
    const counts = [depth - level, 1];
    nodes.push({ rows: depth - level + 1, impurity: 0, counts, split: { ...split, missingGoesTo }, children });
    nodes.push({ rows: 1, impurity: 0, counts: level % 3 ? [1, 0] : [0, 1] });
  }
  nodes.push({ rows: 1, impurity: 0, counts: [0, 1] });
  const columns = ["a", "b"].map((name) => ({ name, type: "number" }));
  return modelOf({ classes: ["no", "yes"], columns, nodes });
}

/** All leaves are equally deep, so no order of the branches makes it shallower. It predicts its column, rounded. */
export function bush(depth) {
  const nodes = Array.from({ length: 2 ** (depth + 1) - 1 }, (_, id) => {
    const level = Math.floor(Math.log2(id + 1));
    const width = 2 ** (depth - level);
    const first = (id + 1 - 2 ** level) * width;
    const node = { rows: width, impurity: 0, value: first };
    const surrogates = [{ column: "b", categories: [["l", "m"], ["r"]], agreement: 1, adjusted: 1 }];
    const split = { column: "a", threshold: first + width / 2 - 0.5, gain: 0, surrogates };
    return level === depth ? node : { ...node, split, children: [2 * id + 1, 2 * id + 2] };
  });
  const columns = [
    { name: "a", type: "number" },
    { name: "b", type: "category" },
  ];
  return modelOf({ columns, nodes });
}
