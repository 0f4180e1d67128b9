// A seeded saved tree of any size, for drawing. Its numbers add up, but no table lies behind it.

function gini(counts) {
  const rows = counts.reduce((sum, count) => sum + count);
  return 1 - counts.reduce((sum, count) => sum + (count / rows) ** 2, 0);
}

/** It has `2 * splits + 1` nodes. Splitting a random leaf each time gives the ragged depth of an unpruned tree. */
export function makeTree({
  splits,
  classes = ["low", "mid", "high"],
  columns = Array.from({ length: 20 }, (_, at) => `x${at}`),
}) {
  let state = 1;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const nodes = [{}];
  const leaves = [0];
  for (let made = 0; made < splits; made++) {
    const [id] = leaves.splice(made < 15 ? 0 : below(leaves.length), 1);
    nodes[id].children = [nodes.length, nodes.length + 1];
    leaves.push(...nodes[id].children);
    nodes.push({}, {});
  }
  for (const node of nodes.toReversed()) {
    const [first, second] = (node.children ?? []).map((id) => nodes[id]);
    const only = below(classes.length);
    node.counts = classes.map((_, at) =>
      first ? first.counts[at] + second.counts[at] : at === only ? 1 + below(9) : 0,
    );
    node.rows = node.counts.reduce((sum, count) => sum + count);
    node.impurity = gini(node.counts);
    if (first) {
      const gain = node.impurity - (first.rows * first.impurity + second.rows * second.impurity) / node.rows;
      node.split = { column: columns[below(columns.length)], threshold: below(4000) / 1000, gain: Math.max(0, gain) };
    } else {
      node.stop = "pure";
    }
  }
  return {
    format: "decision-tree",
    version: 1,
    task: "classification",
    target: "y",
    classes,
    columns: columns.map((name) => ({ name, type: "number" })),
    nodes,
  };
}
