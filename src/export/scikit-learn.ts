// The Python that users keep beside their own code, to save and show the models that other libraries fitted.
// It is written as the modules in python/, and handed out as one file.
/// <reference path="./python/py.d.ts" />
import boosters from "./python/boosters.py";
import inputs from "./python/inputs.py";
import notebook from "./python/notebook.py";
import questions from "./python/questions.py";
import save from "./python/save.py";
import trees from "./python/trees.py";

const DOCSTRING = `"""Saves and shows fitted models for Decision Tree Explorer.

    save_tree(model, "model.tree.json")   # a scikit-learn tree, forest, booster, pipeline or search
    show_tree(model)                      # in a notebook: any of those, LightGBM, XGBoost, or a file's path
"""`;

const IMPORT = /^(?:import|from) .*\n/gm;

/** The modules' imports come first, without those of each other. */
function joined(modules: string[]): string {
  const imports = new Set(modules.flatMap((source) => source.match(IMPORT) ?? []));
  const external = [...imports].filter((line) => !line.startsWith("from ."));
  const bodies = modules.map((source) => source.replace(IMPORT, "").replace(/\n{4,}/g, "\n\n\n"));
  return `${DOCSTRING}\n${external.sort().join("")}\n\n${bodies.join("\n\n")}`;
}

/** The text of `save_tree.py`. */
export const scikitLearnSnippet: string = /* @__PURE__ */ joined([inputs, questions, trees, boosters, save, notebook]);
