// A class's name in a narrow cell. It is cut in the middle, since long names often differ only at the end.
import type { VNode } from "preact";
import { fitText } from "../../../src/drawing/text";
import { Swatch } from "../../parts";

const FONT_SIZE = 12;
const SWATCH_ROOM = 18;

export function FittedClass({ index, name, width }: { index: number; name: string; width: number }): VNode {
  const fitted = fitText(name, width - SWATCH_ROOM, FONT_SIZE);
  return (
    <span class="class-name" title={name}>
      <Swatch index={index} />
      <span class="fitted" aria-hidden={fitted !== name}>
        {fitted}
      </span>
      {fitted !== name && <span class="visually-hidden">{name}</span>}
    </span>
  );
}
