// The route that each predicted row took: its leaf, the leaf's rule, and the surrogates that stood in for its values.
import type { SavedModel } from "../model/format/schema";
import { type Inputs, type Model, treesOf } from "../model/model";
import { depthFirst, parentsOf } from "../model/nodes";
import { type Step, traceRow } from "../model/route";
import type { Tree } from "../model/tree";
import { conditionsTo } from "../model/words";
import { addOccurrence, noOccurrences } from "../table/values/occurrences";

const DETOURS = { fallback: "default branch", shared: "shared among the branches", stopped: "stopped at this split" };

/** Excel garbles `≤` in plain UTF-8, and takes a leading minus for a formula. */
export function forSpreadsheet(condition: string): string {
  const plain = condition.replace(/ ≤ (?=[-\d][^≤]*$)/, " <= ");
  return plain.startsWith("-") ? `(${plain})` : plain;
}

export class RouteReport {
  readonly bySurrogate = noOccurrences();
  /** The features that some split or surrogate asks about. */
  readonly asked = new Set<number>();
  readonly isOneTree: boolean;
  private readonly trees: Tree[];
  private readonly hasSurrogates: boolean;
  /** The saved number of each node of the loaded tree. */
  private readonly ids: number[];
  private readonly parents: Int32Array;
  private readonly rules = new Map<number, string>();

  constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
  ) {
    const { predictor } = model;
    this.isOneTree = predictor.method === "tree";
    // A stack's top tree reads the other trees' outputs, and not the file.
    this.trees = "parts" in predictor ? predictor.parts.flatMap(treesOf) : treesOf(predictor);
    const standIns = new Set<number>();
    for (const tree of this.trees) {
      for (const column of tree.column) if (column >= 0) this.asked.add(column);
      for (const { surrogates = [] } of tree.details.values())
        for (const { column } of surrogates) standIns.add(column);
    }
    for (const column of standIns) this.asked.add(column);
    this.hasSurrogates = standIns.size > 0;
    this.ids = depthFirst(saved.nodes);
    this.parents = parentsOf(saved.nodes);
  }

  /** Counts the row if a surrogate routes it in any tree. */
  count(inputs: Inputs, row: number, line: number): void {
    // In an ensemble, nearly every row of a category column misses some split's lists, so only gaps are followed up.
    if (!this.hasSurrogates || (!this.isOneTree && !this.hasGap(inputs, row))) return;
    const usesOne = (tree: Tree): boolean => traceRow(tree, inputs, row).steps.some(({ by }) => by === "surrogate");
    if (this.trees.some(usesOne)) addOccurrence(this.bySurrogate, line, "");
  }

  /** The leaf, rule and routing of one row in a single tree. */
  describe(inputs: Inputs, row: number): { leaf: number; rule: string; routing: string } {
    const { steps, end } = traceRow(this.trees[0], inputs, row);
    const leaf = this.ids[end];
    let rule = this.rules.get(leaf);
    if (rule === undefined) {
      rule =
        conditionsTo(this.saved.nodes, leaf, this.saved.columns, this.parents).map(forSpreadsheet).join(" and ") ||
        "all rows";
      this.rules.set(leaf, rule);
    }
    const detours = steps.filter(({ by }) => by !== "value").map((step) => this.detour(step));
    return { leaf, rule, routing: detours.length > 0 ? [...new Set(detours)].join("; ") : "" };
  }

  private detour({ node, by, surrogate }: Step): string {
    const nameOf = (column: number): string => this.model.features[column].name;
    const how = surrogate ? `surrogate ${nameOf(surrogate.column)}` : DETOURS[by as keyof typeof DETOURS];
    return `${nameOf(this.trees[0].column[node])}: ${how}`;
  }

  private hasGap(inputs: Inputs, row: number): boolean {
    const { features } = this.model;
    return inputs.some((values, column) => {
      const { levels } = features[column];
      return levels ? values[row] < 0 || values[row] >= levels.length : Number.isNaN(values[row]);
    });
  }
}
