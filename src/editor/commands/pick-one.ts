// A list that starts on the usual answer, which `showQuickPick` cannot do.
import * as vscode from "vscode";
import { askWith } from "../ask";

interface Question {
  title: string;
  placeholder: string;
  items: (vscode.QuickPickItem & { name: string })[];
  /** The name of the item to start on. */
  usual: string | undefined;
  /** Hears of each name that Enter would choose. */
  onLook?(name: string): void;
}

/** Resolves to the chosen item's name. */
export function pickOne({ title, placeholder, items, usual, onLook }: Question): Promise<string> {
  const picker = vscode.window.createQuickPick<Question["items"][number]>();
  picker.title = title;
  picker.placeholder = placeholder;
  picker.items = items;
  picker.activeItems = items.filter(({ name }) => name === usual);
  picker.onDidChangeActive(([active]) => active && onLook?.(active.name));
  return askWith(picker, ({ name }) => name);
}
