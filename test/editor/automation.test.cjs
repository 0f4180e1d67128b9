const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const vscode = require("vscode");
const { eventually, open, path, read, replace, run, tabLabels, withSettings, write } = require("./support.cjs");

const sepals = { features: ["sepal_length", "sepal_width"], criterion: "entropy", maxDepth: 3, prune: "none" };

exports["train returns the model, and opens its panel unless told not to"] = async () => {
  const model = await run("train", { file: "iris.csv", options: sepals, show: false });
  assert.equal(model.nodes[0].split.threshold, 5.55);
  assert.equal(model.training.accuracy, 121 / 150);
  assert.deepEqual(tabLabels(), [[]]);
  await open("penguins.csv");
  assert.equal(JSON.parse(await run("train", { options: { target: "island" }, json: true })).target, "island");
  await eventually(() => assert.deepEqual(tabLabels(), [["penguins.csv"], ["Tree: penguins.csv"]]));
};

exports["a wrong argument or a bad table throws a message that says what to do"] = async () => {
  write("empty.csv", "");
  write("lone.csv", "a\n1\n2\n");
  const refusals = [
    ["train", { file: "iris.csv", depth: 2 }, /no argument "depth". It takes file, options/],
    ["train", { file: "iris.csv", options: { maxDepth: -1 } }, /Maximum depth must be a whole number/],
    ["train", { file: "iris.csv", options: { target: "colour" } }, /colour/],
    ["train", { file: 3 }, /"file" is wrong/],
    ["train", {}, /No table is open/],
    ["train", { file: "absent.csv" }, /no such file/],
    ["train", { file: "empty.csv" }, /empty/],
    ["train", { file: "lone.csv" }, /one column/],
    ["save", { file: "iris.csv" }, /"out" is needed/],
    ["save", { file: "iris.csv", out: "iris.csv" }, /would replace iris\.csv/],
    ["predict", { file: "iris.csv", input: "penguins.csv", out: "penguins.csv" }, /would replace penguins\.csv/],
    ["export", { file: "iris.csv", format: "cobol" }, /"format" is wrong/],
    ["export", { file: "iris.csv", model: "iris.tree.json", format: "sql" }, /either "model", or "file"/],
  ];
  for (const [command, argument, message] of refusals) await assert.rejects(run(command, argument), message);
};

exports["settings give the defaults, where they suit the task and the arguments"] = async () => {
  const trained = (file, options) => run("train", { file, options, show: false });
  const settings = { "decisionTreeExplorer.training.maxDepth": 1, "decisionTreeExplorer.training.criterion": "error" };
  await withSettings(settings, async () => {
    const { nodes } = await trained("iris.csv");
    assert.equal(nodes.length, 3);
    assert.equal(nodes[2].impurity, 0.5);
    assert.equal((await trained("iris.csv", { maxDepth: 2 })).nodes.length, 5);
    assert.equal((await trained("iris.csv", { algorithm: "id3" })).nodes[0].impurity.toFixed(3), "1.585");
    assert.equal((await trained("diabetes.csv")).nodes.length, 3);
  });
  await withSettings({ "decisionTreeExplorer.training.minLeaf": 0 }, () =>
    assert.rejects(trained("iris.csv"), /In the settings.*Minimum leaf/),
  );
};

exports["unsaved edits and untitled documents are what is trained on"] = async () => {
  const threshold = async () => (await run("train", { show: false })).nodes[0].split.threshold;
  await replace(await open("unsaved.csv", "size,kind\n1,a\n3,b\n"), "3,b", "9,b");
  assert.equal(await threshold(), 5);
  assert.equal(read("unsaved.csv"), "size,kind\n1,a\n3,b\n");
  const rows = Array.from({ length: 100_000 }, (_, size) => `${size};${size < 99_990 ? "é" : "😀"}`);
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content: `size;kind\n${rows.join("\n")}` }),
  );
  const { nodes, classes } = await run("train", { show: false, options: { prune: "none", folds: 0 } });
  assert.deepEqual([classes, nodes[0].counts, nodes[0].split.threshold], [["é", "😀"], [99_990, 10], 99_989.5]);
};

