// The file that the tree is being held against. Its tab is there only while there is one.
import { batch } from "@preact/signals";
import type { OtherFile } from "../../../src/protocol/messages";
import { persisted } from "../../persist";
import { tab, visits } from "../../state";

export const otherFile = persisted<OtherFile | null>("otherFile", null);

export function showOtherFile(file: OtherFile | null): void {
  batch(() => {
    otherFile.value = file;
    tab.value = file?.method ?? "tree";
    visits.value++;
  });
}
