// A tree as a document: its recipe, the steps that led to it, and which of them is saved. VS Code keeps the stack of
// edits that decides the unsaved mark, so every step is reported to it, and Undo goes through it.
import * as vscode from "vscode";
import type { Recipe, ViewState } from "../../protocol/messages";
import { addsUnsavedWork, isSameRecipe, recipeOf } from "../../protocol/recipe";
import { copyOfFile, type Snapshot, stampOnDisk } from "../files/snapshot";
import type { Origin } from "../files/tree-files";
import { TreeFilesWatcher } from "../files/watcher";
import { type StoredTree, storeTree } from "./store";

const MAX_STORED_STEPS = 100;

interface Step {
  /** Null is the tree in the file. */
  recipe: Recipe | null;
  /** What the file held at this step, once a later one has been saved over it. */
  file?: Snapshot;
  /** The recipe that `file` records. */
  recorded?: Recipe;
  /** VS Code has this step on its stack. */
  isReported?: boolean;
  previous?: Step;
  next?: Step;
}

type Change = vscode.CustomDocumentEditEvent<TreeDocument> | vscode.CustomDocumentContentChangeEvent<TreeDocument>;

export class TreeDocument implements vscode.CustomDocument {
  readonly files: TreeFilesWatcher;
  /** The page's camera, folds and the like, for the editor that takes over after Save As or a rename. */
  view?: ViewState;
  /** The stamp of the file as it was when nothing was unsaved. */
  savedStamp?: string;
  /** Its recipe is only a guess, which the first change replaces. Until then nothing is shown or remembered. */
  isAwaitingTarget = false;

  private current: Step;
  private saved: Step;
  private hasReported = false;
  private isReloading = false;
  private readonly changes = new vscode.EventEmitter<void>();
  /** Fires when the recipe changes, or what can be undone. */
  readonly onDidChange = this.changes.event;

  /** A tree with no file has an `untitled:` address, and starts from a recipe. */
  constructor(
    readonly uri: vscode.Uri,
    origin: Origin,
    recipe: Recipe | null,
    private readonly report: (change: Change) => void,
  ) {
    this.current = { recipe };
    this.saved = this.current;
    this.files = new TreeFilesWatcher(origin);
    let { revision } = this.files;
    this.files.onDidChange(() => {
      if (revision !== this.files.revision && !this.isReloading) this.takeUpFiles();
      revision = this.files.revision;
      this.store();
    });
    this.noteStamp();
  }

  get recipe(): Recipe | null {
    return this.current.recipe;
  }

  get isDirty(): boolean {
    return this.current !== this.saved;
  }

  get canUndo(): boolean {
    return this.current.previous !== undefined;
  }

  get canRedo(): boolean {
    return this.current.next !== undefined;
  }

  /** The steps from the saved one to this one. */
  get unsaved(): StoredTree["unsaved"] {
    const recipes: StoredTree["unsaved"] = [];
    let step: Step | undefined = this.current;
    for (; step && step !== this.saved; step = step.previous) recipes.push(step.recorded ?? step.recipe);
    return recipes.slice(0, step ? MAX_STORED_STEPS : 1).reverse();
  }

  /**
   * One step of Undo. A tree with no file is not marked unsaved until it holds something that closing would lose. A
   * recipe that `isGiven` by a program can be given again.
   */
  change(recipe: Recipe | null, isGiven: boolean = false): void {
    if (recipe && this.isAwaitingTarget) {
      this.isAwaitingTarget = false;
      this.amend(recipe);
    }
    const previous = this.current;
    if (isSameRecipe(recipe, previous.recipe)) return;
    const isLossless = recipe && previous.recipe && (isGiven || !addsUnsavedWork(previous.recipe, recipe));
    const isReported = this.files.origin.isSaved || this.hasReported || !isLossless;
    const step: Step = { recipe, previous, isReported };
    previous.next = step;
    this.hasReported = isReported;
    if (isReported) {
      this.report({
        document: this,
        undo: () => this.goTo(previous),
        redo: () => this.goTo(step),
        label: "Change Tree",
      });
      // VS Code knows the saved step only by its place on the stack, which this step or a later one would take.
      if (!this.comesFromSaved(step)) this.report({ document: this });
    } else this.saved = step;
    this.goTo(step);
  }

  /** Completes the present step with what the panel has found out since. */
  amend(recipe: Recipe): void {
    if (!this.current.recipe) return;
    this.current.recipe = recipe;
    this.goTo(this.current);
  }

  /** Undoes or redoes a step that VS Code does not know of. Says whether there was one. */
  travelUnreported(way: "undo" | "redo"): boolean {
    const { previous, next } = this.current;
    const [crossed, end] = way === "undo" ? [this.current, previous] : [next, next];
    if (!end || crossed?.isReported) return false;
    this.saved = end;
    this.goTo(end);
    return true;
  }

  revert(): void {
    this.saved.next = undefined;
    this.noteStamp();
    this.goTo(this.saved);
  }

  /** Runs `write`, which replaces the file with the present step. The steps that showed the file keep a copy of it. */
  async saveWith(write: () => Promise<void>): Promise<void> {
    const step = this.current;
    const { saved: before } = await this.files.current();
    const showingFile = this.steps().filter((other) => other !== step && !other.recipe && !other.file);
    const kept = before && showingFile.length > 0 && (await copyOfFile(before).catch(() => undefined));
    await write();
    if (kept) for (const other of showingFile) Object.assign(other, { file: kept, recorded: recipeOf(before.head) });
    this.saved = Object.assign(step, { file: undefined, recorded: undefined });
    this.reload();
    await this.noteStamp();
    this.goTo(this.current);
  }

  store(): Promise<void> {
    const { uri, isSaved, isClosed } = this.files.origin;
    const { recipe } = this.saved;
    const draft = !isSaved && recipe ? { table: uri.toString(), recipe, isTableClosed: isClosed } : undefined;
    return storeTree(this.uri, { draft, unsaved: this.unsaved });
  }

  dispose(): void {
    this.files.dispose();
    this.changes.dispose();
  }

  private steps(): Step[] {
    const steps = [this.current];
    for (let step = this.current.previous; step; step = step.previous) steps.push(step);
    for (let step = this.current.next; step; step = step.next) steps.push(step);
    return steps;
  }

  private comesFromSaved(step: Step | undefined): boolean {
    while (step && step !== this.saved) step = step.previous;
    return step !== undefined;
  }

  private goTo(step: Step): void {
    this.current = step;
    if (step.file !== this.files.origin.content) this.reload();
    this.store();
    this.changes.fire();
  }

  private reload(): void {
    this.isReloading = true;
    this.files.origin = { ...this.files.origin, content: this.current.file };
    this.files.refresh();
    this.isReloading = false;
  }

  /** The file or its table has changed, so the recipe that was saved may no longer give the tree in the file. */
  private takeUpFiles(): void {
    if (!this.files.origin.isSaved) return;
    this.saved.recipe = null;
    if (!this.isDirty) this.noteStamp();
    this.changes.fire();
  }

  private async noteStamp(): Promise<void> {
    this.savedStamp = this.files.origin.isSaved ? await stampOnDisk(this.files.origin.uri) : undefined;
  }
}
