// What the Check and Changes views share: the other file's name, the verdict, and the way to a node.
import { batch } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import type { Notice } from "../../../src/base/errors";
import { Icon, IconButton, LinkButton } from "../../controls";
import { act } from "../../host";
import { Message } from "../../parts";
import { tab } from "../../state";
import { inspect } from "../../tree/tree-state";
import { otherFile, showOtherFile } from "./other-file";

export function OtherFileBar({ lead, onRefresh }: { lead: string; onRefresh(): void }): VNode {
  const { name = "", method = "check" } = otherFile.value ?? {};
  return (
    <div class="other-file padded">
      <span class="ellipsis" title={name}>
        <span class="muted">{lead}</span> <b>{name}</b>
      </span>
      <LinkButton onClick={() => act({ name: method })}>Choose another…</LinkButton>
      <span class="spacer" />
      <IconButton icon="refresh" label="Read it again" onClick={onRefresh} />
      <IconButton icon="close" label="Close this view" onClick={() => showOtherFile(null)} />
    </div>
  );
}

interface FindingProps {
  icon: string;
  notices: Notice[];
  children: ComponentChildren;
}

export function Finding({ icon, notices, children }: FindingProps): VNode {
  return (
    <div class="stack padded">
      <p class={`finding ${icon}`} role="status">
        <Icon name={icon} />
        <span>{children}</span>
      </p>
      {notices
        .filter(({ level }) => level === "warning")
        .map(({ message }) => (
          <Message key={message} level="warning">
            {message}
          </Message>
        ))}
    </div>
  );
}

export function showNode(node: number): void {
  batch(() => {
    tab.value = "tree";
    inspect(node);
  });
}
