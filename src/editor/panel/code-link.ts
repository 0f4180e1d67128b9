// Ties exported code to its panel: the cursor on a branch selects its node, and a selected node shows its branch.
import * as vscode from "vscode";
import { PREFIX } from "../context";
import type { TreePanel } from "./panel";
import { type CodeSpan, followEdit, innermostAt } from "./spans";

/** The link holds while the panel shows the tree that `treeKey` names, and ends when either side is closed. */
export function linkToCode(panel: TreePanel, treeKey: string, exported: vscode.TextDocument, given: CodeSpan[]): void {
  let document = exported;
  let spans = given;
  let shownNode: number | undefined;
  /** The cursor is already in this node's branch, so the editor must not scroll from under it. */
  let cursorNode: number | undefined;
  const light = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`${PREFIX}.rowHighlight`),
  });
  const isLinked = (): boolean => panel.treeKey === treeKey;

  function showBranch(): void {
    const node = isLinked() ? panel.showing.node : undefined;
    const span = spans.find((candidate) => candidate.node === node);
    const range = span && new vscode.Range(span.line - 1, 0, span.endLine - 1, 0);
    const isNew = node !== shownNode && node !== cursorNode;
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document !== document) continue;
      editor.setDecorations(light, range ? [range] : []);
      if (range && isNew) editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    if (isNew) cursorNode = undefined;
    shownNode = node;
  }

  const subscriptions = vscode.Disposable.from(
    light,
    panel.onDidChange(showBranch),
    panel.view.onDidDispose(() => subscriptions.dispose()),
    vscode.window.onDidChangeVisibleTextEditors(showBranch),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections }) => {
      if (textEditor.document !== document || !isLinked()) return;
      cursorNode = innermostAt(spans, selections[0].active.line + 1)?.node;
      if (cursorNode !== undefined && cursorNode !== shownNode) panel.post({ type: "select", node: cursorNode });
    }),
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document) return;
      for (const { range, text } of event.contentChanges) {
        const isAbove = range.end.character === 0 && (text === "" || text.endsWith("\n"));
        const edit = { line: range.start.line + 1, endLine: range.end.line + 1, isAbove };
        spans = followEdit(spans, edit, text.split("\n").length - 1);
      }
    }),
    // Saving an untitled document makes a new one with the same text.
    vscode.workspace.onDidSaveTextDocument((saved) => {
      const isCopy = document.isUntitled && saved.lineCount === document.lineCount;
      if (isCopy && saved.getText() === document.getText()) document = saved;
    }),
    vscode.workspace.onDidCloseTextDocument((closed) => {
      // A change of language also fires this.
      if (closed === document && closed.isClosed) subscriptions.dispose();
    }),
  );
  showBranch();
}
