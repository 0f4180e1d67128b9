// The engine on the calling thread, for a program that has nothing else to do meanwhile.
import { type Crew, type Progress, sharedArray } from "../base/crew";
import type { Notice } from "../base/problems";
import type { Source } from "../base/reading";
import type { SavedModel } from "../model/format";
import { treesOf } from "../model/model";
import { leafCount } from "../model/tree";
import type { Method, Reply, Request, Training } from "./api";
import { createHandlers, type Handlers } from "./methods";
import { Pool } from "./pool";
import { type PredictFileRequest, predictFile } from "./predict-file";
import { Runs } from "./runs";
import { outlineOf, savedText } from "./saved-form";

export { svgToPng } from "../export/png";
export { writeWhole } from "../table/output";

export interface Trained {
  /** A single tree in full; an ensemble without its trees. */
  outline(): SavedModel;
  size: { trees: number; leaves: number };
  notices: Notice[];
  timings: { readMs: number; fitMs: number; scoreMs: number };
  /** The file's text, in pieces. `sourcePath` is the table's path from where the model will be kept. */
  save(sourcePath?: string): Promise<Iterable<string>>;
}

export class DirectEngine {
  private readonly runs = new Runs();
  private readonly handlers: Handlers = createHandlers(this.runs);
  private readonly pool: Pool;
  private readonly crew: Crew;

  /** `workerFile` is the bundle of worker.ts. It is not needed for one thread. */
  constructor(workerFile: string, threads: number, onProgress: (progress: Progress) => void = () => {}) {
    this.pool = new Pool(workerFile, threads);
    this.crew = this.pool.crew(sharedArray(Int32Array, 1), onProgress);
  }

  call<Name extends Method>(
    method: Name,
    request: Request<Name>,
    onPartial: (partial: Reply<Name>) => void = () => {},
  ): Promise<Reply<Name>> {
    return (this.handlers[method] as Handlers[Name])(request, this.crew, onPartial);
  }

  /** Reads a table for the calls that follow. Returns the milliseconds that took. */
  async read(training: Training): Promise<number> {
    const started = performance.now();
    await this.runs.library.open(training, this.crew);
    return performance.now() - started;
  }

  /** What reading the table and choosing its columns had to say. */
  async notices(training: Training): Promise<Notice[]> {
    const { shelf, problem, notices } = await this.runs.basisOf(training, this.crew);
    return [...shelf.table.notices, ...problem.notices, ...notices];
  }

  async train(training: Training): Promise<Trained> {
    const readMs = await this.read(training);
    const readAt = performance.now();
    const run = await this.runs.of(training, this.crew);
    const { model, notices, scoreMs = 0 } = run;
    const timings = { readMs, fitMs: performance.now() - readAt - scoreMs, scoreMs };
    const trees = treesOf(model.predictor);
    return {
      outline: () => outlineOf(run),
      size: { trees: trees.length, leaves: trees.reduce((leaves, tree) => leaves + leafCount(tree), 0) },
      notices,
      timings,
      save: (sourcePath) => savedText(run, sourcePath, this.crew),
    };
  }

  async predict(modelFile: Source, request: PredictFileRequest): Promise<Reply<"predict">> {
    return predictFile(await this.runs.readModel(modelFile, this.crew), request, this.crew);
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
