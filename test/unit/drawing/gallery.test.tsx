// Every kind of drawing, as files in gallery/ that open as pictures. After a wanted change: `npm run test:unit -- -u`.
/** @jsxImportSource preact */
import { expect, test } from "vitest";
import { domainOf, formatTick, frameOf, svgText } from "../../../src/drawing/chart";
import { growthOf } from "../../../src/drawing/growth";
import { hoverChart } from "../../../src/drawing/hover-chart";
import { inks } from "../../../src/drawing/ink";
import { ImpurityChart, LossChart, lossFrame, SizeChart, sizeFrame } from "../../../src/drawing/learning-charts";
import { ClassHistogram, TargetScatter, tallestBin } from "../../../src/drawing/split-charts";
import { treeSvg } from "../../../src/drawing/tree-svg";
import { formatPercent } from "../../../src/model/words";
import { makeTree } from "../../bench/make-tree.mjs";
import { engine, sampleTable, subjectOf } from "../../support/engine";

const [iris, penguins, diabetes] = ["iris", "penguins", "diabetes"].map(sampleTable);
const size = { width: 460, height: 150 };
const light = (chart) => svgText(chart, inks.light);
const viewOf = (csv, options, edits) =>
  engine.call("train", { subject: subjectOf(csv, { prune: "none", ...options }, edits) });
const columnOf = (csv, column, options) => engine.call("describeColumn", { subject: subjectOf(csv, options), column });

async function treeOf(csv, options, look = {}, edits = []) {
  const { model, criterion, heldOut } = await viewOf(csv, options, edits);
  return treeSvg(model, { criterion, heldOut, ...look });
}

const gallery = {
  "tree-classes": () => treeOf(iris, { maxDepth: 3 }),
  "tree-numbers-dark": () => treeOf(diabetes, { maxDepth: 2 }, { theme: "dark" }),
  "tree-c45-left-to-right": () =>
    treeOf(
      penguins,
      { target: "species", algorithm: "c45", features: ["island", "bill_length_mm"], maxDepth: 2 },
      { direction: "right" },
    ),
  "tree-held-out-and-edited": () =>
    treeOf(iris, { maxDepth: 2, holdout: 0.3 }, {}, [
      { path: [], action: "split", rule: { column: "sepal_width", threshold: 3 } },
    ]),
  "tree-long-names-64-classes": () =>
    treeSvg(
      makeTree({
        splits: 3,
        classes: Array.from({ length: 64 }, (_, at) => `<class> & ${at}`),
        columns: [
          "顧客の年間購入金額（税込・送料別）の過去三年間の平均値",
          "average_monthly_spend_over_the_last_three_years",
        ],
      }),
    ),
  "hover-gain": async () => hoverChart(await columnOf(iris, "sepal_length"), "light"),
  "hover-levels": async () => hoverChart(await columnOf(penguins, "island", { target: "species" }), "light"),
  "hover-target": async () => hoverChart(await columnOf(diabetes, "progression"), "light"),
  async histogram() {
    const { relation, best } = await columnOf(iris, "petal_width");
    const frame = frameOf({
      ...size,
      x: { domain: domainOf(relation.edges) },
      y: { domain: [0, tallestBin(relation.counts)], title: "rows" },
    });
    return light(<ClassHistogram frame={frame} type="number" threshold={best.threshold} {...relation} />);
  },
  async scatter() {
    const { relation, best } = await columnOf(diabetes, "bmi");
    const frame = frameOf({
      ...size,
      x: { domain: domainOf(relation.x) },
      y: { domain: domainOf(relation.y), title: "progression" },
    });
    const sides = best.branches.map(({ value }) => value);
    return light(<TargetScatter frame={frame} type="number" threshold={best.threshold} sides={sides} {...relation} />);
  },
  async size() {
    const curve = await engine.call("sizeCurve", { subject: subjectOf(iris) });
    return light(<SizeChart frame={sizeFrame(curve, size.width, size.height, formatPercent)} curve={curve} at={1} />);
  },
  async loss() {
    const { totals } = growthOf((await viewOf(iris)).model.nodes);
    return light(<LossChart frame={lossFrame(totals, "gini", size.width, size.height)} totals={totals} step={2} />);
  },
  impurity() {
    const branches = [0.1, 0.9].map((share) => ({ share, weight: 1 - share / 2 }));
    return light(<ImpurityChart {...size} criterion="entropy" name="yes" node={59 / 150} branches={branches} />);
  },
};

test.each(Object.keys(gallery))("%s", async (name) => {
  const svg = await gallery[name]();
  expect(svg).toMatch(/^<svg /);
  expect(svg).not.toMatch(/NaN|undefined|Infinity/);
  await expect(`${svg.replaceAll("><", ">\n<")}\n`).toMatchFileSnapshot(`gallery/${name}.svg`);
});

test("a tick is short at any size, such as the squared error of sums of money", () => {
  const ticks = [0.25, 5000, 1e4, 1e6, -3e9, 1e12, 2e14, 5e15].map(formatTick);
  expect(ticks).toEqual(["0.25", "5000", "10k", "1M", "-3B", "1T", "200T", "5e+15"]);
});
