const vscode = require("vscode");

const place = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);

async function call() {
  const { tool, input } = JSON.parse(new TextDecoder().decode(await vscode.workspace.fs.readFile(place("call.json"))));
  const outcome = await vscode.lm.invokeTool(`decisionTreeExplorer_${tool}`, { input }).then(
    ({ content }) => content[0].value,
    ({ message }) => `Failed: ${message}`,
  );
  await vscode.workspace.fs.writeFile(place("answer.txt"), new TextEncoder().encode(outcome));
}

exports.activate = ({ subscriptions }) => subscriptions.push(vscode.commands.registerCommand("agent.call", call));
