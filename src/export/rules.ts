// A model as plain rules: one for each leaf, and then what to do where a value is missing.
import { sum } from "../base/numbers";
import { type Decision, decisionOf } from "../model/decisions/decision";
import { combiningOf, savedCombining } from "../model/ensembles";
import type { SavedColumn, SavedEnsemble, SavedModel, SavedNode, SavedSplit } from "../model/format/schema";
import { sizeText } from "../model/headline";
import { ensemblesOf, fallbackOf, parentsOf, weightOf } from "../model/nodes";
import { rawScoreOf, roundedBy } from "../model/origin";
import { condition, conditionsTo, formatPercent, modelNames, splitTitle, typeOf } from "../model/words";
import { bareWords, heading, plainNote, support } from "./about";
import { classOf, depthFirstRanks, outputsOf } from "./branches";
import type { ExportChoices, Exported } from "./formats";
import { joinLines, type Line, linesOf, spaced, spellingOf } from "./lines";
import { quote } from "./names";

/** What a tree's rules are about. */
interface RuleContext {
  target: string;
  classes?: readonly string[];
  columns: readonly SavedColumn[];
  /** A stack's top tree, whose columns are never missing. */
  isTop?: boolean;
  /** For a tree whose answer is the model's. */
  decidedBy?: Decision;
}

/** A line break in a name would pass for the start of another condition. */
function plain(text: string): string {
  return text.replace(/[\p{Control}\u2028\u2029]/gu, (character) => quote(character).slice(1, -1));
}

export function exportRules(model: SavedModel, choices: ExportChoices): Exported {
  const { ensemble, precision } = model;
  const rounding = precision
    ? [`Round each value to float32 before comparing it, as ${bareWords(roundedBy(model))} does.`]
    : [];
  const blocks = [linesOf([...heading(model), ...(choices.plain ? plainNote(model) : []), ...rounding].join("\n"))];
  if (!ensemble) blocks.push(treeRules(model.nodes, { ...model, decidedBy: decisionOf(model) }));
  else if ("parts" in ensemble && ensemble.top) {
    const columns = ensemble.inputs?.map((name) => ({ name, type: "number" as const })) ?? [];
    const top = treeRules(ensemble.top, { ...model, columns, isTop: true, decidedBy: decisionOf(model) });
    blocks.push(
      linesOf("== Top tree ==\nIts columns are what the parts below predict."),
      spellingOf(ensemble.top, top),
    );
  } else if ("parts" in ensemble) {
    const terms = ensemble.parts.map(({ method }, at) => `${ensemble.weights?.[at]} × ${modelNames[method]}`);
    blocks.push(linesOf(`Add up what the parts below predict: ${terms.join(" + ")}.`));
  }
  const ensembles = ensemblesOf(model).map((ensemble) => ensembleRules(ensemble, model));
  return joinLines(spaced([...blocks, ...ensembles]), { indent: "  ", beforeNote: "" }, model);
}

function howToCombine(ensemble: SavedEnsemble, { classes = [] }: RuleContext): string {
  const { initial = [], learningRate, linkScale = 1 } = ensemble;
  const { aggregation, link } = savedCombining(ensemble, classes.length);
  if (aggregation === "sum") {
    const steps = `Each tree adds ${learningRate === 1 ? "" : `${learningRate} times `}its step.`;
    if (link === "identity" && linkScale === 1) return `Start from ${initial[0]}. ${steps}`;
    const starts = classes.map((label, at) => `${label} ${initial[at]}`).join(", ");
    const start = initial.length > 1 ? `The scores start from: ${starts}.` : `The score starts from ${initial[0]}.`;
    return `${plain(start)} ${steps}\n${plain(rawScoreOf({ aggregation, link, linkScale }, classes[1]).formula)}`;
  }
  if (aggregation === "mean")
    return `Take the mean of the trees' ${classes.length > 0 ? "class shares" : "predictions"}.`;
  return aggregation === "vote"
    ? "Each tree gives its vote to the class it predicts."
    : "Take the median of the trees' predictions, each counting by its vote.";
}

function ensembleRules(ensemble: SavedEnsemble, model: SavedModel): Line[] {
  const { method, trees, initial = [] } = ensemble;
  const { aggregation } = combiningOf(method, model.classes?.length ?? 0);
  const blocks = trees.flatMap(({ nodes, vote }, at) => {
    const scored = initial.length > 1 ? ` for ${model.classes?.[at % initial.length]}` : "";
    const target = aggregation === "sum" ? `step${scored}` : model.target;
    const title = `-- Tree ${at + 1}${vote === undefined ? "" : `, vote ${vote}`} --`;
    return [linesOf(title), spellingOf(nodes, treeRules(nodes, { ...model, target }, aggregation === "mean"))];
  });
  return spaced([linesOf(`== ${modelNames[method]} ==\n${howToCombine(ensemble, model)}`), ...blocks]);
}

