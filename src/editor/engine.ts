// The window's one engine, and long calls to it that the user can watch and cancel.
import * as vscode from "vscode";
import { host } from "#host";
import { platform } from "#platform";
import { Cancelled } from "../base/errors";
import type { Progress } from "../base/executor";
import type { Engine } from "../engine/api";
import { threadedEngine } from "../engine/threads/client";
import { oneWorkerEngine } from "../engine/threads/one-worker";
import { startWorker } from "../platform/browser/worker";
import { context } from "./context";
import { asNotification } from "./escape";

/** Work that ends sooner shows no notification, which would only flash. */
const QUIET_MS = 400;

let started: Engine | undefined;

function readBundle(name: string): Thenable<Uint8Array> {
  return vscode.workspace.fs.readFile(vscode.Uri.joinPath(context.extensionUri, "dist", name));
}

export function engine(): Engine {
  if (!started) {
    started =
      host.system === "browser"
        ? oneWorkerEngine((onExit) => startWorker(readBundle, onExit))
        : threadedEngine({ workerFile: context.asAbsolutePath("dist/worker.js"), threads: platform.cores() });
    context.subscriptions.push(started);
  }
  return started;
}

export interface Watched {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** The work also stops when the `caller` is cancelled. */
export async function withProgress<Result>(
  title: string,
  work: (call: Watched) => Promise<Result>,
  caller?: vscode.CancellationToken,
): Promise<Result> {
  if (caller?.isCancellationRequested) throw new Cancelled();
  const controller = new AbortController();
  const listener = caller?.onCancellationRequested(() => controller.abort());
  let bar: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  let shownShare = 0;
  const result = work({
    signal: controller.signal,
    onProgress({ message, share }) {
      if (!bar) return;
      // A bar cannot move back, so a later stage shows once it passes the earlier one.
      const step = Math.max(0, (share ?? 0) - shownShare);
      shownShare += step;
      bar.report({ message: asNotification(message), increment: step ? step * 100 : undefined });
    },
  });
  const timer = setTimeout(() => {
    const options = { title: asNotification(title), location: vscode.ProgressLocation.Notification, cancellable: true };
    vscode.window.withProgress(options, (progress, token) => {
      bar = progress;
      token.onCancellationRequested(() => controller.abort());
      return Promise.allSettled([result]);
    });
  }, QUIET_MS);
  return result.finally(() => {
    clearTimeout(timer);
    listener?.dispose();
  });
}
