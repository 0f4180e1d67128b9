// Holds the version of a tree's files that its questions are about, and moves on when they are edited.
import * as vscode from "vscode";
import { folderOf, isSame, keyOf } from "./addresses";
import { recallGiven } from "./given";
import { movedUri, onDidMove, searchIfMoved } from "./moves";
import type { Move } from "./paths";
import { isOverwritten, SMALL_FILE_BYTES } from "./snapshot";
import { haveChanged, loadTreeFiles, type Origin, type TreeFiles } from "./tree-files";

const PAUSE_MS = 400;

export class TreeFilesWatcher implements vscode.Disposable {
  /**
   * `current`: the inputs are the files' text. `edited`: they may not be, and the user is still typing.
   * `stale`: they are not, and the table is too large to read again unasked.
   */
  state: "current" | "edited" | "stale" = "current";
  /** Goes up whenever the inputs are replaced. */
  revision = 0;
  /** Undefined for a saved tree that names no table, and for an untitled table once it is closed. */
  tableUri?: vscode.Uri;

  private inputs: Promise<TreeFiles>;
  private timer?: ReturnType<typeof setTimeout>;
  private edits = 0;
  private isDisposed = false;
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  /** Fires when the state or the revision changes. */
  readonly onDidChange = this.changes.event;

  constructor(public origin: Origin) {
    const { workspace } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      // Watchers miss changes on some drives, and those are made while the user is in another program.
      vscode.window.onDidChangeWindowState(async ({ focused }) => {
        if (focused && (await this.inputs.then(haveChanged, () => false))) this.notice(this.origin.uri);
      }),
      onDidMove((move) => this.follow(move)),
      workspace.onDidChangeTextDocument(({ document }) => this.notice(document.uri)),
      workspace.onDidOpenTextDocument(({ uri }) => this.notice(uri)),
      workspace.onDidCloseTextDocument(({ uri, isUntitled, isClosed }) => {
        if (isUntitled && isClosed && isSame(uri, this.origin.uri)) this.abandon();
        else this.notice(uri);
      }),
    );
    this.tableUri = origin.isSaved ? undefined : origin.uri;
    this.watch(origin.uri);
    this.inputs = this.load();
    if (origin.isClosed) this.abandon();
  }

  async current(): Promise<TreeFiles> {
    const inputs = this.inputs;
    const { table } = await inputs;
    if (table && (await isOverwritten(table)) && inputs === this.inputs) this.refresh();
    return this.inputs;
  }

  /** Takes up the edits at once, whatever the table's size. */
  async catchUp(): Promise<void> {
    if (await this.inputs.then(haveChanged, () => true)) this.refresh();
  }

  refresh(): void {
    if (this.isDisposed) return;
    clearTimeout(this.timer);
    this.edits++;
    this.inputs = this.load();
    this.revision++;
    this.enter("current");
  }

  dispose(): void {
    this.isDisposed = true;
    this.edits++;
    clearTimeout(this.timer);
    vscode.Disposable.from(this.subscriptions, ...this.watchers.values()).dispose();
  }

  /** An untitled document's name passes to the next one, so the last text is kept and nothing more is followed. */
  private abandon(): void {
    this.tableUri = undefined;
    this.origin = { ...this.origin, isClosed: true };
    this.enter("current");
    this.dispose();
  }

  private follow(move: Move): void {
    const [uri, table] = [this.origin.uri, this.tableUri];
    this.origin = { ...this.origin, uri: movedUri(uri, move) };
    this.tableUri = table && movedUri(table, move);
    // A renamed tree's new editor may have looked for its table before the move was known.
    const isArrival = keyOf(uri).startsWith(keyOf(move.to));
    if (this.origin.uri === uri && this.tableUri === table && !isArrival) return;
    this.watch(this.origin.uri);
    this.refresh();
  }

  private load(): Promise<TreeFiles> {
    const loading = searchIfMoved(this.origin.uri).then(() => loadTreeFiles(this.origin, recallGiven(this.origin.uri)));
    loading.then(
      ({ tableUri }) => {
        if (this.isDisposed || loading !== this.inputs) return;
        this.tableUri = tableUri;
        if (tableUri) this.watch(tableUri);
      },
      // Whoever asks for the inputs gets the error.
      () => {},
    );
    return loading;
  }

  /** Watches the whole folder, since a file's name may hold characters that mean something in a glob. */
  private watch(uri: vscode.Uri): void {
    const folder = folderOf(uri);
    if (uri.scheme === "untitled" || this.watchers.has(folder.toString())) return;
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, "*"));
    for (const on of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) on((file) => this.notice(file));
    this.watchers.set(folder.toString(), watcher);
  }

  private notice(uri: vscode.Uri): void {
    if (!isSame(uri, this.origin.uri) && !isSame(uri, this.tableUri)) return;
    this.edits++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(), PAUSE_MS);
    if (this.state === "current") this.enter("edited");
  }

  private async settle(): Promise<void> {
    const { edits } = this;
    if (this.tableUri) await searchIfMoved(this.tableUri);
    const inputs = await this.inputs.catch(() => undefined);
    const hasChanged = !inputs || (await haveChanged(inputs));
    if (edits !== this.edits) return;
    if (hasChanged && (inputs?.table?.size ?? 0) > SMALL_FILE_BYTES) this.enter("stale");
    else if (hasChanged || this.state === "stale") this.refresh();
    else this.enter("current");
  }

  private enter(state: TreeFilesWatcher["state"]): void {
    this.state = state;
    this.changes.fire();
  }
}
