const assert = require("node:assert/strict");
const { readdirSync, readFileSync } = require("node:fs");
const vscode = require("vscode");
const { eventually, path, read, run, tabLabels, write } = require("./support.cjs");

async function text(tool, input, options = {}, token = undefined) {
  const { content } = await vscode.lm.invokeTool(`decisionTreeExplorer_${tool}`, { input, ...options }, token);
  return content.map(({ value }) => value).join("");
}
const ask = async (...call) => JSON.parse(await text(...call));
const table = (header, count, row) => [header, ...Array.from({ length: count }, (_, at) => row(at))].join("\n");
const close = (a, b) => assert.ok(Math.abs(a - b) < 1e-3, `${a} is near ${b}`);

exports["tools answer as the commands do, and neither write nor open anything unasked"] = async () => {
  const file = "subscribers.csv";
  const before = readdirSync(path("."));
  const model = await run("train", { file, show: false });
  const ranking = await ask("rankColumns", { file, limit: 3, target: null });
  assert.equal(ranking.columns.length, 3);
  assert.equal(ranking.columns[0].column, model.nodes[0].split.column);
  close(ranking.score.heldOut, model.evaluation[model.metric === "auc" ? "auc" : "accuracy"]);

  const { tree, score } = await ask("explainTree", { file: path(file) });
  assert.deepEqual(score, ranking.score);
  assert.deepEqual(
    tree.branches.map(({ rows }) => rows),
    model.nodes[0].children.map((child) => model.nodes[child].rows),
  );

  const { segments, overall } = await ask("listSegments", { file });
  const lowest = await ask("listSegments", { file, order: "lowest", limit: 1 });
  assert.ok(segments[0].training.rate > overall.training.rate);
  assert.ok(lowest.segments[0].training.rate < overall.training.rate);
  assert.deepEqual([readdirSync(path(".")), tabLabels()], [before, [[]]]);

  await ask("explainTree", { file, show: true });
  await eventually(() => assert.deepEqual(tabLabels(), [["Tree: subscribers.csv"]]));
};

exports["tools check a saved tree on another table"] = async () => {
  await run("save", { file: "iris.csv", out: "tools/iris.tree.json" });
  const model = "tools/iris.tree.json";
  assert.equal((await ask("checkTree", { model, input: "iris.csv" })).status, "holds");
  write("tools/millimetres.csv", read("iris.csv").replace(/(\d)\.(\d)/g, "$1$2"));
  const { status, shiftedColumns, onInput } = await ask("checkTree", { model, input: "tools/millimetres.csv" });
  assert.equal(status, "worse");
  assert.ok(shiftedColumns.some(({ column, isUsedByModel }) => column.startsWith("petal") && isUsedByModel));
  assert.ok(onInput.score < 0.5);
  assert.equal((await ask("listSegments", { model, positive: "setosa" })).segments[0].training.rate, 1);
};

const fixture = (name) => write(`tools/${name.split("/")[1]}`, readFileSync(`${__dirname}/../fixtures/${name}`)).fsPath;

exports["tools answer alike on a CSV file, a Parquet file and a workbook"] = async () => {
  const { score, tree } = await ask("explainTree", { file: fixture("tables/orders.csv") });
  for (const name of ["orders-polars-zstd.parquet", "orders-xlsxwriter.xlsx"]) {
    const answer = await ask("explainTree", { file: fixture(`tables/${name}`) });
    assert.deepEqual([answer.score, answer.tree], [score, tree]);
  }
};

