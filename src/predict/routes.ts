// The route that each predicted row took: its leaf, and what decided where a value was missing or unseen.
import { type Inputs, type Model, treesOf } from "../model/model";
import { answer, type Step, traceRow, UNPLACED } from "../model/route";
import type { Tree } from "../model/tree";
import { addOccurrence, noOccurrences, type Occurrences } from "../table/values/occurrences";

const DETOURS = { fallback: "default branch", shared: "shared among the branches", stopped: "stopped at this split" };

/** Excel garbles `≤` and `≥` in plain UTF-8, and takes a leading minus for a formula. */
export function forSpreadsheet(condition: string): string {
  const plain = condition
    .replace(/ ([≤≥]) (?=[-\d][^≤≥]*$)/, (_, sign) => (sign === "≤" ? " <= " : " >= "))
    .replace(/^([-\d][-+\d.e: ]*) ≤ /, "$1 <= ");
  return plain.startsWith("-") ? `(${plain})` : plain;
}

/** A stack's top tree reads the other trees' outputs, and not the file. */
export function treesOnColumns({ predictor }: Model): Tree[] {
  return "parts" in predictor ? predictor.parts.flatMap(treesOf) : treesOf(predictor);
}

function surrogateColumns({ details }: Tree): number[] {
  return [...details.values()].flatMap(({ surrogates = [] }) => surrogates.map(({ column }) => column));
}

/** The features that some split or surrogate asks about. */
export function askedFeatures(model: Model): Set<number> {
  const asked = new Set<number>();
  for (const tree of treesOnColumns(model)) {
    for (const column of tree.column) if (column >= 0) asked.add(column);
    for (const column of surrogateColumns(tree)) asked.add(column);
  }
  return asked;
}

/** The leaf of a row whose own values decide every turn, or else -1. */
function directLeaf(tree: Tree, inputs: Inputs, row: number): number {
  let id = 0;
  while (tree.column[id] >= 0) {
    const value = inputs[tree.column[id]][row];
    const threshold = tree.threshold[id];
    let branch = +(value > threshold);
    if (branch + +(value <= threshold) !== 1) {
      branch = answer({ threshold, levels: tree.details.get(id)?.levels }, value);
      if (branch === UNPLACED) return -1;
    }
    id = tree.children[tree.childStart[id] + branch];
  }
  return id;
}

export interface Routes {
  /** The rows that a surrogate routes in any tree. */
  bySurrogate: Occurrences;
  /** For a single tree: the node at which each row ends, and by row the detours of those that took any. */
  ends?: Int32Array;
  detours: Map<number, { text: string; isShared: boolean }>;
}

export class Router {
  private readonly trees: Tree[];
  private readonly hasSurrogates: boolean;

  constructor(private readonly model: Model) {
    this.trees = treesOnColumns(model);
    this.hasSurrogates = this.trees.some((tree) => surrogateColumns(tree).length > 0);
  }

  /** `lines` has the line of each row. */
  follow(inputs: Inputs, lines: Int32Array, checkCancelled: () => void): Routes {
    const ends = this.model.predictor.method === "tree" ? new Int32Array(lines.length) : undefined;
    const routes: Routes = { bySurrogate: noOccurrences(), ends, detours: new Map() };
    const hasSurrogate = (steps: Step[]): boolean => steps.some(({ by }) => by === "surrogate");
    for (let row = 0; row < lines.length && (ends || this.hasSurrogates); row++) {
      if (row % 256 === 0) checkCancelled();
      if (!ends) {
        // In an ensemble, nearly every row of a category column misses some split's lists, so only gaps are followed up.
        if (this.hasGap(inputs, row) && this.trees.some((tree) => hasSurrogate(traceRow(tree, inputs, row).steps)))
          addOccurrence(routes.bySurrogate, lines[row], "");
        continue;
      }
      ends[row] = directLeaf(this.trees[0], inputs, row);
      if (ends[row] >= 0) continue;
      const { steps, end } = traceRow(this.trees[0], inputs, row);
      ends[row] = end;
      if (hasSurrogate(steps)) addOccurrence(routes.bySurrogate, lines[row], "");
      const detours = steps.filter(({ by }) => by !== "value").map((step) => this.detour(step));
      const text = detours.length === 1 ? detours[0] : [...new Set(detours)].join("; ");
      routes.detours.set(row, { text, isShared: steps.some(({ by }) => by === "shared") });
    }
    return routes;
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
