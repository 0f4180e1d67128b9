// A trained-on table's bad cells and rows in the Problems list, kept true while the table or its tree is open.
import * as vscode from "vscode";
import { toFailure } from "../base/errors";
import { isBinaryTable } from "../base/table-formats";
import type { TableQuestion } from "../engine/api";
import { context } from "./context";
import { engine } from "./engine";
import { keyOf, tabsOf } from "./files/addresses";
import { toRange } from "./files/show";
import type { Snapshot } from "./files/snapshot";
import { TreeFilesWatcher } from "./files/watcher";
import { panelOfTable } from "./panel/registry";

const collection = vscode.languages.createDiagnosticCollection("Decision Tree Explorer");
const checks = new Map<string, Check>();
context.subscriptions.push(collection, vscode.window.tabGroups.onDidChangeTabs(dropClosed));

type Choices = Omit<TableQuestion, "source">;

class Check {
  private choices: Choices = {};
  private readonly watcher: TreeFilesWatcher;
  private running?: AbortController;
  private isDisposed = false;

  constructor(readonly uri: vscode.Uri) {
    this.watcher = new TreeFilesWatcher({ uri, isSaved: false });
    let { revision } = this.watcher;
    this.watcher.onDidChange(async () => {
      if (!this.isInPlace) return dropClosed();
      if (this.watcher.state === "stale") collection.delete(uri);
      if (revision === this.watcher.revision) return;
      revision = this.watcher.revision;
      const { table } = await this.watcher.current();
      if (table) await this.run(table, this.choices);
    });
  }

  /** A table that has moved gets a new check when its tree is drawn again. */
  get isInPlace(): boolean {
    return this.watcher.tableUri?.toString() === this.uri.toString();
  }

  async run({ source }: Snapshot, choices: Choices): Promise<void> {
    if (this.isDisposed) return;
    this.choices = choices;
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    let found: vscode.Diagnostic[];
    try {
      const flaws = await engine().call("diagnostics", { source, ...choices }, { signal });
      found = flaws.map(({ range, message }) => diagnostic(toRange(range), message, vscode.DiagnosticSeverity.Warning));
    } catch (error) {
      const { line, message } = toFailure(error);
      const range = line && new vscode.Range(line - 1, 0, line, 0);
      found = range ? [diagnostic(range, message, vscode.DiagnosticSeverity.Error)] : [];
    }
    if (!signal.aborted) collection.set(this.uri, found);
  }

  dispose(): void {
    this.isDisposed = true;
    this.running?.abort();
    this.watcher.dispose();
    collection.delete(this.uri);
  }
}

function diagnostic(range: vscode.Range, message: string, severity: vscode.DiagnosticSeverity): vscode.Diagnostic {
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: collection.name });
}

function isOpen(uri: vscode.Uri): boolean {
  return tabsOf(uri).length > 0 || panelOfTable(uri) !== undefined;
}

export function dropClosed(): void {
  for (const [key, check] of checks) {
    if (isOpen(check.uri) && check.isInPlace) continue;
    check.dispose();
    checks.delete(key);
  }
}

/** The table may have been closed while its tree was being trained. */
export function listProblems(table: Snapshot, choices: Choices): void {
  if (!isOpen(table.uri) || isBinaryTable(table.source.name)) return;
  const key = keyOf(table.uri);
  const check = checks.get(key) ?? new Check(table.uri);
  checks.set(key, check);
  check.run(table, choices);
}
