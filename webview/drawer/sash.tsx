// The line between the drawing and the drawer, which the user can move.
import type { RefObject, VNode } from "preact";
import { clamp } from "../../src/base/numbers";
import { persisted } from "../persist";

/** The drawer's part of the room, in per cent: below the drawing, and beside it. */
export const drawerShares = persisted("drawerShares", { below: 54, beside: 40 });
const [LEAST, MOST] = [20, 85];

export function Sash({ side, room }: { side: "below" | "beside"; room: RefObject<HTMLElement | null> }): VNode {
  const share = drawerShares.value[side];
  const set = (to: number): void => {
    drawerShares.value = { ...drawerShares.value, [side]: Math.round(clamp(to, LEAST, MOST) * 10) / 10 };
  };
  const onPointerMove = (event: PointerEvent): void => {
    const box = room.current?.getBoundingClientRect();
    if (!box || !(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
    set(100 * (side === "below" ? (box.bottom - event.clientY) / box.height : (box.right - event.clientX) / box.width));
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const by = { ArrowUp: 5, ArrowLeft: 5, ArrowDown: -5, ArrowRight: -5 }[key];
    if (by) set(share + by);
  };
  return (
    <hr
      class="sash"
      tabIndex={0}
      aria-label="Size of the detail"
      aria-orientation={side === "below" ? "horizontal" : "vertical"}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={share}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      {...{ onPointerMove, onKeyDown }}
    />
  );
}
