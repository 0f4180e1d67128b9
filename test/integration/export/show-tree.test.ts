// What `show_tree` stores in a notebook, for models fitted by the real libraries.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ensurePython } from "../../../scripts/programs.mjs";
import { parseOutput, unpack } from "../../../src/editor/notebook/stored-output";
import { engine, textSource } from "../../support/engine";
import { MIME_TYPE, runBesideModule, showModels } from "../../support/python/save-tree";

async function countTrees(text, name) {
  return (await engine.call("summarizeModel", { modelFile: textSource(text, name) })).trees;
}

test("a small model is stored whole, and a large one as its first trees and the path of the rest", async () => {
  const { printed, read } = showModels(ensurePython());
  const found = {};
  for (const [title, data] of Object.entries(printed)) {
    expect(JSON.stringify(data).length, title).toBeLessThan(101_000);
    expect(data["text/plain"]).toMatch(/^[\w.]+: Decision Tree Explorer draws this model/);
    const { name, model, preview, path } = parseOutput(data[MIME_TYPE]);
    const stored = await countTrees(Buffer.from(await unpack(model ?? preview)).toString(), name);
    found[title] = [model ? "whole" : "start", stored, path && (await countTrees(read(path), name))];
  }
  expect(found).toEqual({
    pipeline: ["whole", 1, undefined],
    file: ["whole", 1, 1],
    markup: ["whole", 1, undefined],
    LightGBM: ["whole", 12, undefined],
    XGBoost: ["whole", 12, undefined],
    "large forest": ["start", 8, 30],
    "large file": ["start", 8, 30],
    "large LightGBM": ["start", 8, 200],
    "large XGBoost": ["start", 8, 200],
  });
  expect(read(".decision-trees/.gitignore")).toBe("*\n");
});

test("only the latest large models are kept aside, and LightGBM needs no scikit-learn", () => {
  const script = `
import json, os, sys
sys.modules["sklearn"] = None
import lightgbm, numpy as np
from save_tree import show_tree
X = np.random.default_rng(0).random((2000, 3))
booster = lightgbm.train({"verbose": -1}, lightgbm.Dataset(X, X[:, 0]), 150, keep_training_booster=True)
os.mkdir(".decision-trees")
open(".decision-trees/notes.txt", "w").close()
paths = []
for _ in range(12):
    booster.update()
    paths.append(show_tree(booster).output["path"])
print(json.dumps(paths))`;
  const { printed, cwd } = runBesideModule(ensurePython(), script);
  const latest = printed.slice(2).map((path) => path.split("/")[1]);
  expect(readdirSync(join(cwd, ".decision-trees")).sort()).toEqual([".gitignore", "notes.txt", ...latest].sort());
});

test("an output that is damaged, newer or too large is refused in words", async () => {
  for (const output of [null, [], "text", { version: 1 }, { version: 1, name: "a", model: "A".repeat(2e6) }]) {
    expect(() => parseOutput(output)).toThrow("is damaged. Run the cell again.");
  }
  expect(() => parseOutput({ version: 2 })).toThrow("Update the extension.");
  const whole = gzipSync("{}".repeat(500));
  for (const bytes of [Buffer.from("not gzip"), whole.subarray(0, -6), gzipSync(Buffer.alloc(3e7))]) {
    await expect(unpack(bytes.toString("base64"))).rejects.toThrow("is damaged");
  }
  await expect(unpack("%%%")).rejects.toThrow("is damaged");
});
