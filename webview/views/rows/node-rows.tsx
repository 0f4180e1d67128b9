// The rows that reach a node.
import type { VNode } from "preact";
import { pathTo } from "../../../src/model/nodes";
import { Checkbox } from "../../controls";
import { Section } from "../../parts";
import { persisted } from "../../persist";
import { scene, view } from "../../state";
import { RowList } from "./row-list";

const wantsWrongOnly = persisted("wrongOnly", false);

export function NodeRows({ node }: { node: number }): VNode | null {
  if (!scene.value) return null;
  const { nodes, parents } = scene.value;
  const { model, given } = view.value ?? {};
  const hasClasses = model?.classes !== undefined && (!given || given.target !== undefined);
  const wrongOnly = wantsWrongOnly.value && hasClasses;
  const asked = [...pathTo(nodes, node, parents), nodes[node].split].flatMap((rule) => (rule ? [rule.column] : []));
  return (
    <Section title="Rows">
      <RowList filter={wrongOnly ? { node, wrongOnly } : { node }} label="Rows of the node" leading={asked}>
        {hasClasses && (
          <Checkbox
            label="Wrong predictions only"
            value={wrongOnly}
            onChange={(value) => {
              wantsWrongOnly.value = value;
            }}
          />
        )}
      </RowList>
    </Section>
  );
}
