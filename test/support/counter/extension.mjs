import { setTimeout } from "node:timers/promises";
import { commands, Uri, workspace } from "vscode";
import { OrderedMemento } from "../../../src/editor/ordered-memento";

async function count(globalState) {
  const memento = new OrderedMemento(globalState);
  const writes = [];
  for (let turn = 0; turn < 100; turn++) {
    const key = turn % 2 ? "odd" : "even";
    writes.push(memento.update(key, { count: memento.get(key, { count: 0 }).count + 1 }));
    await setTimeout(turn % 5);
  }
  await Promise.all(writes);
  const totals = JSON.stringify(["even", "odd"].map((key) => globalState.get(key).count));
  await workspace.fs.writeFile(Uri.joinPath(workspace.workspaceFolders[0].uri, "totals.json"), Buffer.from(totals));
}

export function activate({ subscriptions, globalState }) {
  subscriptions.push(commands.registerCommand("counter.count", () => count(globalState)));
}
