// Shares the extension host with the extension under test, and writes what it sees to the workspace.
const { renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout } = require("node:timers/promises");
const vscode = require("vscode");

const TICK_MS = 5;
const COLUMNS = 20;
/** Each column comes once, and never after its neighbour. */
const COLUMNS_PER_MOVE = 7;
/** The default of `editor.hover.delay`: how long the mouse rests before a hover shows. */
const HOVER_DELAY_MS = 300;
/** The time, and the processor time that all the host's threads have used, in milliseconds. */
const ticks = [];

async function timeHovers() {
  const document = await vscode.workspace.openTextDocument(vscode.window.tabGroups.activeTabGroup.activeTab.input.uri);
  setInterval(() => {
    const { user, system } = process.cpuUsage();
    ticks.push([Date.now(), (user + system) / 1000]);
  }, TICK_MS);
  // The command goes to the window and back twice, and a mouse's hover once. A narrower selector is asked first.
  let askedAt;
  vscode.languages.registerHoverProvider(
    { pattern: "**/large.csv" },
    {
      provideHover: () => {
        askedAt = performance.now();
      },
    },
  );
  const [commands, hovers] = [[], []];
  for (let turn = 0; turn < COLUMNS; turn++) {
    const column = (turn * COLUMNS_PER_MOVE) % COLUMNS;
    const line = document.lineAt(1 + column * 4999);
    const character = line.text.split(",").slice(0, column).join(",").length + 2;
    await setTimeout(HOVER_DELAY_MS);
    const start = performance.now();
    const position = new vscode.Position(line.lineNumber, character);
    const [hover] = await vscode.commands.executeCommand("vscode.executeHoverProvider", document.uri, position);
    commands.push(performance.now() - start);
    hovers.push(performance.now() - askedAt);
    if (!hover?.contents[0].value.includes(`x${column} ≤`))
      throw new Error(`No split in the hover of x${column}: ${hover?.contents[0].value.slice(0, 200)}`);
  }
  write("hovers.json", { hovers, commands, trips: await timeEmptyHovers() });
}

/** What VS Code itself takes for the command, where no provider has anything to say. */
async function timeEmptyHovers() {
  const { uri } = await vscode.workspace.openTextDocument(vscode.Uri.file(write("note.txt", "text")));
  const trips = [];
  while (trips.length < COLUMNS) {
    await setTimeout(HOVER_DELAY_MS);
    const start = performance.now();
    await vscode.commands.executeCommand("vscode.executeHoverProvider", uri, new vscode.Position(0, 0));
    trips.push(performance.now() - start);
  }
  return trips;
}

/** On a table that was never shown, so that none of it has been read. Opening it starts the engine's threads. */
async function timeColdHover() {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "unseen.csv");
  await vscode.workspace.openTextDocument(uri);
  await setTimeout(3000);
  const start = performance.now();
  const [hover] = await vscode.commands.executeCommand("vscode.executeHoverProvider", uri, new vscode.Position(1, 2));
  if (!hover?.contents[0].value.includes("x0 ≤")) throw new Error("No split in the cold hover.");
  write("cold.json", performance.now() - start);
}

function write(name, value) {
  const path = join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);
  writeFileSync(`${path}.part`, JSON.stringify(value));
  renameSync(`${path}.part`, path);
  return path;
}

exports.activate = () => {
  vscode.commands.registerCommand("probe.cold", timeColdHover);
  vscode.commands.registerCommand("probe.hovers", timeHovers);
  vscode.commands.registerCommand("probe.report", () => write("ticks.json", ticks));
};
