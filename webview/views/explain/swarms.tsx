// Many rows' contributions, a dot for each. Pointing at one names its row, and a click picks it.
import { minIndex } from "d3-array";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatCount } from "../../../src/base/text";
import { layOutSwarms, SwarmChart } from "../../../src/drawing/explanation-charts";
import { valueColor } from "../../../src/drawing/palette";
import type { ContributionSummary } from "../../../src/model/explanations/views";
import { formatContribution, stepName } from "../../../src/model/explanations/words";
import { placeName } from "../../line-link";

/** The pointer finds a dot within so many pixels. */
const REACH = 12;

interface Props {
  summary: ContributionSummary;
  width: number;
  line?: number;
  onPick(line: number, column: string): void;
}

function ShadeKey(): VNode {
  const stops = [0, 0.5, 1].map((share) => valueColor(share, [0, 1]));
  return (
    <>
      the column's value: low
      <span
        class="colors"
        role="img"
        aria-label="to"
        style={{ background: `linear-gradient(90deg, ${stops.join()})` }}
      />
      high
    </>
  );
}

export function Swarms({ summary, width, line, onPick }: Props): VNode {
  const { lines, output } = summary;
  const layout = useMemo(() => layOutSwarms(summary, width), [summary, width]);
  const marked = line === undefined ? -1 : lines.indexOf(line);
  const chart = useMemo(() => <SwarmChart layout={layout} output={output} marked={marked} />, [layout, marked]);
  const [pointed, setPointed] = useState<string | undefined>(undefined);

  function dotAt(event: MouseEvent): { line: number; column: string; text: string } | undefined {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const { name: column, dots, swarm } = layout.bands[minIndex(layout.bands, ({ middle }) => Math.abs(middle - y))];
    const distances = dots.map((dot) => Math.hypot(dot[0] - x, dot[1] - y));
    const at = minIndex(distances);
    if (distances[at] > REACH) return undefined;
    const step = { column, value: swarm.values[at] ?? undefined, contribution: swarm.contributions[at] };
    const text = `${placeName.value} ${formatCount(lines[at])}: ${stepName(step)}, ${formatContribution(output, step.contribution)}`;
    return { line: lines[at], column, text };
  }

  function pick(event: MouseEvent): void {
    const dot = dotAt(event);
    if (dot) onPick(dot.line, dot.column);
  }

  const hasShades = layout.bands.some(({ swarm }) => swarm.ranks.some((rank) => rank !== null));
  return (
    <div class="swarms" style={{ width: `${width}px` }}>
      <p class="ramp muted">
        {pointed ? <span class="ellipsis">{pointed}</span> : hasShades && <ShadeKey />}
        <span class="spacer" />
        mean size
      </p>
      {/* biome-ignore lint/a11y: the keyboard picks a row by the Line field below */}
      <div
        class={pointed && "clickable"}
        onClick={pick}
        onPointerMove={(event) => setPointed(dotAt(event)?.text)}
        onPointerLeave={() => setPointed(undefined)}
      >
        {chart}
      </div>
    </div>
  );
}