function treeRules(nodes: readonly SavedNode[], subject: RuleContext, withShares: boolean = false): Line[] {
  const parents = parentsOf(nodes);
  const ranks = depthFirstRanks(nodes);
  const order = nodes.map((_, id) => id).sort((a, b) => ranks[a] - ranks[b]);
  const leaves = order.filter((id) => !nodes[id].children);
  // The numbers of the first and last rule below each node.
  const reach: [number, number][] = new Array(nodes.length);
  for (const [at, id] of leaves.entries()) reach[id] = [at + 1, at + 1];
  for (const id of order.toReversed()) {
    const { children } = nodes[id];
    if (children) reach[id] = [reach[children[0]][0], reach[children[children.length - 1]][1]];
  }
  const rulesAt = (id: number): string =>
    reach[id][0] === reach[id][1] ? `rule ${reach[id][0]}` : `rules ${reach[id].join("–")}`;

  const rules = leaves.map((node, at): Line[] => {
    const conditions = conditionsTo(nodes, node, subject.columns, parents);
    const clauses = conditions.map((text, clause) => `${clause > 0 ? "and " : "if  "} ${text}`);
    const outcome = `${clauses.length > 0 ? "then" : "always"} ${conclusion(nodes[node], subject, withShares)}`;
    const body = [...clauses, outcome].map((text) => ({ text: plain(text), depth: 1, node }));
    return [{ text: `Rule ${at + 1} (${support(nodes[node], subject.decidedBy)})`, node }, ...body];
  });
  const splits = subject.isTop ? [] : order.filter((id) => nodes[id].children);
  const gaps = splits.flatMap((id) => missingRules(nodes, id, subject, rulesAt));
  const title = { text: "Where a value is missing, or is a level that the rules do not name:" };
  return spaced([...rules, gaps.length > 0 ? [title, ...gaps] : []]);
}

function conclusion(
  node: SavedNode,
  { target, classes = [], decidedBy }: RuleContext,
  withShares: boolean = false,
): string {
  if (!node.counts) return `${target} = ${node.value}`;
  const shares = outputsOf(node).flatMap((share, at) => (share > 0 ? `${classes[at]} ${formatPercent(share)}` : []));
  return `${target} = ${withShares && shares.length > 1 ? shares.join(", ") : classes[classOf(node, decidedBy)]}`;
}

function missingRules(
  nodes: readonly SavedNode[],
  id: number,
  subject: RuleContext,
  rulesAt: (id: number) => string,
): Line[] {
  const { columns } = subject;
  const { split, children } = nodes[id] as { split: SavedSplit; children: number[] };
  const steps = (split.surrogates ?? []).map((surrogate) => {
    const type = typeOf(columns, surrogate.column);
    const ways = (surrogate.categories ?? [[], []]).flatMap((levels, side) => {
      if (surrogate.categories && levels.length === 0) return [];
      const child = children[surrogate.categories ? side : side ^ (surrogate.lowGoesTo ?? 0)];
      return `${condition(surrogate, side, type)}: ${rulesAt(child)}`;
    });
    return ways.join("; ");
  });
  const fallback = fallbackOf(nodes, nodes[id]);
  const total = sum(children.map((child) => weightOf(nodes[child])));
  const mix = (): string =>
    children.map((child) => `${formatPercent(weightOf(nodes[child]) / total)} of ${rulesAt(child)}`).join(", ");
  steps.push(fallback === "all" ? `mix ${mix()}` : `use ${rulesAt(children[fallback])}`);
  const lines = steps.map((step, at) => (at > 0 ? `failing that, ${step}` : step));
  if (split.otherGoesTo !== undefined && (split.otherGoesTo !== fallback || steps.length > 1)) {
    lines.push(`but for a level not named, use ${rulesAt(children[split.otherGoesTo])}`);
  }
  if (split.multiway) {
    lines.push(`but for a level not named, ${conclusion(nodes[id], subject)} (${sizeText(nodes[id])})`);
  }
  const title = `At ${splitTitle(split, typeOf(columns, split.column), 5)} (${rulesAt(id)})`;
  return [{ text: plain(title), depth: 1 }, ...lines.map((text) => ({ text: plain(text), depth: 2 }))];
}
