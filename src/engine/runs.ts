// A model ready to be shown and questioned, whether just trained or opened from a file.
import { type Evaluated, evaluate, scoreRows } from "../analysis/evaluate";
import { byName, gainShares } from "../analysis/importances";
import type { Study } from "../analysis/study";
import { findWarnings } from "../analysis/warnings";
import type { Crew } from "../base/crew";
import { Memo } from "../base/memo";
import { InputError, type Notice, UsageError } from "../base/problems";
import type { Source } from "../base/reading";
import { resolveOptions } from "../learn/defaults";
import { applyEdits } from "../learn/edits";
import { fitModel } from "../learn/fit";
import type { Problem } from "../learn/problem";
import { Trainer } from "../learn/trainer";
import type { Edit, SavedModel } from "../model/format";
import { loadModel } from "../model/load";
import type { Model } from "../model/model";
import { type Options, parseOptions, type ResolvedOptions } from "../model/options";
import { parseModel } from "../model/parse";
import { saveSignature } from "../model/save";
import type { TreeView } from "../model/views";
import { hashSource, readText } from "../table/source";
import type { Saved, Subject, Training } from "./api";
import { Library, type Shelf, versionOf } from "./library";
import { checkRoomToOpen } from "./model-size";

const RUNS_PER_PROBLEM = 4;

/** The rows behind a model. */
export interface Basis {
  shelf: Shelf;
  problem: Problem;
  options: ResolvedOptions;
}

export interface Run {
  model: Model;
  /** The saved model without its trees. */
  head: Omit<SavedModel, "nodes" | "ensemble">;
  notices: Notice[];
  editsApplied: boolean[];
  basis?: Basis;
  evaluated?: Evaluated;
  /** For a model from a file: the file's own content, and how its table has fared. */
  saved?: SavedModel;
  sourceState?: TreeView["sourceState"];
  /** How long it took to score, once it was fitted. */
  scoreMs?: number;
}

async function train(basis: Basis, edits: Edit[], notices: Notice[], crew: Crew): Promise<Run> {
  const { shelf, problem, options } = basis;
  const trainer = new Trainer(problem, crew);
  const { training } = trainer.kept.dealer.main(options);
  crew.report({ message: "Growing" });
  const { pruning, ...fitted } = await fitModel(trainer, training, options);
  let { predictor } = fitted;
  let editsApplied = edits.map(() => false);
  if (predictor.method === "tree") {
    const { tree, applied } = await applyEdits(trainer, training, options, { tree: predictor.tree, pruning }, edits);
    [predictor, editsApplied] = [{ method: "tree", tree }, applied];
  }
  const fittedAt = performance.now();

  crew.report({ message: "Scoring" });
  const evaluated = await evaluate(trainer, options, predictor);
  const applied = edits.filter((_, at) => editsApplied[at]);
  if (evaluated && applied.length > 0 && evaluated.evaluation.method !== "holdout")
    evaluated.evaluation.excludesEdits = true;
  const { signature, table } = problem;
  const head = {
    ...saveSignature(signature),
    options,
    edits: applied.length > 0 ? applied : undefined,
    reading: table.reading,
    pruning,
    training: await scoreRows(trainer, predictor, training.rows),
    evaluation: evaluated?.evaluation,
    importances: byName(signature.features, gainShares(predictor, signature.features.length).entries()),
  };
  const warnings = await findWarnings(trainer, options, head, predictor);
  return {
    model: { ...signature, predictor },
    head,
    notices: [...shelf.table.notices, ...problem.notices, ...notices, ...fitted.notices, ...warnings],
    editsApplied,
    basis,
    evaluated,
    scoreMs: performance.now() - fittedAt,
  };
}

/** Whether the table, as it is read today, gives the classes and columns that the model was trained on. */
function fits({ signature }: Problem, saved: SavedModel): boolean {
  const outline = ({ classes, columns }: Pick<SavedModel, "classes" | "columns">): string =>
    JSON.stringify([classes, columns.map(({ name, type }) => [name, type])]);
  return outline(saveSignature(signature)) === outline(saved);
}

