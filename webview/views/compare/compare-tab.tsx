// Is one tree enough? Every kind of model on the same folds, filled in as each finishes.

import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { capitalized } from "../../../src/base/text";
import type { Comparison, Contender } from "../../../src/model/views";
import { evaluationName } from "../../../src/model/words";
import type { Recipe } from "../../../src/protocol/messages";
import { withEditsSetAside } from "../../../src/protocol/recipe";
import { Icon, LinkButton } from "../../controls";
import { Busy, Message } from "../../parts";
import { persisted } from "../../persist";
import { baseRecipe, setRecipe, shown, tab } from "../../state";
import { useQuery } from "../../use-query";
import { scoreFormat } from "../metrics";
import { ContenderTable } from "./contender-table";

/**
 * The model last opened from here, and the recipe that was being compared. While that model is on show the comparison
 * stays as it was, so the user's own tree is still in it to go back to.
 */
const visit = persisted<{ id: string; opened: Recipe | null; from: Recipe | null } | null>("comparisonVisit", null);

function Footnote({ metric, method, target }: Comparison): VNode {
  return (
    <p class="note">
      {capitalized(scoreFormat(metric).name)} for {target} by {evaluationName(method)}, on the same rows for every
      model. A line spans one standard error each way, and the band is that of the best model. Choose a model to open
      it.
    </p>
  );
}

export function CompareTab(): VNode {
  const onShow = shown.value?.recipe ?? null;
  const visiting = visit.value && JSON.stringify(visit.value.opened) === JSON.stringify(onShow) ? visit.value : null;
  const from = visiting ? visiting.from : onShow;
  const query = useQuery("compare", {}, { recipe: from });
  const { data, loading, failure } = query;

  const open = ({ id, options }: Contender): void => {
    const opened = id === "current" || !options ? from : { ...withEditsSetAside(baseRecipe.value), options };
    batch(() => {
      visit.value = { id, opened, from };
      setRecipe(opened);
      tab.value = "tree";
    });
  };
  const finished = data?.contenders.filter(({ result, skipped }) => result || skipped).length ?? 0;
  const progress = data && {
    message: `Comparing: ${finished} of ${data.contenders.length} models done`,
    share: finished / data.contenders.length,
  };
  return (
    <div class="page stack padded" aria-busy={loading}>
      <div class="outcome" aria-live="polite">
        {loading && <Busy label="Comparing models" progress={progress ?? query.progress} onCancel={query.cancel} />}
        {failure && (
          <Message
            level={failure.kind === "cancelled" ? "info" : "error"}
            actions={<LinkButton onClick={query.retry}>Compare again</LinkButton>}
          >
            {failure.kind === "cancelled" ? "The comparison was cancelled." : failure.message}
          </Message>
        )}
        {data?.verdict && (
          <p class="verdict">
            <Icon name="law" />
            {capitalized(data.verdict)}
          </p>
        )}
      </div>
      {data && <ContenderTable comparison={data} running={loading} openId={visiting?.id ?? "current"} onOpen={open} />}
      {data && <Footnote {...data} />}
    </div>
  );
}
