import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shorten } from "../../../src/base/shorten";
import { modelLines } from "../../../src/cli/print";
import { barShare, nodeShade, sceneOf } from "../../../src/drawing/scene";
import { exportModel } from "../../../src/export";
import { classPhrase, headlineOf } from "../../../src/model/headline";
import { shortLabel } from "../../../src/model/short-conditions";
import { formatMeasure, formatShare } from "../../../src/model/words";
import { engine, subjectOf } from "../../support/engine";

const length = (text) => [...text].length;

describe("numbers", () => {
  test("large ones have three digits and a unit", () => {
    const values = [134948765134, 540182, -12345, 999_499, 999_500, 9999.6, 5930.2, 0.6667, 2.5e12, 1e15];
    expect(values.map((value) => formatMeasure(value)).join(" ")).toBe(
      "135B 540k -12.3k 999k 1.00M 10.0k 5930 0.667 2.50T 1.00e+15",
    );
  });

  test("close ones get the digits that tell them apart", () => {
    expect([1_000_010, 1_000_250].map((value) => formatMeasure(value, 240))).toEqual(["1,000,010", "1,000,250"]);
    expect(formatMeasure(-122.2137, 0.4)).toBe("-122.214");
    expect(formatMeasure(1994.26, 30)).toBe("1994.3");
  });

  test("a share is never rounded to none or all", () => {
    expect([0, 1e-5, 0.072, 0.694, 0.9999, 1].map(formatShare).join(" ")).toBe("0% <0.1% 7.2% 69% 99.9% 100%");
  });
});

describe("shortening", () => {
  test("never cuts a number, and fits", () => {
    const word = fc.stringMatching(/^[a-z]{1,9}$/);
    const number = fc.oneof(
      fc.nat(),
      fc.nat(1e6).map((cents) => cents / 100),
    );
    const texts = fc.array(fc.tuple(word, number), { minLength: 1 }).map((pairs) => pairs.flat().join(" "));
    const numbersIn = (text) => text.match(/[\d.]+/g) ?? [];
    fc.assert(
      fc.property(texts, fc.integer({ min: 1, max: 40 }), (text, room) => {
        const short = shorten(text, room, length);
        expect(length(short)).toBeLessThanOrEqual(room);
        expect(numbersIn(text)).toEqual(expect.arrayContaining(numbersIn(short)));
      }),
    );
  });

  test("keeps apart names that differ only in the middle", () => {
    const names = ["north", "south"].flatMap((region) =>
      [2019, 2020].map((year) => `average_monthly_spend_${region}_stores_in_${year}_before_tax_and_returns`),
    );
    expect(new Set(names.map((name) => shorten(name, 22, length))).size).toBe(1);
    expect(new Set(names.map((name) => shorten(name, 22, length, names))).size).toBe(4);
  });

  test("drops levels before it touches their count", () => {
    const levels = Array.from({ length: 256 }, (_, at) => `A rather long level ${at}`);
    const branch = { rule: { column: "x", categories: [levels, ["other", "more"]] }, branch: 0 };
    expect([60, 26, 15].map((room) => shortLabel(branch, room, length))).toEqual([
      "A rather long level 0, A rather long level 1 and 254 more",
      "A rather…el 0 and 255 more",
      "256 levels",
    ]);
    const allButOne = { rule: { column: "x", categories: [levels, ["other"]] }, branch: 0 };
    expect(shortLabel(allButOne, 15, length)).toBe("not other");
  });

  test("prefers a whole level to a piece of one, and quotes a level that negates", () => {
    const label = (categories, room) => shortLabel({ rule: { column: "x", categories }, branch: 0 }, room, length);
    const jobs = [
      ["Healthcare_Representative", "Manager", "Research_Director"],
      ["Sales", "Other"],
    ];
    expect([20, 12, 9].map((room) => label(jobs, room))).toEqual(["Manager and 2 more", "Manager, …", "3 levels"]);
    expect(label([["No internet service", "Yes"], ["No"]], 12)).toBe('not "No"');
  });
});

