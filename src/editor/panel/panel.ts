// The editor's side of one panel: what it shows, and the conversation with its page.
import * as vscode from "vscode";
import { Cancelled, InputError } from "../../base/errors";
import type { RowFilter } from "../../model/views";
import {
  type DocumentState,
  type FromPanel,
  firstQuery,
  type OtherFile,
  type PanelAction,
  type QueryRequest,
  type Recipe,
  type ReleasedState,
  type ToPanel,
} from "../../protocol/messages";
import { panelHtml } from "../../protocol/page";
import { isSameRecipe } from "../../protocol/recipe";
import { context } from "../context";
import type { TreeDocument } from "../document/document";
import { nameOf } from "../files/addresses";
import { nameWithSheet } from "../files/other-file";
import type { Origin, TreeFiles } from "../files/tree-files";
import type { TreeFilesWatcher } from "../files/watcher";
import { nextEvent } from "../next-event";
import { Queries } from "./queries";

type Picture = Extract<FromPanel, { type: "rasterized" }>;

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

  readonly queries: Queries;
  private drawnKey?: string;
  private isLoaded = false;
  private isDisposed = false;
  /** Messages for a page that is not there yet. */
  private outbox: ToPanel[] = [];
  private readonly pictures = new Map<number, (picture: Picture | Error) => void>();
  private pictureCount = 0;
  private anticipatedCount = 0;
  private changesHeard = 0;
  private whereabouts: Pick<DocumentState, "tableMovedTo" | "givenTable"> = {};

  private readonly changes = new vscode.EventEmitter<void>();
  private readonly draws = new vscode.EventEmitter<void>();
  private readonly actions = new vscode.EventEmitter<PanelAction>();
  private readonly choices = new vscode.EventEmitter<void>();
  /** Fires when the selection, the tree or the files' state changes. */
  readonly onDidChange = this.changes.event;
  readonly onDidDraw = this.draws.event;
  readonly onAction = this.actions.event;
  /** Fires when the user changes the recipe in the panel, or by a command. */
  readonly onDidChoose = this.choices.event;

  constructor(
    readonly view: vscode.WebviewPanel,
    readonly document: TreeDocument,
  ) {
    this.showing = { recipe: document.recipe };
    this.files = document.files;
    this.queries = new Queries(this.files, (message) => this.post(message));

    let { revision } = this.files;
    const subscriptions = vscode.Disposable.from(
      this.files.onDidChange(() => {
        if (this.files.state === "stale") this.post({ type: "stale" });
        if (revision !== this.files.revision) {
          this.post({ type: "changed" });
          this.locateTable();
        }
        revision = this.files.revision;
        this.changes.fire();
      }),
      document.onDidChange(() => {
        if (!isSameRecipe(document.recipe, this.showing.recipe)) this.showing = { recipe: document.recipe };
        this.postDocument();
        this.changes.fire();
      }),
    );
    this.locateTable();
    view.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message));
    view.onDidChangeViewState(() => {
      // A hidden page is destroyed, and a new one says when it is ready.
      if (!view.visible) this.losePage();
      this.changes.fire();
    });
    view.onDidDispose(() => {
      this.isDisposed = true;
      this.losePage();
      vscode.Disposable.from(
        subscriptions,
        this.queries,
        this.changes,
        this.draws,
        this.actions,
        this.choices,
      ).dispose();
    });
    this.loadPage();
  }

  loadPage(): void {
    this.losePage();
    const { webview } = this.view;
    const folder = vscode.Uri.joinPath(context.extensionUri, "dist");
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = panelHtml(
      (name) => String(webview.asWebviewUri(vscode.Uri.joinPath(folder, name))),
      webview.cspSource,
    );
  }

  get origin(): Origin {
    return this.files.origin;
  }

  /** Names the tree asked for. Node numbers mean the same for as long as this does. */
  get treeKey(): string {
    return this.keyOf(this.showing.recipe, this.showing.member);
  }

  /** The same for all the trees of an ensemble. */
  get modelKey(): string {
    return this.keyOf(this.showing.recipe);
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

  /** Changes the recipe for a command, as one step of Undo. */
  choose(recipe: Recipe, isGiven?: boolean): void {
    this.document.change(recipe, isGiven);
    this.post({ type: "retry" });
    this.choices.fire();
  }

  showComparison(): void {
    this.deliver({ type: "compare" });
  }

  showOtherFile(method: OtherFile["method"], other: vscode.Uri): void {
    const name = other.scheme === "git" ? "the last commit" : nameWithSheet(other);
    this.deliver({ type: "otherFile", file: { method, uri: other.toString(), name } });
  }

  /** VS Code's commands work on the active editor, which a click in the page makes this one only after a moment. */
  async runWhenActive(command: string): Promise<void> {
    if (!this.view.active) this.view.reveal();
    while (!this.view.active) await nextEvent(this.view.onDidChangeViewState);
    await vscode.commands.executeCommand(command);
  }

  /** Sends a message to the page, or drops it when there is no page. */
  post(message: ToPanel): void {
    if (this.isLoaded) this.view.webview.postMessage(message);
  }

  async rasterize(svg: string): Promise<Uint8Array> {
    const { png } = await this.askForPicture(svg, false);
    if (!png) throw new InputError("This tree is too large for a PNG. Export it as SVG, or lower its depth.");
    return png;
  }

  /** Whether the page could put it on the clipboard. VS Code's own takes only text. */
  async copyPicture(svg: string): Promise<boolean> {
    return (await this.askForPicture(svg, true)).isCopied === true;
  }

  private async askForPicture(svg: string, copies: boolean): Promise<Picture> {
    if (this.isDisposed) throw new Cancelled();
    const message = { type: "rasterize", id: ++this.pictureCount, svg, copies } as const;
    const answer = new Promise<Picture | Error>((resolve) => this.pictures.set(message.id, resolve));
    this.deliver(message);
    // Only a page that has the focus may copy.
    this.view.reveal(undefined, !copies);
    const picture = await answer;
    this.pictures.delete(message.id);
    if (picture instanceof Error) throw picture;
    return picture;
  }

  private keyOf(recipe: Recipe | null, member: number = 0): string {
    return JSON.stringify([recipe, member, this.files.revision]);
  }

  /** Sends a message to the page, as soon as there is one. */
  private deliver(message: ToPanel): void {
    if (this.isLoaded) this.post(message);
    else this.outbox.push(message);
  }

  private postDocument(): void {
    const { recipe, canUndo, canRedo } = this.document;
    const { changesHeard: changes, whereabouts } = this;
    if (this.document.isAwaitingTarget) this.post({ type: "awaitingTarget" });
    else
      this.post({ type: "document", name: nameOf(this.origin.uri), recipe, canUndo, canRedo, changes, ...whereabouts });
  }

  private async locateTable(): Promise<void> {
    const { isTableMoved, tableUri, given } = await this.files.current().catch((): TreeFiles => ({}));
    this.whereabouts = {
      tableMovedTo: isTableMoved && tableUri ? vscode.workspace.asRelativePath(tableUri) : undefined,
      givenTable: given && tableUri && nameOf(tableUri),
    };
    this.postDocument();
  }

  private takeChange({ recipe, amends }: Extract<FromPanel, { type: "change" }>): void {
    this.changesHeard++;
    if (amends && recipe) this.document.amend(recipe);
    else this.document.change(recipe);
    this.postDocument();
    this.choices.fire();
  }

  private async travel(way: "undo" | "redo"): Promise<void> {
    const { document } = this;
    if (!(way === "undo" ? document.canUndo : document.canRedo)) return;
    if (!document.travelUnreported(way)) await this.runWhenActive(way);
    this.choices.fire();
  }

  private losePage(): void {
    this.isLoaded = false;
    for (const answer of this.pictures.values()) answer(new Cancelled());
  }

  private greetPage(state?: ReleasedState): void {
    const { document } = this;
    // Version 0.1.0 kept a saved tree's changes in the page alone.
    if (state?.recipe) for (const recipe of [...(state.past ?? []), state.recipe]) document.change(recipe);
    this.isLoaded = true;
    this.changesHeard = 0;
    this.queries.orphanAll();
    if (document.view) this.post({ type: "view", view: document.view });
    else if (!state && !document.isAwaitingTarget)
      this.anticipate(firstQuery(++this.anticipatedCount, document.recipe));
    this.postDocument();
    for (const message of this.outbox.splice(0)) this.post(message);
    if (this.files.state === "stale") this.post({ type: "stale" });
  }

  /** The answer is then there when the page's script has loaded. */
  private anticipate(query: QueryRequest): void {
    this.post({ type: "anticipated", query });
    this.ask(query);
  }

  private async ask(query: QueryRequest): Promise<void> {
    const key = this.keyOf(query.recipe, (query.arguments as { member?: number }).member);
    const isAnswered = await this.queries.answer(query);
    if (!isAnswered || query.method !== "train" || key !== this.treeKey) return;
    this.drawnKey = key;
    this.draws.fire();
    this.changes.fire();
  }

  private receive(message: FromPanel): void {
    if (message.type === "ready") this.greetPage(message.state);
    if (message.type === "change") this.takeChange(message);
    if (message.type === "undo" || message.type === "redo") this.travel(message.type);
    if (message.type === "view") this.document.view = message.view;
    if (message.type === "query") this.ask(message);
    if (message.type === "cancel") this.queries.cancel(message.id);
    if (message.type === "action") this.actions.fire(message.action);
    if (message.type === "showing") {
      this.showing = message;
      this.changes.fire();
    }
    if (message.type === "rasterized") this.pictures.get(message.id)?.(message);
  }
}
