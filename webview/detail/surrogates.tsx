// Where a row goes when it has no value for a split's column.

import type { VNode } from "preact";
import type { Scene } from "../../src/drawing/scene";
import type { SavedSplit } from "../../src/model/format/schema";
import { fallbackOf } from "../../src/model/nodes";
import { condition, formatMeasure } from "../../src/model/words";
import { NumberHeading } from "../parts";

export function Surrogates({ scene, id, split }: { scene: Scene; id: number; split: SavedSplit }): VNode {
  const { surrogates = [] } = split;
  const branch = (at: number): string => condition(split, at, scene.types.get(split.column), 4);
  const fallback = fallbackOf(scene.nodes, scene.nodes[id]);
  const lastResort =
    fallback === "all" ? "is shared among all branches, by their rows" : `goes with ${branch(fallback)}`;
  const { column, otherGoesTo } = split;
  if (!surrogates.length)
    return (
      <p class="note">
        A row with no {column}
        {scene.zeroColumns.has(column) && ", or with 0,"} {lastResort}.
        {otherGoesTo !== undefined &&
          (otherGoesTo === fallback
            ? " So does one with a new level."
            : ` One with a new level goes with ${branch(otherGoesTo)}.`)}
      </p>
    );
  return (
    <>
      <table>
        <thead>
          <tr>
            <th class="fill" title={branch(0)}>
              Stands in for {branch(0)}
            </th>
            <NumberHeading title="The share of rows that it sends the same way." text="Agreement" />
            <NumberHeading
              title="How much of the way from always taking the larger branch to full agreement."
              text="Adjusted"
            />
          </tr>
        </thead>
        <tbody>
          {surrogates.map((surrogate) => {
            const text = condition(surrogate, surrogate.lowGoesTo ?? 0, scene.types.get(surrogate.column), 12);
            return (
              <tr key={surrogate.column}>
                <td class="fill" title={text}>
                  {text}
                </td>
                <td class="number">{formatMeasure(surrogate.agreement)}</td>
                <td class="number">{formatMeasure(surrogate.adjusted)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="note">
        A row with no {split.column} follows the first of these that it has a value for. With none, it {lastResort}.
      </p>
    </>
  );
}
