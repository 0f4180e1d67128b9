// Runs exported code in the real programs. Each runner takes many cases, and gives each one's predictions.
import { spawn, spawnSync } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect } from "vitest";
import { ensurePostgres, ensurePython, ensureSqlite } from "../../../scripts/programs.mjs";
import { exportModel } from "../../../src/export/index";
import { temporaryFolder } from "../../support/folder";

export { temporaryFolder };

/** The program's output. A failure, or anything on standard error, fails the test. */
export function output(program, parameters, options = {}) {
  // Far from UTC, so that code that uses the machine's zone is found out.
  const env = { ...process.env, TZ: "Pacific/Auckland" };
  const result = spawnSync(program, parameters, { encoding: "utf8", maxBuffer: 1 << 28, env, ...options });
  if (result.status !== 0 || result.stderr)
    throw new Error(`${program}: ${result.stderr || result.error || result.stdout}`);
  return process.platform === "win32" ? result.stdout.replaceAll("\r\n", "\n") : result.stdout;
}

function runModules(cases, extension, sourceOf, program, parameters) {
  const cwd = temporaryFolder();
  cases.forEach(({ model, choices }, at) => {
    writeFileSync(
      join(cwd, `model${at}.${extension}`),
      sourceOf((format) => exportModel(model, { ...choices, format }).text),
    );
  });
  const tables = cases.map(({ model, columns = model.columns, cells, choices }) => [
    columns.map(({ name }) => name),
    cells,
    choices?.details ? (model.classes ?? []) : null,
  ]);
  return JSON.parse(output(program, parameters, { cwd, input: JSON.stringify(tables) }));
}

const PYTHON = `
import importlib, json, sys
modules = ((importlib.import_module(f"model{at}"), table) for at, table in enumerate(json.load(sys.stdin.buffer)))
def answer(module, row, classes):
    if classes is None: return module.predict(row)
    leaf = [module.leaf(row)] if hasattr(module, "leaf") else []
    return [module.predict(row), *(module.probabilities(row)[label] for label in classes), *leaf]
print(json.dumps([[answer(module, dict(zip(names, row)), classes) for row in rows] for module, (names, rows, classes) in modules]))`;

const JAVASCRIPT = `
import { json } from "node:stream/consumers";
const answers = [];
for (const [names, rows, classes] of await json(process.stdin)) {
  const { predict, probabilities, leaf } = await import("./model" + answers.length + ".mjs");
  const detailed = (row) => [predict(row), ...classes.map((label) => probabilities(row)[label]), ...(leaf ? [leaf(row)] : [])];
  // In every other row a missing value has no key at all.
  const entries = (row, turn) => names.map((name, at) => [name, row[at]]).filter(([, cell]) => turn % 2 || cell !== null);
  answers.push(rows.map((row, turn) => (classes ? detailed : predict)(Object.fromEntries(entries(row, turn)))));
}
console.log(JSON.stringify(answers));`;

function runScripts(cases, sourceOf) {
  return runModules(cases, "mjs", sourceOf, process.execPath, ["--input-type=module", "-e", JAVASCRIPT]);
}

const sqlName = (name) => `"${name.replaceAll('"', '""')}"`;

/** A case's query, and the columns that answer it: the prediction, then with details the probabilities and the leaf. */
export function queryOf({ model, choices }, dialect) {
  const { text } = exportModel(model, { ...choices, format: "sql", dialect });
  const named = (stem) => Array.from(text.matchAll(new RegExp(` AS (["\`]?${stem}[^\\s,]*)`, "g")), ([, name]) => name);
  const details = choices?.details ? [...named("probability"), ...named("leaf")] : [];
  return { text, answers: [named("prediction").at(-1), ...details] };
}

/** Each column's SQL type. A case's `types` replace an engine's usual ones, and its `columns` the model's. */
export function typesOf({ model, columns = model.columns, types }, usual) {
  return columns.map(({ type, from }) => types?.[from ?? type] ?? usual[from ?? type]);
}

