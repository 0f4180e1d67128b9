// Passes the page's questions to the engine, and the answers back unparsed.
import * as vscode from "vscode";
import { toFailure } from "../../base/errors";
import type { Request } from "../../engine/api";
import { isAboutTable, type QueryMethod, type QueryRequest, type ToPanel } from "../../protocol/messages";
import { engine } from "../engine";
import { otherFileRequest } from "../files/other-file";
import { subjectOf, tableRequestOf } from "../files/tree-files";
import type { TreeFilesWatcher } from "../files/watcher";

/** No query of a page has this id. */
const AHEAD = 0;

export class Queries {
  private readonly running = new Map<number, { controller: AbortController; isOrphan?: boolean }>();

  constructor(
    private readonly files: TreeFilesWatcher,
    private readonly post: (message: ToPanel) => void,
  ) {}

  /** Says whether the page got an answer. */
  async answer({ id, method, recipe, arguments: given }: QueryRequest): Promise<boolean> {
    const controller = new AbortController();
    this.running.set(id, { controller });
    try {
      const inputs = await this.files.current();
      const about = isAboutTable(method) ? tableRequestOf(inputs, recipe) : { subject: subjectOf(inputs, recipe) };
      const { other = "" } = given as { other?: string };
      const against =
        (method === "check" || method === "diff") &&
        (await otherFileRequest(method, vscode.Uri.parse(other), inputs, recipe));
      const json = await engine().callEncoded(method, { ...given, ...about, ...against } as Request<QueryMethod>, {
        signal: controller.signal,
        onProgress: (progress) => this.post({ type: "progress", id, progress }),
        onPartial: (partial) => this.post({ type: "partial", id, json: partial }),
      });
      this.post({ type: "reply", id, json });
      return !controller.signal.aborted;
    } catch (error) {
      this.post({ type: "failure", id, failure: toFailure(error) });
      return false;
    } finally {
      this.running.delete(id);
    }
  }

  /** The page was replaced. Its work goes on, since the new page will ask the same, until that one cancels anything. */
  orphanAll(): void {
    for (const query of this.running.values()) query.isOrphan = true;
  }

  /** Work that was begun before the page, which will ask the same. */
  adopt(controller: AbortController): void {
    this.running.get(AHEAD)?.controller.abort();
    this.running.set(AHEAD, { controller, isOrphan: true });
  }

  cancel(cancelled: number): void {
    for (const [id, { controller, isOrphan }] of this.running) if (id === cancelled || isOrphan) controller.abort();
  }

  dispose(): void {
    for (const { controller } of this.running.values()) controller.abort();
  }
}
