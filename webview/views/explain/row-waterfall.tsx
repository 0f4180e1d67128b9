// One row's contributions.
import type { VNode } from "preact";
import { WaterfallChart } from "../../../src/drawing/explanation-charts";
import type { Waterfall } from "../../../src/model/explanations/views";
import { Answer, Message, Sized } from "../../parts";
import { type Query, useQuery } from "../../use-query";

/** As many as leave most of the room to the tree. */
const BARS_UNDER_TREE = 6;

/** A model that is no sum of trees, or a line with no row, is no fault, and trying again would not help. */
export function refusalOf({ failure }: Query<unknown>): VNode | undefined {
  return failure?.kind === "input" ? <Message level="info">{failure.message}</Message> : undefined;
}

/** At most `limit` bars. */
export function RowWaterfall({ query, limit }: { query: Query<Waterfall>; limit: number }): VNode {
  return (
    refusalOf(query) ?? (
      <Answer query={query} label="Explaining the row" keep>
        {(waterfall) => (
          <Sized>{(width) => <WaterfallChart waterfall={waterfall} width={width} limit={limit} />}</Sized>
        )}
      </Answer>
    )
  );
}

export function CursorWaterfall({ line }: { line: number }): VNode {
  const query = useQuery("waterfall", { line });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls in a low panel, so the keyboard must reach it
    <div class="cursor-waterfall" tabIndex={0}>
      <RowWaterfall query={query} limit={BARS_UNDER_TREE} />
    </div>
  );
}
