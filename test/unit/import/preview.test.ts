// A large booster's first tree comes before its others are read.
import { expect, test } from "vitest";
import { largeLightGbm, withDamagedLastTree } from "../../support/boosters";
import { engine, sampleTable, textSource } from "../../support/engine";

const large = largeLightGbm();
const early = (subject, member = 0) => engine.call("train", { subject, member, isEarly: true });

test("a preview has the first tree, and gives way to the whole model once that is read", async () => {
  const subject = { modelFile: textSource(large, "model.txt") };
  expect((await engine.call("readHead", subject)).origin?.library).toBe("LightGBM");
  const preview = await early(subject);
  expect([preview.stage, preview.model.importances]).toEqual(["preview", undefined]);
  const whole = await engine.call("train", { subject });
  expect(whole.model.importances.flipper_length_mm).toBeGreaterThan(0);
  expect([preview.model.nodes, preview.ensemble.members.length]).toEqual([whole.model.nodes, 1200]);
  expect(await early(subject)).toEqual(whole);
});

test("a merge conflict among the later trees is named, though it also upsets their number", async () => {
  const conflict = large
    .replace("\nTree=0", `\ntree_sizes=${"1 ".repeat(1199)}\nTree=0`)
    .replace("\nTree=5\n", "\n<<<<<<< HEAD\nTree=5\n");
  const line = conflict.split("\n").indexOf("<<<<<<< HEAD") + 1;
  await expect(early({ modelFile: textSource(conflict, "model.txt") })).rejects.toThrow(
    `line ${line} starts a merge conflict`,
  );
});

test("a later tree, and a tree on a table, come from the whole model", async () => {
  const later = await early({ modelFile: textSource(large, "later.txt") }, 1199);
  expect([later.stage, later.model.nodes.length]).toEqual([undefined, 9]);
  const given = { source: textSource(sampleTable("penguins")) };
  expect((await early({ modelFile: textSource(large, "given.txt"), given })).stage).toBeUndefined();
});

test("damage in the last tree stops all but the preview", async () => {
  const subject = { modelFile: textSource(withDamagedLastTree(large), "model.txt") };
  const request = { subject, ...subject, input: { source: textSource(sampleTable("penguins")) }, format: "python" };
  expect((await early(subject)).stage).toBe("preview");
  for (const method of ["score", "train", "summarizeModel", "serialize", "export", "predict"] as const) {
    await expect(engine.call(method, request), method).rejects.toThrow(
      /^model\.txt is a damaged LightGBM model: leaf_value on line \d+ has "x"/,
    );
  }
});
