// The entry point of the notebook renderer, which draws the outputs of `show_tree`.
import { render } from "preact";
import type { DrawReply, FromRenderer } from "../../src/protocol/notebook";
import { measureGlyphsIn } from "../glyphs";
import base from "../styles/base.css";
import tree from "../styles/tree.css";
import { type Editor, InlineModel } from "./inline-model";
import own from "./notebook.css";

/** The parts of VS Code's interface for renderers that are used. There is no messaging where no editor is behind it. */
interface RendererContext {
  postMessage?(message: FromRenderer): void;
  onDidReceiveMessage?(listener: (reply: DrawReply) => void): void;
}

interface OutputItem {
  id: string;
  json(): unknown;
}

interface Renderer {
  renderOutputItem(item: OutputItem, element: HTMLElement): void;
  /** With no id, all of them. */
  disposeOutputItem(id?: string): void;
}

function editorFor(context: RendererContext): (output: unknown) => Editor {
  const waiting = new Map<number, (reply: DrawReply) => void>();
  let lastId = 0;
  context.onDidReceiveMessage?.((reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  return (output) => ({
    draw: (member) =>
      new Promise((resolve) => {
        const id = ++lastId;
        if (!context.postMessage) return resolve({ id, failure: "Open the notebook itself to see this model." });
        waiting.set(id, resolve);
        context.postMessage({ type: "draw", id, output, member });
      }),
    open: () => context.postMessage?.({ type: "open", output }),
  });
}

export function activate(context: RendererContext): Renderer {
  const editorOf = editorFor(context);
  const roots = new Map<string, ShadowRoot>();
  const styles = new CSSStyleSheet();
  styles.replaceSync(base + tree + own);
  measureGlyphsIn(getComputedStyle(document.documentElement).getPropertyValue("--vscode-font-family"));

  function disposeOutputItem(id?: string): void {
    for (const [each, root] of roots) {
      if (id !== undefined && each !== id) continue;
      render(null, root);
      roots.delete(each);
    }
  }

  return {
    renderOutputItem(item, element) {
      disposeOutputItem(item.id);
      // All of a notebook's outputs share one page, and their styles must not meet ours.
      const frame = document.createElement("div");
      const root = frame.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [styles];
      element.replaceChildren(frame);
      roots.set(item.id, root);
      render(<InlineModel editor={editorOf(item.json())} />, root);
    },
    disposeOutputItem,
  };
}
