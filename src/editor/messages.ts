// Notifications: what happened, and for a failure, its way out.
import * as vscode from "vscode";
import { toFailure } from "../base/errors";
import { asNotification } from "./escape";

/** Buttons, by their labels. */
export type Offers = Record<string, () => unknown>;

/** Shows a notification and returns at once, since it may stay unanswered for ever. */
export function tell(level: "info" | "warning" | "error", message: string, offers: Offers = {}): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  show(asNotification(message), ...Object.keys(offers)).then((label) => label && reportingFailure(offers[label]));
}

export function reportFailure(error: unknown, offers?: Offers): void {
  const { kind, message } = toFailure(error);
  if (kind === "internal") console.error(error);
  if (kind !== "cancelled") tell("error", message, offers);
}

/** Runs work that the user started, and shows its failure as a notification. */
export async function reportingFailure<Result>(work: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await work();
  } catch (error) {
    reportFailure(error);
    return undefined;
  }
}