export class Runs {
  readonly library = new Library();
  private readonly trained = new WeakMap<Problem, Memo<Run>>();
  private readonly opened = new Memo<Run>(2);
  private readonly files = new Memo<SavedModel>(2);

  of(subject: Subject, crew: Crew): Promise<Run> {
    return "modelFile" in subject ? this.open(subject, crew) : this.train(subject, crew);
  }

  /** The table, problem and options, with nothing trained. */
  async basisOf(subject: Subject, crew: Crew): Promise<Basis & { asked: Options; notices: Notice[] }> {
    if ("modelFile" in subject) {
      const basis = basisOf(await this.open(subject, crew));
      return { ...basis, asked: basis.options, notices: [] };
    }
    const asked = parseOptions(subject.options);
    const shelf = await this.library.open(subject, crew);
    const problem = await shelf.problem(asked, crew);
    const [options, notices] = resolveOptions(asked, problem);
    return { shelf, problem, options, asked, notices };
  }

  async readModel(file: Source, crew: Crew): Promise<SavedModel> {
    const key = JSON.stringify([file.id, await versionOf(file)]);
    return this.files.get(key, crew, async () => {
      const text = await readText(file);
      checkRoomToOpen(text, file.name);
      return parseModel(text, file.name);
    });
  }

  private async train(training: Training, crew: Crew): Promise<Run> {
    const { shelf, problem, options, notices } = await this.basisOf(training, crew);
    const { edits = [] } = training;
    const runs = this.trained.get(problem) ?? new Memo<Run>(RUNS_PER_PROBLEM);
    this.trained.set(problem, runs);
    const key = JSON.stringify([options, edits, notices]);
    return runs.get(key, crew, () => train({ shelf, problem, options }, edits, notices, crew));
  }

  private async open({ modelFile, source }: Saved, crew: Crew): Promise<Run> {
    const key = JSON.stringify([
      modelFile.id,
      await versionOf(modelFile),
      source && [source.id, await versionOf(source)],
    ]);
    return this.opened.get(key, crew, async () => {
      const saved = await this.readModel(modelFile, crew);
      const { nodes: _nodes, ensemble: _ensemble, ...head } = saved;
      const basis = source && (await this.unchangedBasis(saved, source, crew));
      return {
        model: loadModel(saved, basis?.problem.signature.features),
        head,
        notices: basis ? [...basis.shelf.table.notices, ...basis.problem.notices] : [],
        editsApplied: (saved.edits ?? []).map(() => true),
        basis,
        saved,
        sourceState: basis ? "same" : source ? "changed" : saved.source && "absent",
      };
    });
  }

  private async unchangedBasis(saved: SavedModel, source: Source, crew: Crew): Promise<Basis | undefined> {
    try {
      if (!saved.options || (await hashSource(source, crew)) !== saved.source?.sha256) return undefined;
      const options = { ...saved.options, features: saved.columns.map(({ name }) => name) };
      const { shelf, problem } = await this.basisOf({ source, reading: saved.reading, options }, crew);
      return fits(problem, saved) ? { shelf, problem, options: resolveOptions(saved.options, problem)[0] } : undefined;
    } catch (error) {
      // The tree is still worth drawing.
      if (error instanceof InputError || error instanceof UsageError) return undefined;
      throw error;
    }
  }
}

export function basisOf({ basis, sourceState }: Run): Basis {
  if (basis) return basis;
  throw new InputError(
    sourceState === "changed"
      ? "The table has changed since this tree was saved. Retrain the tree to look into its rows."
      : "This needs the table that the tree was trained on, which was not found.",
  );
}

export function studyOf(run: Run, crew: Crew): Study {
  const { problem, options } = basisOf(run);
  const trainer = new Trainer(problem, crew);
  return { trainer, options, model: run.model, ...trainer.kept.dealer.main(options) };
}
