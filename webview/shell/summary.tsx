// The line at the foot of the panel: the tree's size and scores, or the progress of training.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { countOf } from "../../src/base/text";
import { plainText, ruleWords } from "../../src/model/decisions/decision-words";
import type { Scores } from "../../src/model/format/schema";
import { formatScore, metricOf, metrics, scoreBy } from "../../src/model/metrics";
import { countLeaves, treeDepth } from "../../src/model/nodes";
import { modelName, originSentence } from "../../src/model/origin";
import type { TreeView } from "../../src/model/views";
import { evaluationName, formatPercent } from "../../src/model/words";
import { Busy } from "../parts";
import { cancelTraining, training } from "../session";
import { recipe, view } from "../state";
import { useQuery } from "../use-query";

function ScoreOnTable(): VNode | null {
  const { latest } = useQuery("scoreOnTable", {});
  if (!latest) return null;
  const { metric, scores } = latest;
  const { name, field } = metrics[metric];
  return scores[field] === undefined ? null : (
    <span title="The model may have learned from these rows, and then this flatters it.">
      {name} on this table <b>{formatScore(metric, scoreBy(metric, scores))}</b>
    </span>
  );
}

function Facts({ model, ensemble, stage, given }: TreeView): VNode {
  const { nodes, training: fit, evaluation, decision, origin } = model;
  const size = useMemo(() => `${countOf(countLeaves(nodes), "leaf", "leaves")}, depth ${treeDepth(nodes)}`, [nodes]);
  const metric = metricOf(model);
  const { name } = metrics[metric];
  const scoreOf = (scores: Scores): string => formatScore(metric, scoreBy(metric, scores));
  if (stage === "top") return <span>The top of the tree</span>;
  return (
    <>
      {ensemble && (
        <span title={origin && originSentence(origin)}>
          {modelName(origin, ensemble.method)} of {countOf(ensemble.members.length, "tree")}
        </span>
      )}
      {origin && !ensemble && <span title={originSentence(origin)}>{modelName(origin, "cart")}</span>}{" "}
      <span>{ensemble ? `${ensemble.members[ensemble.member]?.label}: ${size}` : size}</span>{" "}
      {given && <ScoreOnTable />}{" "}
      {fit && !given && (
        <span title="On the rows that it learned from, so it flatters the tree.">
          training {name} <b>{scoreOf(fit)}</b>
        </span>
      )}{" "}
      {stage === "unscored" && <span>no held-out score yet</span>}
      {evaluation && (
        <span
          title={`The ${name} on rows that it did not learn from. Doing nothing scores ${scoreOf(evaluation.baseline)}.`}
        >
          {evaluationName(evaluation)} <b>{scoreOf(evaluation)}</b>
          {evaluation.excludesEdits && <em> (without your edits)</em>}
        </span>
      )}{" "}
      {decision && (
        <span title={`${plainText(ruleWords(model))} Scores has the cutoff and the costs.`}>
          cutoff <b>{decision.cutoff > 1 ? "never met" : formatPercent(decision.cutoff)}</b>
        </span>
      )}
    </>
  );
}

export function Summary(): VNode {
  const status = training.value;
  return (
    <div class="foot">
      <p class="summary" role="status">
        {view.value && <Facts {...view.value} />}
      </p>
      {status && !status.failure && (
        <Busy label={recipe.value ? "Training" : "Opening"} progress={status.progress} onCancel={cancelTraining} />
      )}
    </div>
  );
}
