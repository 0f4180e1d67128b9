// Follows a pressed pointer over an element, even beyond its edges.

type DragHandlers = Record<"onPointerDown" | "onPointerMove", (event: PointerEvent) => void>;

/** Spread these on the element. `follow` gets pixels from its top left corner, at the press and at each move. */
export function dragging(follow: (x: number, y: number) => void): DragHandlers {
  const onPointerMove = (event: PointerEvent): void => {
    const element = event.currentTarget as Element;
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { left, top } = element.getBoundingClientRect();
    follow(event.clientX - left, event.clientY - top);
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    onPointerMove(event);
  };
  return { onPointerDown, onPointerMove };
}
