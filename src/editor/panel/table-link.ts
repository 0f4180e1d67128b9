// Ties a panel to its table's editors: the cursor's row lights a path, and the selected node lights its rows.
import * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import { isBinaryTable } from "../../base/table-formats";
import { PREFIX } from "../context";
import { engine } from "../engine";
import { isSame } from "../files/addresses";
import { subjectOf } from "../files/tree-files";
import type { TreePanel } from "./panel";

/** Rows are lit in stretches of this many lines around those in view, so a table of any length costs the same. */
const STRETCH = 2000;

/** Runs the newest question only, and no question twice in a row. */
function newestOnly(): (key: unknown, ask: (signal: AbortSignal) => Promise<void>) => void {
  let last: { key: string; controller: AbortController } | undefined;
  return (parts, ask) => {
    const key = JSON.stringify(parts);
    if (key === last?.key) return;
    last?.controller.abort();
    last = { key, controller: new AbortController() };
    // The panel itself reports whatever is wrong with the table or the options.
    ask(last.controller.signal).catch((error) => toFailure(error).kind === "internal" && console.error(error));
  };
}

function linesAround(editors: vscode.TextEditor[]): [number, number][] {
  return editors.map(({ visibleRanges }) => {
    const stretch = Math.floor((visibleRanges[0]?.start.line ?? 0) / STRETCH);
    return [Math.max(1, (stretch - 1) * STRETCH), (stretch + 2) * STRETCH];
  });
}

export function linkToTable(panel: TreePanel): vscode.Disposable {
  const light = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`${PREFIX}.rowHighlight`),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 2px",
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.rangeHighlightForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  const [askForRows, askForPath] = [newestOnly(), newestOnly()];
  const editors = (): vscode.TextEditor[] =>
    vscode.window.visibleTextEditors.filter(({ document }) => isSame(document.uri, panel.files.tableUri));
  /** No editor shows such a table, so a row that is clicked in the panel stands for the cursor. */
  const isBinary = (): boolean => isBinaryTable(panel.files.tableUri?.path ?? "");
  let editorChanges = 0;
  let draws = 0;
  /** Undefined until the user moves it: a file opens with its cursor somewhere, which asks nothing. */
  let cursorLine: number | undefined;

  function lightRows(): void {
    const filter = panel.view.visible && panel.matchesText ? panel.showing.highlight : undefined;
    const shown = editors();
    const stretches = linesAround(shown);
    askForRows([filter, filter && [panel.treeKey, stretches, editorChanges]], async (signal) => {
      for (const [at, editor] of shown.entries()) {
        let runs: [number, number][] = [];
        if (filter) {
          const { inputs, recipe, member } = await panel.tree();
          const request = { subject: subjectOf(inputs, recipe), member, filter, within: stretches[at] };
          runs = await engine().call("rowLines", request, { signal });
        }
        const ranges = runs.map(([first, last]) => new vscode.Range(first - 1, 0, last - 1, 0));
        if (!signal.aborted) editor.setDecorations(light, ranges);
      }
    });
  }

  function lightPath(): void {
    const hasCursor = isBinary() || editors().length > 0;
    const line = panel.view.visible && panel.matchesText && hasCursor ? cursorLine : undefined;
    askForPath([line, panel.treeKey, draws], async (signal) => {
      if (line === undefined) return panel.post({ type: "cursor", explanation: null });
      const { inputs, recipe, member } = await panel.tree();
      const request = { subject: subjectOf(inputs, recipe), member, line };
      const explanation = await engine().call("explainRow", request, { signal });
      if (!signal.aborted) panel.post({ type: "cursor", explanation });
    });
  }

  function update(): void {
    lightRows();
    lightPath();
  }

  const subscriptions = vscode.Disposable.from(
    light,
    panel.onDidDraw(() => draws++),
    panel.onDidChange(update),
    panel.onAction((action) => {
      if (action.name !== "revealLine" || !isBinary()) return;
      cursorLine = action.line;
      lightPath();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => {
      editorChanges++;
      update();
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(lightRows),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections }) => {
      if (!isSame(textEditor.document.uri, panel.files.tableUri)) return;
      cursorLine = selections[0].active.line + 1;
      lightPath();
    }),
  );
  return new vscode.Disposable(() => {
    subscriptions.dispose();
    for (const ask of [askForRows, askForPath]) ask("closed", async () => {});
  });
}
