// Stands in for a panel whose deferred script did not arrive, as when a remote connection drops.
import type { VNode } from "preact";
import { LinkButton } from "../controls";
import { act } from "../host";
import { Message } from "../parts";

export function LoadFailure(): VNode {
  return (
    <main class="messages">
      <Message level="error" actions={<LinkButton onClick={() => act({ name: "reload" })}>Load it again</LinkButton>}>
        This panel did not finish loading. Its tree and your changes are kept.
      </Message>
    </main>
  );
}