describe("a node", () => {
  const split = { column: "x", threshold: 0, gain: 0 };
  const flat = (root, leaves) => [{ ...root, split, children: leaves.map((_, at) => at + 1) }, ...leaves];
  const group = (...counts) => ({ rows: counts[0] + counts[1], impurity: 0, counts });
  const churn = sceneOf({
    target: "churn",
    classes: ["No", "Yes"],
    columns: [],
    nodes: flat(group(276, 124), [group(59, 41), group(186, 14), group(31, 69)]),
  });

  test("gives the rate of the rarer class, by a name that reads", () => {
    expect(headlineOf(churn, churn.nodes[3])).toEqual(["69% churn, 25% of rows"]);
    const phrase = (target, ...classes) => classPhrase({ target, classes }, 0);
    expect([phrase("paid", "0", "1"), phrase("Class", "bad", "good"), phrase("y", "0", "1")]).toEqual([
      "not paid",
      "bad",
      "class 0",
    ]);
  });

  test("is shaded by its rate, though it predicts the same class as another", () => {
    const [red, , blue] = nodeShade(churn, churn.nodes[1]).color.match(/\d+/g).map(Number);
    expect(red).toBeGreaterThan(blue + 50);
    expect(nodeShade(churn, churn.nodes[2]).color).toBe("rgb(31, 127, 196)");
  });

  test("has a bar as long as the mean beside it, though its prediction is shrunk", () => {
    const leaves = [10, 40, 100].map((observed) => ({ rows: 1, impurity: 0, observed, value: (observed + 50) / 2 }));
    const scene = sceneOf({ columns: [], nodes: flat({ rows: 3, impurity: 0, value: 50 }, leaves) });
    expect(scene.nodes.map((node) => barShare(scene, node))).toEqual([0.5, 0.1, 0.4, 1]);
  });

  test("keeps its colour when another leaf lies far out", () => {
    const leaves = [10, 20, 30, 40, 50, 1e6].map((value) => ({ rows: 1, impurity: 0, value }));
    const scene = sceneOf({ columns: [], nodes: flat({ rows: 6, impurity: 0, value: 166_692 }, leaves) });
    expect(leaves.map((leaf) => nodeShade(scene, leaf).strength)).toEqual([1, 0.5, 0, 0.5, 1, 1]);
  });
});

describe("with balanced weights", () => {
  // Of the 60 rows with x = 1, 10 default; of the other 940, 10 do.
  const rows = Array.from({ length: 1000 }, (_, at) => `${at < 60 ? 1 : 0},${at < 10 || at >= 990 ? "Yes" : "No"}`);
  const subject = subjectOf(`x,default\n${rows.join("\n")}\n`, { classWeight: "balanced", prune: "none" });

  test("nodes count their real rows, and every export gives both shares", async () => {
    const { model } = await engine.call("train", { subject });
    expect(model.nodes.map(({ rowCounts }) => rowCounts).join(" ")).toBe("980,20 930,10 50,10");
    const texts = ["svg", "html", "dot", "mermaid", "rules", "python", "sql"].map((format) =>
      exportModel(model, { format }).text.replaceAll("#37;", "%"),
    );
    for (const text of [...texts, [...modelLines(model, { trees: 1, leaves: 2 })].join("\n")]) {
      expect(text).toMatch(/16\.7%.*90\.7% weighted/s);
    }
  });

  test("a tree saved without those counts says that its shares are weighted", async () => {
    const { model } = await engine.call("train", { subject });
    const scene = sceneOf({ ...model, nodes: model.nodes.map(({ rowCounts, ...node }) => node) });
    expect(headlineOf(scene, scene.nodes[2])[0]).toMatch(/^[\d.]+% (not )?default \(weighted\), 6% of rows$/);
  });
});

test.each([
  [69440000, "≤ 69,440,000"],
  [-1234567.125, "≤ -1,234,567.125"],
  [999999.5, "≤ 999999.5"],
  [0.123456789, "≤ 0.123456789"],
])("a drawn threshold of %d reads %s", (threshold, label) => {
  expect(shortLabel({ rule: { column: "x", threshold }, branch: 0 }, 100, (text) => text.length)).toBe(label);
});
