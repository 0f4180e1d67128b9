// The tree as an outline, with each node's share and rate in training and in the other table.
import { extent } from "d3-array";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { countOf } from "../../../src/base/text";
import { branchInto } from "../../../src/drawing/node-text";
import { type CheckedNode, formatRate } from "../../../src/model/checks";
import { classPhrase } from "../../../src/model/headline";
import { depthFirst, depthsOf } from "../../../src/model/nodes";
import { condition, formatPercent } from "../../../src/model/words";
import { LinkButton } from "../../controls";
import { scene } from "../../state";
import { usePaged } from "../paging";
import { showNode } from "./frame";

const MOST_INDENTS = 12;
const LEVELS_SHOWN = 4;

interface PairProps {
  texts: [before: string, now: string];
  /** From 0 to 1 along the track. */
  places: (number | undefined)[];
  hasMoved: boolean;
}

/** The new figure as a bar, with a tick where it was. */
function Pair({ texts, places: [before, now], hasMoved }: PairProps): VNode {
  return (
    <td class={hasMoved ? "then-now moved" : "then-now"}>
      <span class="number muted">{texts[0]}</span> <span class="number now">{texts[1]}</span>
      {hasMoved && <span class="visually-hidden"> (moved)</span>}
      <span class="track" aria-hidden="true">
        {now !== undefined && <span class="bar" style={{ width: `${100 * now}%` }} />}
        {before !== undefined && <span class="tick" style={{ left: `${100 * before}%` }} />}
      </span>
    </td>
  );
}

export function NodeTable({ nodes }: { nodes: CheckedNode[] }): VNode | null {
  const tree = scene.value;
  const { order, depths, low, high } = useMemo(() => {
    const [least = 0, most = 1] = extent(nodes.flatMap(({ before, now }) => [before.rate ?? NaN, now.rate ?? NaN]));
    const shape = tree?.nodes ?? [];
    return { order: depthFirst(shape), depths: depthsOf(shape), low: Math.min(0, least), high: most };
  }, [tree, nodes]);
  const [shown, pager] = usePaged(order, 150, "nodes", tree);
  if (!tree || tree.nodes.length !== nodes.length) return null;
  const isOfOne = tree.interest !== undefined || tree.classes.length === 0;
  const meanName = tree.criterion === "poisson" ? "Rate" : "Mean";
  const rateName = tree.interest === undefined ? (isOfOne ? meanName : "Its class") : classPhrase(tree, tree.interest);
  const row = (id: number): VNode => {
    const { before, now, label, shareMoved, rateMoved } = nodes[id];
    const into = branchInto(tree, id);
    const text = into ? condition(into.rule, into.branch, into.type, LEVELS_SHOWN) : "All rows";
    const place = (rate: number | null): number | undefined =>
      rate === null ? undefined : (rate - low) / (high - low || 1);
    return (
      <tr key={id} title={`${text}: ${countOf(before.rows, "row")} then, ${countOf(now.rows, "row")} now`}>
        <th scope="row" class="fill" style={{ "--depth": Math.min(depths[id], MOST_INDENTS) }}>
          <LinkButton onClick={() => showNode(id)}>
            {text}
            {!isOfOne && <span class="muted"> · {label}</span>}
          </LinkButton>
        </th>
        <Pair
          texts={[formatPercent(before.share), formatPercent(now.share)]}
          places={[before.share, now.share]}
          hasMoved={shareMoved}
        />
        <Pair
          texts={[formatRate(nodes[id], before), formatRate(nodes[id], now)]}
          places={[place(before.rate), place(now.rate)]}
          hasMoved={rateMoved}
        />
      </tr>
    );
  };
  return (
    <>
      <table class="node-check" aria-label="Nodes, then and now">
        <thead>
          <tr>
            <th scope="col">Node</th>
            {["Share of rows", rateName].map((name) => (
              <th key={name} scope="col" class="then-now">
                <span class="name ellipsis">{name}</span> <span class="number">then</span>{" "}
                <span class="number">now</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{shown.map(row)}</tbody>
      </table>
      {pager}
      <p class="note">
        Each bar is the new rows’ figure, and its tick the training rows’. Bold ones have moved by more than chance.
      </p>
    </>
  );
}
