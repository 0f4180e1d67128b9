// Activation. It happens in every Python or JavaScript window, so it only registers: each feature is loaded, and the
// engine started, when first used or when a long table opens.
import * as vscode from "vscode";
import {
  commandId,
  commandNames,
  NOTEBOOK_RENDERER,
  PREFIX,
  RELEASED_PANEL_VIEW,
  setContext,
  TREE_VIEW,
  toolNames,
} from "./context";
import type { TreeDocument } from "./document/document";
import { documentChanges } from "./document/events";
import { moveStoredTables } from "./document/store";
import { isTable } from "./files/kinds";
import { forget } from "./files/memory";
import { noticeSaved, onDidMove, recordMove } from "./files/moves";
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

const provider = () => import("./document/provider");

const treeEditor: vscode.CustomEditorProvider<TreeDocument> = {
  onDidChangeCustomDocument: documentChanges.event as vscode.Event<vscode.CustomDocumentEditEvent<TreeDocument>>,
  openCustomDocument: async (uri, opening) => (await provider()).openDocument(uri, opening),
  resolveCustomEditor: async (document, view) => (await provider()).showDocument(document, view),
  saveCustomDocument: async (document) => (await provider()).saveDocument(document),
  saveCustomDocumentAs: async (document, destination) => (await provider()).saveDocumentAs(document, destination),
  revertCustomDocument: async (document) => document.revert(),
  // Every change is stored as it is made. The backup only tells VS Code to ask for the unsaved ones again.
  backupCustomDocument: (document) => document.store().then(() => ({ id: document.uri.toString(), delete() {} })),
};

export function activate(context: vscode.ExtensionContext): void {
  setContext(context);
  vscode.workspace.textDocuments.forEach(startEngineIfLong);
  prepareIfLookedAt(vscode.window.activeTextEditor);
  const renderer = vscode.notebooks.createRendererMessaging(NOTEBOOK_RENDERER);
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(startEngineIfLong),
    vscode.window.onDidChangeActiveTextEditor(prepareIfLookedAt),
    ...commandNames.map((name) =>
      vscode.commands.registerCommand(commandId(name), async (argument?: unknown) =>
        (await import("./commands")).runCommand(name, argument),
      ),
    ),
    ...toolNames.map((name) =>
      vscode.lm.registerTool(`${PREFIX}_${name}`, {
        prepareInvocation: async ({ input }) => (await import("./tools")).prepareTool(name, input),
        invoke: async (options, token) => (await import("./tools")).invokeTool(name, options, token),
      }),
    ),
    vscode.languages.registerHoverProvider("*", {
      async provideHover(document, position, token) {
        if (isTable(document)) return (await import("./hover/column")).columnHover(document, position, token);
        const name = codeLanguages.includes(document.languageId) && fileNameAt(document, position);
        return name ? (await import("./hover/file")).fileHover(document, name) : undefined;
      },
    }),
    renderer.onDidReceiveMessage(async (sent) => (await import("./notebook/outputs")).answerRenderer(renderer, sent)),
    vscode.window.registerWebviewPanelSerializer(RELEASED_PANEL_VIEW, {
      deserializeWebviewPanel: async (view, state) => (await import("./panel/open")).restoreReleasedPanel(view, state),
    }),
    vscode.window.registerCustomEditorProvider(TREE_VIEW, treeEditor),
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(provider().then((it) => it.prepareForRename(event)))),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) recordMove(oldUri, newUri);
    }),
    vscode.workspace.onDidDeleteFiles(({ files }) => files.forEach(forget)),
    vscode.workspace.onDidSaveTextDocument(noticeSaved),
    onDidMove(moveStoredTables),
  );
}
