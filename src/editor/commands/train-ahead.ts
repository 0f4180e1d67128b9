// Trains while the user is choosing the target and the panel is loading, so that the tree is ready for its page.
import type * as vscode from "vscode";
import { isEnsemble } from "../../model/options";
import type { Recipe } from "../../protocol/messages";
import { isSameRecipe } from "../../protocol/recipe";
import { engine } from "../engine";
import { loadTreeFiles, subjectOf } from "../files/tree-files";

export class TrainingAhead {
  /** Stops the latest training. */
  controller = new AbortController();
  private recipe?: Recipe;

  constructor(private readonly uri: vscode.Uri) {}

  /** An ensemble is left to the page, which shows its progress. So is any failure. */
  start(recipe: Recipe): void {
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