exports["a file that is not open is decoded as the editor would"] = async () => {
  const text = "size,kind\n1,süß\n8,sauer\n";
  const classes = async (file) => (await run("train", { file, show: false })).classes;
  write("wide.csv", Buffer.from(`\ufeff${text}`, "utf16le"));
  assert.deepEqual(await classes("wide.csv"), ["sauer", "süß"]);
  write("western.csv", Buffer.from(text, "latin1"));
  write("western-large.csv", Buffer.from(text + "8,sauer\n".repeat(300_000), "latin1"));
  await assert.rejects(classes("western-large.csv"), /Reopen with Encoding/);
  await withSettings({ "files.encoding": "windows1252" }, async () => {
    assert.deepEqual(await classes("western.csv"), ["sauer", "süß"]);
    assert.deepEqual(await classes("western-large.csv"), ["sauer", "süß"]);
  });
};

exports["a saved tree records where its table is, and predicts and exports"] = async () => {
  const model = "deep/er/sepals.tree.json";
  assert.equal(await run("save", { file: "iris.csv", options: sepals, out: model }), path(model));
  assert.equal(JSON.parse(read(model)).source.path, "../../iris.csv");

  const report = await run("predict", { model, input: "iris.csv", out: "out/predicted.csv" });
  assert.deepEqual([report.rows, report.scores.accuracy], [150, 121 / 150]);
  assert.match(read("out/predicted.csv").split("\n")[1], /^5\.1,3\.5,1\.4,0\.2,setosa,setosa,/);

  await run("export", { model, format: "javascript", out: "out/tree.mjs" });
  const { predict } = await import(pathToFileURL(path("out/tree.mjs")));
  assert.equal(predict({ sepal_length: 5, sepal_width: 3.5 }), "setosa");
  assert.match(
    await run("export", { model, format: "sql", dialect: "mysql", table: "flowers", show: false }),
    /`sepal_length`.*flowers/s,
  );
  const exported = (choices) => run("export", { model, ...choices, show: false });
  assert.match(await exported({ format: "sql", details: true, plain: true }), /Plain form.*AS probability_setosa/s);
  assert.match(await exported({ format: "svg", slide: true, title: "Sepals" }), />Sepals</);
  assert.deepEqual(tabLabels(), [[]]);

  assert.equal((await run("open", { model })).rootTitle, "sepal_length ≤ 5.55");
  assert.match(await run("export", { format: "python" }), /def predict/);
  assert.equal(vscode.window.activeTextEditor.document.languageId, "python");
};

exports["a PNG is drawn by a panel, which opens for it"] = async () => {
  await run("export", { file: "iris.csv", format: "png", out: "out/iris.png" });
  const png = readFileSync(path("out/iris.png"));
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.ok(png.readUInt32BE(16) > 500 && png.length > 10_000);
};

exports["compare returns each model's score and a verdict"] = async () => {
  const { contenders, verdict } = await run("compare", { file: "iris.csv", show: false });
  assert.equal(contenders.find(({ id }) => id === "baseline").result.score.toFixed(3), "0.333");
  assert.ok(contenders.filter(({ result }) => result?.score > 0.9).length >= 7);
  assert.match(verdict, /tree/);
};

exports["the scikit-learn function goes above the cursor's line, at its indentation"] = async () => {
  const document = await open("fit.py", "def main():\n    fit()\n");
  vscode.window.activeTextEditor.selection = new vscode.Selection(1, 6, 1, 6);
  await run("insertScikitLearnFunction");
  assert.match(
    document.getText(),
    /^def main\(\):\n {4}def _tree_functions\(.*\n {8}def save_tree\(.*\n {4}save_tree, show_tree = .*\n {4}fit\(\)\n$/s,
  );
};

exports["check and diff return their findings"] = async () => {
  const stump = { file: "iris.csv", options: { prune: "none", maxDepth: 1 } };
  const { status, leaves } = await run("check", { ...stump, input: "iris.csv", show: false });
  assert.deepEqual([status, leaves.map(({ now }) => now.rows)], ["holds", [50, 100]]);
  await run("save", { ...stump, out: "stump.tree.json" });
  const deeper = { file: "iris.csv", options: { prune: "none", maxDepth: 2 }, show: false };
  assert.equal((await run("diff", { ...deeper, older: "stump.tree.json" })).answers.changed, 46);
  await assert.rejects(run("diff", deeper), /has not been saved/);
};
