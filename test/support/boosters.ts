// Other libraries' models for tests.
import { readFileSync } from "node:fs";
import { readModelFile } from "../../src/engine/model-file";

export async function wholeModelIn(file) {
  return (await readModelFile(file)).whole();
}

/** The stored model's 12 trees, a hundred times over. */
export function largeLightGbm() {
  const text = readFileSync(new URL("../fixtures/boosters/lightgbm.txt", import.meta.url), "utf8");
  return text
    .replace(/^tree_sizes=.*\n/m, "")
    .replace(/^Tree=0[\s\S]*(?=^end of trees)/m, (trees) => trees.repeat(100));
}

export function withDamagedLastTree(text) {
  return text.replace(/([\s\S]*^leaf_value=)\S+/m, "$1x");
}
