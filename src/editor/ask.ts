// Every list and box that asks the user something. Each stays until it is answered or escaped, because VS Code gives a
// panel the focus late, after the palette has closed or the panel has opened, and that would end an ordinary list.
import * as vscode from "vscode";
import { Cancelled } from "../base/errors";

async function answerTo<Answer>(question: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await question;
  if (answer === undefined) throw new Cancelled();
  return answer;
}

export function askForItem<Item extends vscode.QuickPickItem>(
  items: Item[] | Promise<Item[]>,
  options: Pick<vscode.QuickPickOptions, "placeHolder" | "matchOnDescription">,
): Promise<Item> {
  return answerTo(vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true }));
}

export function askForText(options: vscode.InputBoxOptions): Promise<string> {
  return answerTo(vscode.window.showInputBox({ ...options, ignoreFocusOut: true }));
}

/**
 * Shows a list until `accept` has an answer. A further question that `accept` asks takes the list's place directly,
 * so the focus does not pass through a panel.
 */
export function askWith<Item extends vscode.QuickPickItem, Answer>(
  picker: vscode.QuickPick<Item>,
  accept: (item: Item) => Answer | Promise<Answer> | undefined,
): Promise<Answer> {
  const question = new Promise<Answer | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      const answer = item && accept(item);
      if (answer !== undefined) resolve(answer);
    });
    picker.onDidHide(() => resolve(undefined));
  });
  picker.ignoreFocusOut = true;
  picker.show();
  return answerTo(question).finally(() => picker.dispose());
}
