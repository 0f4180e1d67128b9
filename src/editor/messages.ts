// Notifications: what happened, and for a failure, its way out.
import * as vscode from "vscode";
import { toFailure } from "../base/problems";
import { withoutFlags } from "../base/text";
import { asNotification } from "./escape";

/** Buttons, by their labels. */
export type Offers = Record<string, () => unknown>;

/** Returns at once: a notification may stay unanswered for ever. */
export function tell(level: "info" | "warning" | "error", message: string, offers: Offers = {}): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  show(asNotification(withoutFlags(message)), ...Object.keys(offers)).then(
    (label) => label && reportingFailure(offers[label]),
  );
}

export function reportFailure(error: unknown, offers?: Offers): void {
  const { kind, message } = toFailure(error);
  if (kind === "internal") console.error(error);
  if (kind !== "cancelled") tell("error", message, offers);
}

/** For work that the user started, with nobody else to hear of its failure. */
export async function reportingFailure<Result>(work: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await work();
  } catch (error) {
    reportFailure(error);
    return undefined;
  }
}
