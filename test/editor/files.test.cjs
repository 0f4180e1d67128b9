const assert = require("node:assert/strict");
const { readdirSync, rmSync, symlinkSync } = require("node:fs");
const vscode = require("vscode");
const { eventually, hover, open, path, read, replace, run, tabLabels, write } = require("./support.cjs");

const closeAll = () => vscode.commands.executeCommand("workbench.action.closeAllEditors");

/** Trains on a sample of iris without one column, and leaves those choices remembered. */
async function rememberChoices(file) {
  write(file, read("iris.csv"));
  await run("train", { file, options: { ignore: ["petal_length"] }, reading: { sample: { rows: 30, seed: 0 } } });
  await closeAll();
  assert.deepEqual(await choicesOf(file), [["petal_length"], 30]);
}

async function choicesOf(file) {
  const { options, nodes } = await run("train", { file, show: false });
  return [options.ignore, nodes[0].rows];
}

exports["a new file under a deleted table's name starts afresh"] = async () => {
  await rememberChoices("deleted.csv");
  const edit = new vscode.WorkspaceEdit();
  edit.deleteFile(vscode.Uri.file(path("deleted.csv")));
  await vscode.workspace.applyEdit(edit);
  write("deleted.csv", read("iris.csv"));
  assert.deepEqual(await choicesOf("deleted.csv"), [undefined, 150]);
};

exports["a table that another program replaces keeps only the choices that suit its header"] = async () => {
  await rememberChoices("replaced.csv");
  rmSync(path("replaced.csv"));
  write("replaced.csv", read("iris.csv"));
  assert.deepEqual(await choicesOf("replaced.csv"), [["petal_length"], 150]);
  rmSync(path("replaced.csv"));
  write("replaced.csv", read("iris.csv").replace("sepal_width", "width"));
  assert.deepEqual(await choicesOf("replaced.csv"), [undefined, 150]);
};

exports["a filter, a derived column and a cutoff are remembered for their table"] = async () => {
  write("asked.csv", read("iris.csv"));
  const options = { derive: ["wide = sepal_width > 3"], where: "petal_width > 1", positive: "virginica", cutoff: 0.3 };
  await run("train", { file: "asked.csv", options });
  await closeAll();
  const again = (await run("train", { file: "asked.csv", show: false })).options;
  assert.deepEqual(again, { ...again, ...options });
};

exports["hovers go on when an ignored column is renamed, and a program's wrong name is an error"] = async () => {
  const table = await open("ignoring.csv", read("iris.csv"));
  await assert.rejects(run("train", { options: { ignore: ["petal"] } }), /no column "petal"/);
  await run("train", { options: { ignore: ["petal_length"] } });
  await replace(table, "petal_length", "stalk");
  await eventually(async () => assert.match(await hover(table, "stalk"), /stalk ≤ 2\.45/));
};

exports["two tables of one name have different tabs"] = async () => {
  for (const year of [2023, 2024]) {
    write(`${year}/data.csv`, read("iris.csv"));
    await run("train", { file: `${year}/data.csv` });
  }
  await eventually(() => assert.deepEqual(tabLabels().flat().sort(), ["Tree: 2023/data.csv", "Tree: 2024/data.csv"]));
};

exports["no command replaces a table, under any of its names"] = async () => {
  write("guarded/own.csv", read("iris.csv"));
  write("guarded/other.csv", "a,b\n1,2\n");
  const model = await run("save", { file: "guarded/own.csv", out: "guarded/own.tree.json" });
  symlinkSync(path("guarded"), path("linked"), "junction");
  const refusals = [
    ["save", { file: "guarded/own.csv", out: "guarded/other.csv" }],
    ["export", { model, format: "rules", out: "guarded/own.csv" }],
    ["export", { model, format: "rules", out: model }],
    ["predict", { model, input: "iris.csv", out: "linked/own.csv" }],
  ];
  for (const [command, argument] of refusals) await assert.rejects(run(command, argument), /would replace/);
  assert.deepEqual([read("guarded/own.csv"), read("guarded/other.csv")], [read("iris.csv"), "a,b\n1,2\n"]);
  assert.deepEqual(readdirSync(path("guarded")).sort(), ["other.csv", "own.csv", "own.tree.json"]);
};

exports["exported code is named after its table, and not after a file that is there"] = async () => {
  write("named.csv", read("iris.csv"));
  write("named_tree.py", "mine");
  const text = await run("export", { file: "named.csv", format: "python" });
  const { document } = vscode.window.activeTextEditor;
  assert.deepEqual([tabLabels().flat(), document.languageId], [["named_tree_2.py"], "python"]);
  await document.save();
  await eventually(() => assert.equal(read("named_tree_2.py").replaceAll("\r", ""), text));
  assert.equal(read("named_tree.py"), "mine");
};
