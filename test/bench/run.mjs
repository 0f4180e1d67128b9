// `npm run bench [SECTION ...]`: times dtree beside its peers in one run, and says which targets are met.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { loaders } from "../../scripts/loaders.mjs";
import { ensurePython, ensureR } from "../../scripts/programs.mjs";
import { npm, root, run } from "../../scripts/run.mjs";
import { explaining } from "./explain/index.mjs";
import { dtree, folder, here, measure, megabytes, python, race, report, seconds, table, typical } from "./measure.mjs";
import { parquet } from "./parquet.mjs";
import { comparison, defaultTree, predicting } from "./waits.mjs";

const RELEASE = "4c50c08";
const PLAIN = ["--max-depth", "8", "--prune", "none", "--folds", "0"];
const LIKE_SCIKIT_LEARN = [...PLAIN, "--surrogates", "0"];

/** The last release, built once from this repository's history. */
function release() {
  const project = join(folder, `release-${RELEASE}`);
  if (!existsSync(join(project, "dist/cli.js"))) {
    mkdirSync(project, { recursive: true });
    run("git", ["archive", "--output", join(project, "source.tar"), RELEASE]);
    run("tar", ["-xf", "source.tar"], { cwd: project });
    npm(["ci"], { cwd: project });
  }
  return project;
}

/** Takes turns with the release, so that both meet the same load, and compares the quickest run of each. */
function raceRelease(name, file, flags, turns = 3) {
  const times = Array.from({ length: turns }, () =>
    [root, release()].map((project) => dtree(file, flags, project).wallMs),
  );
  const [ours, theirs] = [0, 1].map((side) => Math.min(...times.map((turn) => turn[side])));
  race(`${name}, whole command`, ours, `release ${RELEASE}`, theirs, 0.9);
}

function smallFit() {
  const file = table("numeric", 100_000);
  const [ours, theirs] = [typical(() => dtree(file, LIKE_SCIKIT_LEARN)), typical(() => python("tree", file))];
  race("100,000 rows, depth 8, fit", ours.fitMs, "scikit-learn", theirs.fitMs, 5);
  raceRelease("100,000 rows, depth 8", file, LIKE_SCIKIT_LEARN, 5);
}

function largeFit() {
  for (const shape of ["numeric", "regression"]) {
    const file = table(shape, 1_000_000);
    const name = `1,000,000 rows, ${shape === "numeric" ? "3 classes" : "regression"}`;
    const [ours, theirs] = [typical(() => dtree(file, LIKE_SCIKIT_LEARN)), python("tree", file)];
    race(`${name}, depth 8, fit`, ours.fitMs, "scikit-learn", theirs.fitMs, 10);
    race(`${name}, depth 8, fit`, ours.fitMs, "LightGBM's first round", python("lightgbm-tree", file).fitMs);
    race(`${name}, file to tree`, ours.wallMs, "pandas + scikit-learn", theirs.wallMs, 5);
    raceRelease(`${name}, depth 8`, file, LIKE_SCIKIT_LEARN);
    const memory = `${megabytes(ours.peakMb)}, pandas + scikit-learn ${megabytes(theirs.peakMb)}`;
    report(`${name}, peak memory`, memory, "no more", ours.peakMb <= theirs.peakMb);
    race(
      `${name}, default options from file`,
      dtree(file, []).wallMs,
      "pandas + scikit-learn at depth 8",
      theirs.wallMs,
      4,
    );
  }
}

function reportGrowth(name, base, file) {
  const { wallMs, peakMb } = dtree(file, LIKE_SCIKIT_LEARN);
  const [time, memory] = [wallMs / base.wallMs, peakMb / base.peakMb];
  const result = `${seconds(wallMs)}, ${time.toFixed(1)}× the time; ${megabytes(peakMb)}, ${memory.toFixed(1)}× the memory`;
  report(name, result, "13× and 11×", time <= 13 && memory <= 11);
}

function scaling() {
  const base = typical(() => dtree(table("numeric", 100_000), LIKE_SCIKIT_LEARN));
  reportGrowth("ten times the rows", base, table("numeric", 1_000_000));
  reportGrowth("ten times the columns", base, table("numeric", 100_000, { copies: 10 }));
}

/** It needs 2 GB of disk and 5 GB of memory, so it runs only when named. */
function huge() {
  const base = typical(() => dtree(table("numeric", 1_000_000), LIKE_SCIKIT_LEARN));
  reportGrowth("from 1,000,000 to 10,000,000 rows", base, table("numeric", 10_000_000));
}

function rpart() {
  const file = table("mixed", 1_000_000);
  const theirs = measure(ensureR(), [here("peers/depth-8.R"), file]);
  race("1,000,000 mixed rows, depth 8, surrogates, fit", dtree(file, PLAIN).fitMs, "rpart", theirs.fitMs, 2);
}

/** One of this folder's programs that call the engine's parts. */
async function bundled(name) {
  const outfile = join(folder, `${name}.cjs`);
  const settings = { bundle: true, platform: "node", mainFields: ["module", "main"], plugins: [loaders.esbuild] };
  await build({ entryPoints: [here(`${name}.ts`)], outfile, ...settings });
  return outfile;
}

