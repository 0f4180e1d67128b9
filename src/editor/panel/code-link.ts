// Ties exported code to its panel: the cursor on a branch selects its node, and a selected node shows its branch.
import * as vscode from "vscode";
import { PREFIX } from "../context";
import type { TreePanel } from "./panel";
import { type CodeSpan, followEdit, innermostAt } from "./spans";

/** The link holds while the panel shows the model that `modelKey` names, and ends when either side is closed. */
export function linkToCode(panel: TreePanel, modelKey: string, exported: vscode.TextDocument, given: CodeSpan[]): void {
  let document = exported;
  let spans = given;
  let lastSelection: string | undefined;
  const light = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`${PREFIX}.rowHighlight`),
  });
  const isLinked = (): boolean => panel.modelKey === modelKey;
  const isOnShow = ({ member = 0, node }: CodeSpan): boolean =>
    isLinked() && node === panel.showing.node && member === (panel.showing.member ?? 0);
  const spanAtCursor = ({ selection }: vscode.TextEditor): CodeSpan | undefined =>
    innermostAt(spans, selection.active.line + 1);

  function showBranch(): void {
    const own = spans.filter(isOnShow);
    const ranges = own.map(({ line, endLine }) => new vscode.Range(line - 1, 0, endLine - 1, 0));
    const selection = JSON.stringify([own[0]?.member, own[0]?.node]);
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document !== document) continue;
      editor.setDecorations(light, ranges);
      // The editor must not scroll from under a cursor that is in the branch already.
      if (own.length > 0 && selection !== lastSelection && !own.includes(spanAtCursor(editor) as CodeSpan)) {
        editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
    lastSelection = selection;
  }

  const subscriptions = vscode.Disposable.from(
    light,
    panel.onDidChange(showBranch),
    panel.view.onDidDispose(() => subscriptions.dispose()),
    vscode.window.onDidChangeVisibleTextEditors(showBranch),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor.document !== document || !isLinked()) return;
      const span = spanAtCursor(textEditor);
      if (span && !isOnShow(span)) panel.post({ type: "select", member: span.member ?? 0, node: span.node });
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
