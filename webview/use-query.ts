// Asks the engine for what a component shows, and stops asking when the component no longer wants it.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../src/base/errors";
import type { Progress } from "../src/base/executor";
import type { Reply, TableQuestion } from "../src/engine/api";
import { isForNumbers } from "../src/model/options";
import { isAboutTable, type QueryArguments, type QueryMethod, type Recipe } from "../src/protocol/messages";
import { CANCELLED, call } from "./call";
import { baseRecipe, recipe, revision, shown } from "./state";

export interface Query<Data> {
  /** The answer to the present question, or its latest partial result while `loading`. */
  data?: Data;
  /** `data`, or else the answer to the question before, for showing without a flicker. */
  latest?: Data;
  loading: boolean;
  failure?: Failure;
  progress?: Progress;
  /** Keeps any partial result, and sets a failure of the kind `cancelled`. */
  cancel(): void;
  retry(): void;
}

type Outcome<Data> = Pick<Query<Data>, "data" | "failure" | "progress"> & { key?: string; done?: boolean };

/** Their answers are the same whichever of an ensemble's trees is on show. */
const ABOUT_WHOLE_MODEL: QueryMethod[] = [
  "compare",
  "describeEnsemble",
  "sizeCurve",
  "waterfall",
  "contributionSummary",
  "partialDependence",
];

/** The options that a table's description depends on. The target matters only to derived columns. */
function tableOptions(asked: Recipe | null): TableQuestion["options"] {
  const { where, derive, target, task, categorical, criterion, exposure, prune, algorithm, ccpAlpha } = (
    asked ?? baseRecipe.value
  ).options;
  return {
    where,
    derive,
    target,
    // These decide whether an identifier that repeats a little is left out.
    prune,
    algorithm,
    ccpAlpha,
    task,
    categorical,
    criterion: isForNumbers(criterion) ? criterion : undefined,
    exposure,
  };
}

/**
 * Null arguments ask nothing. A question is about the tree on show, so node numbers and `member` agree with the
 * drawing. Those about the table or all its rows follow the recipe being asked for, so they work when training fails.
 * `options.recipe` asks about another one.
 */
export function useQuery<Name extends QueryMethod>(
  method: Name,
  args: QueryArguments<Name> | null,
  options: { recipe?: Recipe | null } = {},
): Query<Reply<Name>> {
  const isAboutWhole = isAboutTable(method) || ABOUT_WHOLE_MODEL.includes(method);
  const isAboutAllRows = (method === "rankColumns" || method === "describeColumn") && !(args && "node" in args);
  const about =
    isAboutTable(method) || isAboutAllRows
      ? { recipe: recipe.value, revision: revision.value, member: 0 }
      : shown.value;
  const asked = options.recipe === undefined ? (about?.recipe ?? null) : options.recipe;
  const added = isAboutTable(method) ? { options: tableOptions(asked) } : isAboutWhole ? {} : { member: about?.member };
  const fullArgs = args && { ...added, ...args };

  const [attempt, setAttempt] = useState(0);
  const subject = isAboutTable(method) ? asked?.reading : asked;
  const key = fullArgs && about ? JSON.stringify([method, fullArgs, subject, about.revision, attempt]) : undefined;
  const [outcome, setOutcome] = useState<Outcome<Reply<Name>>>({});
  const latest = useRef<Reply<Name> | undefined>(undefined);
  const stop = useRef<(() => void) | undefined>(undefined);

  const update = (change: Outcome<Reply<Name>>): void =>
    setOutcome((before) => ({ ...(before.key === key && before), ...change, key }));

  // The key stands for everything else that the question depends on.
  useEffect(() => {
    if (!key || !fullArgs) return undefined;
    stop.current = call(method, asked, fullArgs, {
      onReply: (data) => update({ data, done: true, failure: undefined }),
      onPartial: (data) => update({ data }),
      onProgress: (progress) => update({ progress }),
      onFailure: (failure) => update({ failure, done: true }),
    });
    return stop.current;
  }, [key]);

  const { data, failure, progress, done }: Outcome<Reply<Name>> = key && outcome.key === key ? outcome : {};
  if (data !== undefined || failure || !key) latest.current = data;
  return {
    data,
    latest: latest.current,
    loading: key !== undefined && !done,
    failure,
    progress,
    cancel: () => {
      stop.current?.();
      update({ failure: CANCELLED, done: true });
    },
    retry: () => setAttempt((count) => count + 1),
  };
}
