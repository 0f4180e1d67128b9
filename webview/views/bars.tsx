// Tables whose numbers have a bar beside them.
import { max } from "d3-array";
import type { VNode } from "preact";
import { formatPercent } from "../../src/model/words";
import { usePaged } from "./paging";

/** A table's cell. The bar is full at `most`, and empty at zero or below. */
export function BarCell({ value, most, text }: { value: number; most: number; text: string }): VNode {
  const share = most > 0 ? Math.max(0, value / most) : 0;
  return (
    <td class="bar-cell">
      <div>
        <span class="number">{text}</span>
        <span class="bar-track" aria-hidden="true">
          {share > 0 && <span style={{ width: `${share * 100}%` }} />}
        </span>
      </div>
    </td>
  );
}

export function NameCell({ name }: { name: string }): VNode {
  return (
    <th scope="row" class="fill" title={name}>
      {name}
    </th>
  );
}

interface ShareTableProps {
  label: string;
  headings: [name: string, share: string];
  /** What the rows are, in the plural. */
  noun: string;
  shares: { name: string; share: number }[];
}

export function ShareTable({ label, headings, noun, shares }: ShareTableProps): VNode {
  const [shown, pager] = usePaged(shares, 10, noun);
  const most = max(shares, ({ share }) => share) ?? 0;
  return (
    <>
      <table class="bars" aria-label={label}>
        <thead>
          <tr>
            <th scope="col">{headings[0]}</th>
            <th scope="col">{headings[1]}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, share }) => (
            <tr key={name}>
              <NameCell name={name} />
              <BarCell value={share} most={most} text={formatPercent(share)} />
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}
