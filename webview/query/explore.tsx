// "Explore this node": its rule becomes the filter, so that a new tree is grown and scored on its rows alone.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { TableSummary } from "../../src/model/views";
import { withOption } from "../../src/protocol/change-option";
import { withEditsSetAside } from "../../src/protocol/recipe";
import { call } from "../call";
import { LinkButton } from "../controls";
import { Message } from "../parts";
import { baseRecipe, isCurrent, member, recipe, setRecipe } from "../state";

export function ExploreButton({ node, table }: { node: number; table: TableSummary }): VNode {
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const stop = useRef<(() => void) | undefined>(undefined);
  useEffect(() => {
    setProblem(undefined);
    return () => stop.current?.();
  }, [node, recipe.value]);
  const explore = (): void => {
    if (!isCurrent.value) return;
    stop.current = call(
      "nodeFilter",
      recipe.value,
      { node, member: member.value },
      {
        // An edit names its node by the way from the root, which is now another node.
        onReply: (condition) => setRecipe(withEditsSetAside(withOption(baseRecipe.value, table, "where", condition))),
        onFailure: ({ message }) => setProblem(message),
      },
    );
  };
  return (
    <>
      <LinkButton onClick={explore}>Explore this node</LinkButton>
      {problem && <Message level="error">{problem}</Message>}
    </>
  );
}
