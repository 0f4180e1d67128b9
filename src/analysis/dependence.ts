// Signs that rows depend on one another, so that folds drawn at random would flatter the model.

import type { Notice } from "../base/errors";
import { countOf } from "../base/text";
import type { Trainer } from "../learn";
import type { ResolvedOptions } from "../model/options";
import { formatPercent } from "../model/words";
import { FEW_COPIES } from "./evaluate";

export function copiesWarning({ trainingSet: { rows }, foldSplitter }: Trainer, options: ResolvedOptions): Notice[] {
  const count = foldSplitter.copies(options)?.count ?? 0;
  if (count < Math.max(2, FEW_COPIES * rows.length)) return [];
  const effect =
    options.prune === "cv"
      ? "The score holds them out together, but cross-validated pruning does not, so the tree may be too large."
      : "They are held out together, so they do not flatter the score, but each counts in training.";
  const message = `${countOf(count, "row")} (${formatPercent(count / rows.length)}) are duplicates of others. ${effect}`;
  return [{ kind: "duplicate-rows", level: "warning", message, settings: ["splitCopies"] }];
}
