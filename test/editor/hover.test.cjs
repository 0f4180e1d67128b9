const assert = require("node:assert/strict");
const vscode = require("vscode");
const { eventually, hover, hoverMarkdown, open, read, replace, run, withSettings, write } = require("./support.cjs");

const repeat = (count, row) => `${row}\n`.repeat(count);
/** The counts of the textbook example: 9 yes and 5 no, over three outlooks. */
const weather = `outlook,play\n${repeat(2, "sunny,yes")}${repeat(3, "sunny,no")}${repeat(4, "overcast,yes")}${repeat(3, "rainy,yes")}${repeat(2, "rainy,no")}`;

exports["a column's hover gives its best split before any training"] = async () => {
  const iris = await open("fresh.csv", read("iris.csv"));
  const text = await hover(iris, "sepal_length");
  assert.match(text, /target species \(guessed\)/);
  assert.match(text, /sepal_length ≤ 5\.45 · gain 0\.228 · rank 3 of 4/);
  assert.match(text, /gini 0\.667 → 0\.439/);
  assert.match(text, /branch \| rows \| gini \| setosa \| versicolor \| virginica/);
  assert.match(text, /≤ 5\.45 \| 52 \| 0\.237 \| 45 \| 6 \| 1 \|/);
  assert.match(text, /> 5\.45 \| 98 \| 0\.546 \| 5 \| 44 \| 49 \|/);
  assert.equal(await hover(iris, "5.1,3.5"), text);
  assert.match(await hover(iris, "petal_width"), /rank 1 of 4 \(tied\)/);
  assert.match(await hover(iris, "setosa"), /species is the target.*150 rows · 3 classes · gini 0\.667/s);
  const [, chart] = (await hoverMarkdown(iris, "sepal_length")).match(/data:image\/svg\+xml;base64,([^)]+)/);
  assert.match(Buffer.from(chart, "base64").toString(), /^<svg.*5\.45/s);
};

exports["a regression's hover gives means"] = async () => {
  const table = await open(
    "means.tsv",
    `x\ty\n${Array.from({ length: 40 }, (_, x) => `${x}\t${(x < 20 ? 0 : 100) + (x % 20) / 2}\n`).join("")}`,
  );
  assert.match(await hover(table, "x\ty"), /x ≤ 19\.5 · gain 2500 .*\| mean \|.*\| 4\.750 \|.*\| 104\.8 \|/s);
};

exports["the hover finds its column after quoted separators and line breaks"] = async () => {
  const table = await open("QUOTED.CSV", 'note,size,kind\r\n"a,b\r\nc,d,e",111,x\r\n"😀,😀",222,y\r\nplain,333,y\r\n');
  assert.match(await hover(table, "111"), /size ≤ 166\.5/);
  assert.match(await hover(table, "222"), /size ≤ 166\.5/);
  assert.match(await hover(table, "d,e"), /^note /);
};

exports["the hover follows unsaved edits"] = async () => {
  const table = await open("edited.csv", "size,kind\n1,a\n2,a\n10,b\n");
  assert.match(await hover(table, "size"), /size ≤ 6 /);
  await replace(table, "10,b", "20,b");
  assert.match(await hover(table, "size"), /size ≤ 11 /);
};

exports["a setting limits the hover to the header, or turns it off"] = async () => {
  const iris = await open("iris.csv");
  await withSettings({ "decisionTreeExplorer.hover.columns": "header" }, async () => {
    assert.match(await hover(iris, "sepal_length"), /5\.45/);
    assert.equal(await hover(iris, "5.1,3.5"), "");
  });
  await withSettings({ "decisionTreeExplorer.hover.columns": "off" }, async () => {
    assert.equal(await hover(iris, "sepal_length"), "");
  });
};

exports["the hover follows the panel's algorithm, with the gain ratio for C4.5"] = async () => {
  const table = await open("weather.csv", weather);
  await run("train", { options: { algorithm: "id3" } });
  assert.match(await hover(table, "outlook"), /outlook · gain 0\.247 .*entropy 0\.940 → 0\.694 · target play ·/s);
  await run("train", { file: "weather.csv", options: { algorithm: "c45" } });
  await eventually(async () =>
    assert.match(await hover(table, "outlook"), /gain ratio 0\.156 · gain 0\.247 .*split information 1\.577/s),
  );
};

exports["the hover shows a filter in force, and ranks a column among derived ones"] = async () => {
  const table = await open("filtered.csv", read("iris.csv"));
  const options = { where: "species <> 'setosa'", derive: ["area = petal_length * petal_width"], target: "species" };
  await run("train", { options });
  const text = await hover(table, "petal_width");
  assert.match(text, /^Filter: species <> 'setosa' · 100 of 150 rows/);
  assert.match(text, /petal_width ≤ 1\.75 · gain 0\.390 · rank \d of 5/);
  await run("train", { file: "filtered.csv", options: { ...options, target: "area" } });
  await eventually(async () =>
    assert.match(await hover(table, "petal_width"), /left out, since the target, "area", is computed from it/),
  );
};

exports["the hover says that text did not decode, and follows the editor's encoding"] = async () => {
  const uri = write("latin.csv", Buffer.from("größe,art\n1,süß\n2,süß\n8,sauer\n", "latin1"));
  assert.match(await hover(await open("latin.csv"), "sauer"), /did not decode.*\[Reopen with Encoding\]/s);
  const reopened = await vscode.workspace.openTextDocument(uri, { encoding: "windows1252" });
  await eventually(async () => assert.match(await hover(reopened, "größe"), /größe ≤ 5 .*süß/s));
};

exports["a plain text file has no hover"] = async () => {
  assert.equal(await hover(await open("notes.txt", "size,kind\n1,a\n2,b\n"), "size"), "");
};

exports["a string in code that names a saved tree or a table has a hover"] = async () => {
  await run("save", { file: "iris.csv", options: { maxDepth: 2 }, out: "models/iris.tree.json" });
  write("models/cut.tree.json", read("models/iris.tree.json").slice(0, 200));
  const code = `f("it's", 'models/iris.tree.json')\ng("../iris.csv")\nh("absent.csv", "models/cut.tree.json", "penguins.csv")\n`;
  for (const ending of ["py", "R", "js", "ts"]) {
    const document = await open(`code/use.${ending}`, code);
    const summary = await hover(document, "iris.tree");
    assert.match(summary, /CART tree that predicts species · 3 leaves · depth 2/);
    assert.match(summary, /First split: petal_length ≤ 2\.45.*training rows: accuracy 96%.*\[Open the tree/s);
    assert.match(await hover(document, "../iris"), /\[Train Decision Tree\] on iris\.csv/);
    assert.match(await hover(document, "penguins"), /\[Train Decision Tree\] on penguins\.csv/);
    assert.doesNotMatch(await hover(document, "absent"), /Train/);
    assert.match(await hover(document, "cut.tree"), /cut short/);
  }
};

exports["many levels and classes are summed up"] = async () => {
  const rows = Array.from({ length: 600 }, (_, row) => `a long name ${row % 20},c${row % 20 < 10 ? 0 : row % 6}\n`);
  const text = await hover(await open("many.csv", `place,kind\n${rows.join("")}`), "place");
  assert.match(text, /^place in \{a long name 0 and 9 more\} · gain/);
  assert.match(text, /\| 300 \| 0 \| c0: 300 \|.*\| c0: 50 \|/s);
};
