// Tries an expression on the table while it is being typed, and once more when it is entered.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../../src/base/errors";
import type { ExpressionTrial } from "../../src/model/views";
import { call } from "../call";
import { baseRecipe, revision } from "../state";

export interface Question {
  option: "where" | "derive";
  /** The definitions that the expression may build on. */
  derive: string[];
  text: string;
}

export interface Outcome {
  text: string;
  trial?: ExpressionTrial;
  failure?: Failure;
  /** The user asked for it, and is not merely pausing. */
  isEntered: boolean;
}

const PAUSE_MS = 250;

/** With `isWanted`, the outcome follows the text after each pause. `enter` asks at once, and reports only a success. */
export function useTrial(
  { option, derive, text }: Question,
  isWanted: boolean,
): [outcome: Outcome | undefined, enter: (onSuccess: (trial: ExpressionTrial) => void) => void] {
  const [outcome, setOutcome] = useState<Outcome | undefined>(undefined);
  const stop = useRef<(() => void) | undefined>(undefined);
  const ask = (onSuccess?: (trial: ExpressionTrial) => void): void => {
    stop.current?.();
    const about = { text, isEntered: onSuccess !== undefined };
    const recipe = { ...baseRecipe.value, options: { derive } };
    stop.current = call(
      "tryExpression",
      recipe,
      { option, text },
      {
        onReply: (trial) => (onSuccess ? onSuccess(trial) : setOutcome({ ...about, trial })),
        onFailure: (failure) => setOutcome({ ...about, failure }),
      },
    );
  };
  // Before the next key, so that a pause's question cannot replace the one that Enter asks.
  useLayoutEffect(() => {
    const timer = isWanted ? setTimeout(ask, PAUSE_MS) : undefined;
    stop.current = () => clearTimeout(timer);
    if (!isWanted) setOutcome(undefined);
    return () => stop.current?.();
  }, [text, isWanted, JSON.stringify(derive), revision.value]);
  return [isWanted ? outcome : undefined, ask];
}
