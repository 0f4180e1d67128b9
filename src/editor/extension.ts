// Activation. It happens in every Python or JavaScript window, so it only registers: each feature is loaded, and the
// engine started, when first used.
import * as vscode from "vscode";
import { commandId, commandNames, PANEL_VIEW, SAVED_TREE_VIEW, setContext } from "./context";
import { isTable } from "./files/kinds";
import { codeLanguages, fileNameAt } from "./hover/file-names";

export function activate(context: vscode.ExtensionContext): void {
  setContext(context);
  context.subscriptions.push(
    ...commandNames.map((name) =>
      vscode.commands.registerCommand(commandId(name), async (argument?: unknown) =>
        (await import("./commands")).runCommand(name, argument),
      ),
    ),
    vscode.languages.registerHoverProvider("*", {
      async provideHover(document, position, token) {
        if (isTable(document)) return (await import("./hover/column")).columnHover(document, position, token);
        const name = codeLanguages.includes(document.languageId) && fileNameAt(document, position);
        return name ? (await import("./hover/file")).fileHover(document, name) : undefined;
      },
    }),
    vscode.window.registerWebviewPanelSerializer(PANEL_VIEW, {
      deserializeWebviewPanel: async (view, state) => (await import("./panel/open")).restorePanel(view, state),
    }),
    vscode.window.registerCustomEditorProvider(SAVED_TREE_VIEW, {
      openCustomDocument: (uri) => ({ uri, dispose() {} }),
      resolveCustomEditor: async ({ uri }, view) => (await import("./panel/open")).showSavedTree(view, uri),
    }),
  );
}