async function filter() {
  const file = table("numeric", 1_000_000);
  const conditions = ["x0 > 1 and x1 < 0.5", "x2 + x3 > 0", "x4 > -2"];
  const { opening, filters } = measure(process.execPath, [await bundled("filter"), file, ...conditions]);
  const theirs = measure(ensurePython(), [here("peers/filter.py"), file, ...conditions]).filters;
  report(
    "1,000,000 rows, read and sorted on one thread, CPU time",
    `${seconds(opening.ms)}, by the jobs ${opening.jobs}`,
  );
  for (const [at, { ms, rows, jobs }] of filters.entries()) {
    const name = `where ${conditions[at]}`;
    const isMet = rows === theirs[at].rows && !jobs.some((job) => opening.jobs.includes(job));
    report(name, `${rows} rows, by the jobs ${jobs}`, "the rows that pandas keeps, with no reading or sorting", isMet);
    race(
      `${name}, CPU time until ready to train`,
      ms,
      `pandas' query (${seconds(theirs[at].queryMs)}) + argsort`,
      theirs[at].ms,
    );
  }
}

/** The two files of the rows that dtree learns from and holds out. */
async function splitLikeDtree(file, share) {
  const files = ["training.csv", "held-out.csv"].map((name) => join(folder, name));
  measure(process.execPath, [await bundled("split"), file, share, ...files]);
  return files;
}

function heldOutScore({ stdout }) {
  const [, heldOut, percent] = /^(?:accuracy|R²) +\S+ +([\d.]+)(%?)/m.exec(stdout);
  return percent ? heldOut / 100 : Number(heldOut);
}

/** Every side fits the same 100,000 rows, and is scored on the same 25,000 others. */
async function ensemble(method, shape, times) {
  const [file, share] = [table(shape, 125_000), "0.2"];
  const files = await splitLikeDtree(file, share);
  const ours = dtree(file, ["--ensemble", method, "--holdout", share]);
  const score = heldOutScore(ours);
  const [theirs, lightGbm] = [python(method, ...files), python(`lightgbm-${method}`, ...files)];
  race(`${method}, 100 trees, 100,000 rows, fit`, ours.fitMs, "scikit-learn", theirs.fitMs, times);
  race(`${method}, 100 trees, 100,000 rows, fit`, ours.fitMs, "LightGBM", lightGbm.fitMs);
  raceRelease(`${method}, 100 trees`, file, ["--ensemble", method, "--holdout", share], 2);
  const scores = `${score.toFixed(3)}, scikit-learn ${theirs.score.toFixed(3)}, LightGBM ${lightGbm.score.toFixed(3)}`;
  report(`${method}, held-out score`, scores, "within 0.01", score >= theirs.score - 0.01);
}

/** Both sides at their defaults, taking turns, on the same rows. Each one's fit includes its sorting or binning. */
async function histogram(shape, rows, turns) {
  const [file, share] = [table(shape, 1.25 * rows), "0.2"];
  const files = await splitLikeDtree(file, share);
  const runs = Array.from({ length: turns }, () => [
    dtree(file, ["--ensemble", "hist-boosting", "--holdout", share]),
    python("lightgbm-defaults", ...files),
  ]);
  const [ours, theirs] = [0, 1].map((side) => Math.min(...runs.map((turn) => turn[side].fitMs)));
  const name = `hist-boosting, ${rows.toLocaleString("en")} ${shape} rows`;
  const times = `${seconds(ours)}, LightGBM ${seconds(theirs)}, ${(ours / theirs).toFixed(2)}× its time`;
  report(`${name}, fit`, times, "1.5×", ours <= 1.5 * theirs);
  const [score, theirScore] = [heldOutScore(runs[0][0]), runs[0][1].score];
  const scores = `${score.toFixed(3)}, LightGBM ${theirScore.toFixed(3)}`;
  report(`${name}, held-out score`, scores, "within 0.01", score >= theirScore - 0.01);
}

async function histograms(rows, turns) {
  for (const shape of ["regression", "mixed", "numeric"]) await histogram(shape, rows, turns);
}

function reportTimes(prefix, rows) {
  for (const { name, ms, targetMs } of rows) {
    report(`${prefix}, ${name}`, `${Math.round(ms)} ms`, targetMs && `${targetMs} ms`, ms <= targetMs);
  }
}

const sections = {
  default: defaultTree,
  small: smallFit,
  large: largeFit,
  scaling,
  huge,
  rpart,
  filter,
  predicting,
  parquet,
  forest: () => ensemble("forest", "numeric", 2),
  boosting: () => ensemble("boosting", "regression", 5),
  histogram: () => histograms(100_000, 3),
  "histogram-large": () => histograms(1_000_000, 1),
  compare: comparison,
  explain: async () => explaining(await bundled("explain/contributions")),
  "first-tree": async () => reportTimes("In the editor", await (await import("./first-tree.mjs")).benchFirstTree()),
  imported: async () => reportTimes("1,000 trees", await (await import("./imported.mjs")).benchImported()),
  editor: async () => reportTimes("100,000 rows in the editor", await (await import("./editor.mjs")).benchEditor()),
  browser: async () => (await import("./browser.mjs")).inBrowser(),
  activation: async () => (await import("./browser.mjs")).activation(),
  drawing: async () => reportTimes("30,001 nodes", await (await import("./drawing.mjs")).benchDrawing()),
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections).filter((name) => name !== "huge");
if (asked.some((name) => !Object.hasOwn(sections, name))) {
  console.error(`The sections are: ${Object.keys(sections).join(", ")}.`);
  process.exit(2);
}
for (const name of asked) await sections[name]();
