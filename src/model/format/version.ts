// A model is written as the lowest version whose readers predict rightly from it, so older releases keep opening it.
import { decideClass } from "../decisions/decision";
import { ensemblesOf, fallbackOf, savedTrees, savedTreesWithTop } from "../nodes";
import type { SavedModel, SavedNode } from "./schema";

function asksAboutDerivedColumn(model: SavedModel): boolean {
  const names = new Set(model.derived?.map(({ name }) => name));
  const isDerived = ({ column }: { column: string }): boolean => names.has(column);
  return (
    names.size > 0 &&
    savedTrees(model).some((nodes) =>
      nodes.some(({ split }) => split && (isDerived(split) || split.surrogates?.some(isDerived))),
    )
  );
}

function estimatesAnotherClass({ nodes }: SavedModel): boolean {
  return nodes.some(
    ({ counts = [], probabilities }) => probabilities && decideClass(probabilities) !== decideClass(counts),
  );
}

function lacksMeasures(nodes: readonly SavedNode[]): boolean {
  return nodes.some(({ rows, impurity }) => rows === undefined || impurity === undefined);
}

function partsOthersFromGaps(nodes: readonly SavedNode[]): boolean {
  return nodes.some((node) => {
    const { otherGoesTo, surrogates = [] } = node.split ?? {};
    return otherGoesTo !== undefined && (surrogates.length > 0 || otherGoesTo !== fallbackOf(nodes, node));
  });
}

function hasOwnLink(model: SavedModel): boolean {
  return ensemblesOf(model).some(
    ({ link, linkScale = 1, initial }) => link || linkScale !== 1 || initial?.length === 2,
  );
}

/** What a reader of version 1 would ignore, and so predict wrongly; or would take for damage. */
const needsVersion2: ((model: SavedModel) => boolean)[] = [
  asksAboutDerivedColumn,
  estimatesAnotherClass,
  ({ decision }) => decision !== undefined,
  ({ ensemble }) => ensemble?.method === "hist-boosting",
  ({ columns }) => columns.some(({ zeroIsMissing }) => zeroIsMissing),
  hasOwnLink,
  (model) => savedTreesWithTop(model).some((nodes) => lacksMeasures(nodes) || partsOthersFromGaps(nodes)),
];

export function versionNeeded(model: SavedModel): SavedModel["version"] {
  return needsVersion2.some((applies) => applies(model)) ? 2 : 1;
}
