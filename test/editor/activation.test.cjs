const assert = require("node:assert/strict");
const vscode = require("vscode");

exports["the extension activates"] = async () => {
  const extension = vscode.extensions.getExtension("decision-tree-explorer.decision-tree-explorer");
  await extension.activate();
  assert.ok(extension.isActive);
};