exports["tools take other libraries' models, alone and on a table"] = async () => {
  for (const name of ["lightgbm.txt", "xgboost.ubj"]) {
    const model = fixture(`boosters/${name}`);
    const alone = await ask("explainTree", { model });
    assert.match(alone.score.heldOut, /^none/);
    assert.match(alone.columns[0].column, /bill_length_mm|flipper_length_mm/);
    const { target, score } = await ask("explainTree", { model, file: "penguins.csv", target: "species" });
    assert.deepEqual([target, score.onFile.rows], ["species", 344]);
    assert.ok(score.onFile.score > 0.9);
    assert.equal((await ask("checkTree", { model, input: "penguins.csv" })).onInput.score, score.onFile.score);
    await assert.rejects(
      text("explainTree", { model, file: "penguins.csv", target: "specie" }),
      /Did you mean "species"/,
    );
    await assert.rejects(text("explainTree", { model, file: "iris.csv" }), /none of the model's columns/);
  }
  const split = { column: "island", categories: [["Biscoe"], []], otherGoesTo: 1, missingGoesTo: 1 };
  const nodes = [
    { rows: 344, value: 4200, split, children: [1, 2] },
    { rows: 168, value: 4700 },
    { rows: 176, value: 3700 },
  ];
  const columns = [{ name: "island", type: "category" }];
  const head = { format: "decision-tree", version: 2, task: "regression", target: "body_mass_g", columns };
  const model = write("tools/mass.tree.json", JSON.stringify({ ...head, nodes })).fsPath;
  const { segments } = await ask("listSegments", { model, file: "penguins.csv" });
  assert.deepEqual(
    segments.map(({ where, onFile }) => [where, onFile.rows]),
    [
      ["island is 'Biscoe'", 168],
      ["island is not 'Biscoe'", 176],
    ],
  );
};

exports["tools repeat no cell that points to a few rows, in answers, warnings or errors"] = async () => {
  const row = (at, word) => {
    const plan = at % 60 === 0 ? `${word} plan ${at}` : ["basic", "plus"][at % 2];
    const age = at === 7 ? `"${word} ""age"" ${word}"` : 20 + (at % 40);
    const height = { 3: `"5"" ${word}"`, 4: `"""${word}"""`, 5: "NA" }[at] ?? 150 + (at % 30);
    return [`${word}${at}@example.org`, `${word}-${at % 150}`, plan, age, height, at % 2 ? "yes" : "no"].join();
  };
  const file = "tools/people.csv";
  const header = "email,owner,plan,age,height,left";
  write(
    file,
    table(header, 600, (at) => row(at, "secret")),
  );
  write(
    "tools/others.csv",
    table(header, 300, (at) => row(at, "secretive")),
  );
  const asked = [
    {},
    { features: ["email", "owner"], prune: "none" },
    { features: ["plan", "age"], algorithm: "id3" },
    { target: "owner", maxDepth: 2 },
    { where: "email = 'nobody' or age > 0" },
  ];
  for (const options of asked) {
    for (const tool of ["rankColumns", "explainTree", "listSegments", "checkTree"]) {
      const input = tool === "checkTree" ? "tools/others.csv" : undefined;
      assert.doesNotMatch(await text(tool, { file, options, input }), /secret/);
    }
  }
  const { warnings, assumptions, columns } = await ask("rankColumns", { file, options: { ignore: ["owner"] } });
  assert.match(warnings.join(), /In "age", 1 cell is not a number.*\(cells withheld\) on line 9/);
  assert.match(assumptions.join(), /"NA" is read as missing in "height"/);
  assert.match(JSON.stringify(columns[0]), /plan is 'plus'/);
  const refusals = [
    ["explainTree", { options: { where: "email = 'nobody'" } }, /No row passes/],
    ["explainTree", { options: { where: "plan = 'pluss'" } }, /Did you mean 'plus'/],
    ["explainTree", { options: { where: "email = 'secret3@example.org'" } }, /only 1 row/],
    ["listSegments", { target: "owner", positive: "nobody" }, /no class "nobody"/],
  ];
  for (const [tool, input, message] of refusals) {
    await assert.rejects(text(tool, { file, ...input }), (error) => {
      assert.match(error.message, message);
      assert.doesNotMatch(error.message, /secret/);
      return true;
    });
  }
};

exports["tools stay short for a wide table with long names, and within a budget of tokens"] = async () => {
  const names = Array.from({ length: 200 }, (_, at) => `"${at} ""}] \u202e\u{e0041}${"long name ".repeat(50)}"`);
  const cell = (at, column) => `${"label ".repeat(3)}${(at * (column + 3) + (at >> (column % 5))) % 11}`;
  const file = "tools/wide.csv";
  write(
    file,
    table(names.join(), 300, (at) => names.map((_, column) => cell(at, column)).join()),
  );
  for (const tool of ["rankColumns", "explainTree", "listSegments"]) {
    const answer = await text(tool, { file, limit: 30, options: { prune: "none" } });
    assert.ok(answer.length <= 8000, `${tool} gave ${answer.length} characters`);
    assert.doesNotMatch(answer, /\p{Cf}/u);
    assert.equal(typeof JSON.parse(answer).score.heldOut, "number");
  }
  const tokenizationOptions = { tokenBudget: 300, countTokens: async ({ length }) => length / 4 };
  assert.ok((await text("explainTree", { file: "subscribers.csv" }, { tokenizationOptions })).length <= 1200);
};

exports["tools say how to mend a wrong argument"] = async () => {
  const file = "iris.csv";
  const refusals = [
    ["explainTree", {}, /Name a table with "file", or a saved model/],
    ["explainTree", [file], /must be an object/],
    ["explainTree", { file: 3 }, /"file" is wrong. Expected a path/],
    ["explainTree", { file: "absent.csv" }, /no such file.*relative path starts at/],
    ["explainTree", { file, maxDepth: 2 }, /no argument "maxDepth".*go in "options"/],
    ["explainTree", { file, out: "iris.tree.json" }, /no argument "out"/],
    ["explainTree", { file, options: "deep" }, /such as \{"maxDepth": 3\}/],
    ["explainTree", { file, options: { depth: 2 } }, /no option "depth".*maxDepth/],
    ["explainTree", { file, options: { maxDepth: "two" } }, /must be a whole number/],
    ["explainTree", { file, options: { where: "petal_lenth > 1" } }, /Did you mean "petal_length"/],
    ["explainTree", { model: file }, /not a saved tree/],
    ["explainTree", { model: "a.tree.json", options: { maxDepth: 2 } }, /its own "options"/],
    ["explainTree", { file: "elsewhere://host/a.csv" }, /Give a path in the workspace/],
    ["rankColumns", { file, target: "specie" }, /Did you mean "species"/],
    ["rankColumns", { file, limit: 1000 }, /from 1 to 30/],
    ["listSegments", { file, positive: "rose" }, /Its classes are "setosa"/],
    ["listSegments", { file, order: "up" }, /highest or lowest/],
    ["listSegments", { file, options: { ensemble: "forest", trees: 3 } }, /single tree.*"options.ensemble"/],
    ["checkTree", { file }, /with "input"/],
  ];
  for (const [tool, input, message] of refusals) await assert.rejects(text(tool, input), message);
};

exports["tools stop when they are cancelled, and the next call is answered"] = async () => {
  const source = new vscode.CancellationTokenSource();
  const endless = { file: "subscribers.csv", options: { ensemble: "boosting", trees: 10000, folds: 100 }, show: true };
  const call = text("explainTree", endless, {}, source.token);
  setTimeout(() => source.cancel(), 1000);
  await assert.rejects(call, /Cancel/);
  assert.equal((await ask("explainTree", { file: "iris.csv" })).target, "species");
  assert.deepEqual(tabLabels(), [[]]);
};