/** For each case: makes the table, and prints as a line of JSON each row's number and prediction. */
function sqlScript(cases, { dateType, literal, gather, array }) {
  const statements = cases.flatMap((trial) => {
    const { model, cells, choices, session = "" } = trial;
    const types = typesOf(trial, { number: "DOUBLE PRECISION", date: dateType, category: "TEXT" });
    const columns = (trial.columns ?? model.columns).map(({ name }, at) => `${sqlName(name)} ${types[at]}`);
    const rows = cells.map((row, at) => `(${[at, ...row].map((cell) => (cell === null ? "NULL" : literal(cell)))})`);
    const { text, answers } = queryOf(trial);
    return [
      `CREATE TABLE data (${["row_id INTEGER", ...columns]});`,
      `INSERT INTO data VALUES ${rows};`,
      `BEGIN; ${session} CREATE TABLE answers AS ${text} COMMIT;`,
      `SELECT ${gather(choices?.details ? `${array}(${answers})` : answers[0])} FROM (SELECT * FROM answers ORDER BY row_id) AS ordered;`,
      "DROP TABLE data; DROP TABLE answers;",
    ];
  });
  return statements.join("\n");
}

const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function runSqlite(cases) {
  const input = sqlScript(cases, {
    dateType: "TEXT",
    literal: (cell) => (typeof cell === "string" ? `CAST(x'${Buffer.from(cell).toString("hex")}' AS TEXT)` : cell),
    array: "json_array",
    gather: (column) => `json_group_array(${column})`,
  });
  return jsonLines(output(ensureSqlite(), ["-bail", ":memory:"], { input }));
}

/** Waits for a server to log some words. If it ends first, its log is the error. */
export function saysInTime(server, words) {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes(words)) resolve();
    });
    server.on("close", () => reject(new Error(log)));
  });
}

/** A server of its own, on a socket in a temporary folder and on no port. PostgreSQL will not run as root. */
async function runPostgres(cases) {
  const programs = ensurePostgres();
  const cwd = temporaryFolder();
  const NOBODY = 65534;
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(cwd, user.uid, user.gid);
  const settings = ["-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  output(join(programs, "initdb"), settings, { cwd, ...user });
  const flags = ["-D", "data", "-k", cwd, "-p", "5432", "-h", "", "-F", "-c", "timezone=UTC"];
  const server = spawn(join(programs, "postgres"), flags, { cwd, ...user, stdio: ["ignore", "ignore", "pipe"] });
  const ended = new Promise((resolve) => server.on("close", resolve));
  try {
    await saysInTime(server, "ready to accept connections");
    const input = sqlScript(cases, {
      dateType: "TIMESTAMP",
      literal: (cell) => `'${String(cell).replaceAll("'", "''")}'`,
      array: "json_build_array",
      gather: (column) => `json_agg(${column} ORDER BY row_id)`,
    });
    const connection = ["-h", cwd, "-p", "5432", "-U", "tester", "-d", "postgres"];
    return jsonLines(output(join(programs, "psql"), [...connection, "-XqAt", "-v", "ON_ERROR_STOP=1"], { input }));
  } finally {
    server.stderr.destroy();
    server.kill("SIGINT");
    await ended;
  }
}

export const runners = {
  Python: (cases) => {
    const sourceOf = (exportTo) => exportTo("python");
    return runModules(cases, "py", sourceOf, ensurePython(), ["-B", "-W", "error", "-c", PYTHON]);
  },
  JavaScript: (cases) => runScripts(cases, (exportTo) => exportTo("javascript")),
  TypeScript: (cases) => runScripts(cases, (exportTo) => transformSync(exportTo("typescript"), { loader: "ts" }).code),
  SQLite: runSqlite,
  PostgreSQL: runPostgres,
};

/** Numbers must be equal to the last digit, but where SQLite prints fifteen, or they pass through `exp`. */
export async function expectAgreement(language, cases, run = runners[language]) {
  const answers = await run(cases);
  cases.forEach(({ name, expected, choices, usesExp }, at) => {
    const isExact = language !== "SQLite" && !choices?.details && !usesExp;
    const tidied = (answer, wanted) => {
      if (Array.isArray(answer)) return answer.map((item, place) => tidied(item, wanted?.[place]));
      const isClose = typeof answer === "number" && Math.abs(answer - wanted) <= 1e-13 * (1 + Math.abs(answer));
      return isClose && !isExact ? wanted : answer;
    };
    expect(tidied(answers[at], expected), name).toEqual(expected);
  });
}
