// Other libraries' models for tests.
import { readFileSync } from "node:fs";
import { readModelFile } from "../../src/engine/model-file";

export function stored(name) {
  return readFileSync(new URL(`../fixtures/boosters/${name}`, import.meta.url));
}

export async function wholeModelIn(file) {
  return (await readModelFile(file)).whole();
}

/** The stored model's 12 trees, a hundred times over. */
export function largeLightGbm() {
  return String(stored("lightgbm.txt"))
    .replace(/^tree_sizes=.*\n/m, "")
    .replace(/^Tree=0[\s\S]*(?=^end of trees)/m, (trees) => trees.repeat(100));
}

export function withDamagedLastTree(text) {
  return text.replace(/([\s\S]*^leaf_value=)\S+/m, "$1x");
}
