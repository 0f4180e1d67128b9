const assert = require("node:assert/strict");
const { mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { setTimeout } = require("node:timers/promises");
const vscode = require("vscode");

const path = (name) => join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);
const read = (name) => readFileSync(path(name), "utf8");
const run = (name, argument) => vscode.commands.executeCommand(`decisionTreeExplorer.${name}`, argument);

function write(name, content) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), content);
  return vscode.Uri.file(path(name));
}

async function open(name, content) {
  if (content !== undefined) write(name, content);
  return (await vscode.window.showTextDocument(vscode.Uri.file(path(name)), { viewColumn: 1 })).document;
}

async function replace(document, before, after) {
  const at = document.getText().indexOf(before);
  assert.ok(at >= 0, `${before} is in the document`);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(at), document.positionAt(at + before.length)), after);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** The Markdown of our hover on the first place where `text` stands; empty if there is none. */
async function hoverMarkdown(document, text) {
  const at = document.getText().indexOf(text);
  assert.ok(at >= 0, `${text} is in the document`);
  const hovers = await vscode.commands.executeCommand(
    "vscode.executeHoverProvider",
    document.uri,
    document.positionAt(at + 1),
  );
  return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join("\n");
}

/** The same as it reads, without escapes, emphasis, addresses and the chart. */
async function hover(document, text) {
  const markdown = await hoverMarkdown(document, text);
  return markdown
    .replace(/\]\((command|data):[^)]*\)/g, "]")
    .replace(/\\(.)|\*\*|&nbsp;&nbsp;/g, "$1")
    .replaceAll("&nbsp;", " ");
}

/** Repeats `check` until it stops throwing. */
async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function withSettings(settings, work) {
  const update = (name, value) =>
    vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Workspace);
  for (const [name, value] of Object.entries(settings)) await update(name, value);
  try {
    await work();
  } finally {
    for (const name of Object.keys(settings)) await update(name, undefined);
  }
}

const tabLabels = () => vscode.window.tabGroups.all.map(({ tabs }) => tabs.map(({ label }) => label));

module.exports = { eventually, hover, hoverMarkdown, open, path, read, replace, run, tabLabels, withSettings, write };
