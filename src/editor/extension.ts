// Activation. It happens in every Python or JavaScript window, so it only registers: each feature is loaded, and the
// engine started, when first used or when a long table opens.
import * as vscode from "vscode";
import { commandId, commandNames, PANEL_VIEW, SAVED_TREE_VIEW, setContext } from "./context";
import { isTable } from "./files/kinds";
import { codeLanguages, fileNameAt } from "./hover/file-names";

/** A shorter table is read within the delay before a hover shows. */
const LINES_TO_PREPARE = 10_000;
/** Passing through a tab is no reason to read it. */
const LOOK_MS = 1000;

function isLongTable(document: vscode.TextDocument): boolean {
  return document.lineCount >= LINES_TO_PREPARE && isTable(document);
}

/** The threads then start while the mouse is still on its way. */
async function startEngineIfLong(document: vscode.TextDocument): Promise<void> {
  if (isLongTable(document)) (await import("./hover/column")).expectHovers(document);
}

function prepareIfLookedAt(editor: vscode.TextEditor | undefined): void {
  const document = editor?.document;
  if (!document || !isLongTable(document)) return;
  setTimeout(async () => {
    if (vscode.window.activeTextEditor?.document === document) (await import("./hover/column")).prepareHovers(document);
  }, LOOK_MS);
}

export function activate(context: vscode.ExtensionContext): void {
  setContext(context);
  vscode.workspace.textDocuments.forEach(startEngineIfLong);
  prepareIfLookedAt(vscode.window.activeTextEditor);
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(startEngineIfLong),
    vscode.window.onDidChangeActiveTextEditor(prepareIfLookedAt),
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
