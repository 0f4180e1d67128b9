// Trains while the user is choosing the target and the panel is loading, so that the tree is ready for its page.
import type * as vscode from "vscode";
import { isEnsemble } from "../../model/options";
import type { Recipe } from "../../protocol/messages";
import { isSameRecipe } from "../../protocol/recipe";
import { engine } from "../engine";
import { loadTreeFiles, subjectOf } from "../files/tree-files";

/** A column that is only passed on the way to another is not trained on. */
const DWELL_MS = 120;

export class TrainingAhead {
  /** Stops the latest training. */
  controller = new AbortController();
  private recipe?: Recipe;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly uri: vscode.Uri) {}

  startSoon(recipe: Recipe): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.start(recipe), DWELL_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.controller.abort();
  }

  /** An ensemble is left to the page, which shows its progress. So is any failure. */
  start(recipe: Recipe): void {
    clearTimeout(this.timer);
    if (isSameRecipe(recipe, this.recipe)) return;
    this.controller.abort();
    [this.controller, this.recipe] = [new AbortController(), recipe];
    if (isEnsemble(recipe.options)) return;
    const { signal } = this.controller;
    loadTreeFiles({ uri: this.uri, isSaved: false })
      .then((inputs) => engine().call("trainAhead", { subject: subjectOf(inputs, recipe) }, { signal }))
      .catch(() => {});
  }
}
