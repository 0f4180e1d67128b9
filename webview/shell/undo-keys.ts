// Ctrl+Z and its kin. They undo typing until that is entered, and otherwise the last change to the tree.
import { redo, undo } from "../state";

let isTyping = false;

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (event.altKey || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  // VS Code would hear the key too, and undo a step of its own.
  event.preventDefault();
  event.stopPropagation();
  const way = key === "y" || event.shiftKey ? "redo" : "undo";
  if (isTyping) document.execCommand(way);
  else ({ undo, redo })[way]();
}

export function listenForUndo(): void {
  const noteTyping = (event: Event): void => {
    const [field] = event.composedPath();
    const takesText =
      field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && field.type === "text");
    isTyping = event.type === "input" && takesText;
  };
  for (const type of ["input", "change", "focusout"]) addEventListener(type, noteTyping, true);
  document.addEventListener("keydown", onKey);
}
