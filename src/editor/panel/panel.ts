// The editor's side of one panel: what it shows, and the conversation with its page.
import * as vscode from "vscode";
import { Cancelled, InputError } from "../../base/errors";
import type { RowFilter } from "../../model/views";
import type { FromPanel, PanelAction, Recipe, ToPanel } from "../../protocol/messages";
import { panelHtml } from "../../protocol/page";
import { context } from "../context";
import { nameOf } from "../files/addresses";
import type { Origin, TreeFiles } from "../files/tree-files";
import { TreeFilesWatcher } from "../files/watcher";
import { Queries, type QueryMessage } from "./queries";

/** A tree to save, export or predict with. */
export interface CurrentTree {
  origin: Origin;
  inputs: TreeFiles;
  recipe: Recipe | null;
  member?: number;
  panel?: TreePanel;
}

export class TreePanel {
  readonly files: TreeFilesWatcher;
  showing: { recipe: Recipe | null; member?: number; node?: number; highlight?: RowFilter };

  private readonly queries: Queries;
  private drawnKey?: string;
  private isLoaded = false;
  private isDisposed = false;
  /** Messages for a page that is not there yet. */
  private outbox: ToPanel[] = [];
  private readonly pictures = new Map<number, (png: Uint8Array | Error) => void>();
  private pictureCount = 0;

  private readonly changes = new vscode.EventEmitter<void>();
  private readonly draws = new vscode.EventEmitter<void>();
  private readonly actions = new vscode.EventEmitter<PanelAction>();
  /** Fires when the selection, the tree or the files' state changes. */
  readonly onDidChange = this.changes.event;
  readonly onDidDraw = this.draws.event;
  readonly onAction = this.actions.event;

  constructor(
    readonly view: vscode.WebviewPanel,
    readonly origin: Origin,
    recipe: Recipe | null,
  ) {
    this.showing = { recipe };
    this.files = new TreeFilesWatcher(origin);
    this.queries = new Queries(this.files, (message) => this.post(message));

    let { revision } = this.files;
    this.files.onDidChange(() => {
      if (this.files.state === "stale") this.post({ type: "stale" });
      if (revision !== this.files.revision) this.post({ type: "changed" });
      revision = this.files.revision;
      this.changes.fire();
    });
    view.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message));
    view.onDidChangeViewState(() => {
      // A hidden page is destroyed, and a new one says when it is ready.
      if (!view.visible) this.losePage();
      this.changes.fire();
    });
    view.onDidDispose(() => {
      this.isDisposed = true;
      this.losePage();
      vscode.Disposable.from(this.queries, this.files, this.changes, this.draws, this.actions).dispose();
    });
    const { webview } = view;
    const folder = vscode.Uri.joinPath(context.extensionUri, "dist");
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = panelHtml(
      (name) => String(webview.asWebviewUri(vscode.Uri.joinPath(folder, name))),
      webview.cspSource,
    );
  }

  /** Names the tree asked for. Node numbers mean the same for as long as this does. */
  get treeKey(): string {
    return this.keyOf(this.showing.recipe, this.showing.member);
  }

  /** The tree asked for is trained, so asking about it costs little. */
  get isDrawn(): boolean {
    return this.drawnKey === this.treeKey;
  }

  /** The tree is drawn, and its rows are on the lines where the table's editor has them. */
  get matchesText(): boolean {
    return this.isDrawn && this.files.state === "current";
  }

  async tree(): Promise<CurrentTree> {
    const inputs = await this.files.current();
    return { origin: this.origin, inputs, recipe: this.showing.recipe, member: this.showing.member, panel: this };
  }

  show(recipe: Recipe | null, tab?: "compare"): void {
    const isAnother = JSON.stringify(recipe) !== JSON.stringify(this.showing.recipe);
    if (isAnother) this.showing = { recipe };
    const message = this.opening(tab);
    if (this.isLoaded) this.post(message);
    else this.outbox = [...this.outbox.filter(({ type }) => type !== "open"), message];
    this.changes.fire();
  }

  /** Sends a message to the page, or drops it when there is no page. */
  post(message: ToPanel): void {
    if (this.isLoaded) this.view.webview.postMessage(message);
  }

  async rasterize(svg: string): Promise<Uint8Array> {
    if (this.isDisposed) throw new Cancelled();
    const message = { type: "rasterize", id: ++this.pictureCount, svg } as const;
    const answer = new Promise<Uint8Array | Error>((resolve) => this.pictures.set(message.id, resolve));
    if (this.isLoaded) this.post(message);
    else this.outbox.push(message);
    this.view.reveal(undefined, true);
    const png = await answer;
    this.pictures.delete(message.id);
    if (png instanceof Error) throw png;
    return png;
  }

  private keyOf(recipe: Recipe | null, member: number = 0): string {
    return JSON.stringify([recipe, member, this.files.revision]);
  }

  private opening(tab?: "compare"): ToPanel {
    const { uri } = this.origin;
    return { type: "open", name: nameOf(uri), uri: uri.toString(), recipe: this.showing.recipe, tab };
  }

  private losePage(): void {
    this.isLoaded = false;
    for (const answer of this.pictures.values()) answer(new Cancelled());
  }

  private greetPage(): void {
    this.isLoaded = true;
    this.queries.orphanAll();
    for (const message of [this.opening(), ...this.outbox.splice(0)]) this.post(message);
    if (this.files.state === "stale") this.post({ type: "stale" });
  }

  private async ask(query: QueryMessage): Promise<void> {
    const key = this.keyOf(query.recipe, (query.arguments as { member?: number }).member);
    const isAnswered = await this.queries.answer(query);
    if (!isAnswered || query.method !== "train" || key !== this.treeKey) return;
    this.drawnKey = key;
    this.draws.fire();
    this.changes.fire();
  }

  private receive(message: FromPanel): void {
    if (message.type === "ready") this.greetPage();
    if (message.type === "query") this.ask(message);
    if (message.type === "cancel") this.queries.cancel(message.id);
    if (message.type === "action") this.actions.fire(message.action);
    if (message.type === "showing") {
      this.showing = message;
      this.changes.fire();
    }
    if (message.type === "rasterized") {
      const tooLarge = "This tree is too large for a PNG. Export it as SVG, or lower its depth.";
      this.pictures.get(message.id)?.(message.png ?? new InputError(tooLarge));
    }
  }
}
