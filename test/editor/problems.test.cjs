const assert = require("node:assert/strict");
const vscode = require("vscode");
const { eventually, open, read, replace, run, write } = require("./support.cjs");

exports["once a table is trained on, its bad cells are in the Problems list until they are mended"] = async () => {
  const table = await open(
    "flawed.csv",
    read("iris.csv").replace("4.7,3.2", "4.7,wide").replace("4.6,3.1", "tall,3.1"),
  );
  const marked = () => vscode.languages.getDiagnostics(table.uri).map(({ range }) => table.getText(range));
  assert.deepEqual(marked(), []);
  await run("train", {});
  await eventually(() => assert.deepEqual(marked(), ["wide", "tall"]));

  await vscode.window.tabGroups.close(vscode.window.tabGroups.all[1].tabs[0]);
  await replace(table, "wide", "3.2");
  await eventually(() => assert.deepEqual(marked(), ["tall"]));
  await table.save();
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(table.uri), []));
};

exports["Problems follow a renamed table, and end with its tree if the table has no tab"] = async () => {
  const before = write("before.csv", read("iris.csv").replace("4.7,3.2", "4.7,wide"));
  const after = vscode.Uri.joinPath(before, "../after.csv");
  const counts = () => [before, after].map((uri) => vscode.languages.getDiagnostics(uri).length);
  await run("train", { file: before });
  await eventually(() => assert.deepEqual(counts(), [1, 0]));
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(before, after);
  await vscode.workspace.applyEdit(edit);
  await eventually(() => assert.deepEqual(counts(), [0, 1]));
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  await eventually(() => assert.deepEqual(counts(), [0, 0]));
};
