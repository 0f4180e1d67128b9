// Runs exported SQL on MySQL and Spark, as ../integration/export/runners.ts does on the other engines.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureMysql, ensureSpark } from "../../scripts/programs.mjs";
import { output, queryOf, saysInTime, typesOf } from "../integration/export/runners";
import { temporaryFolder } from "../support/folder";

const backticks = (name) => `\`${name.replaceAll("`", "``")}\``;

/** A typed column is filled in UTC from one spelling, which every type takes. */
function storedCells(trial, types) {
  const isMoment = types.map((type) => /^(?:DATE|TIMESTAMP)/.test(type));
  const inUtc = (text) => new Date(text.length > 10 ? text.replace(/Z?$/, "Z").replace(" ", "T") : text).toISOString();
  const stored = (cell, at) => (isMoment[at] ? inUtc(cell).replace("T", " ").slice(0, -1) : String(cell));
  return trial.cells.map((row) => row.map((cell, at) => (cell === null ? null : stored(cell, at))));
}

function mysqlScript(trial) {
  const types = typesOf(trial, { number: "DOUBLE", date: "DATETIME(3)", category: "TEXT" });
  const columns = (trial.columns ?? trial.model.columns).map(({ name }, at) => `${backticks(name)} ${types[at]}`);
  const literal = (cell) => (cell === null ? "NULL" : `CONVERT(x'${Buffer.from(cell).toString("hex")}' USING utf8mb4)`);
  const rows = storedCells(trial, types).map((row, at) => `(${[at, ...row.map(literal)]})`);
  const { text, answers } = queryOf(trial, "mysql");
  return `SET time_zone = '+00:00'; CREATE TABLE data (row_id INTEGER, ${columns}); INSERT INTO data VALUES ${rows};
    ${trial.session ?? ""} CREATE TABLE answers AS ${text}
    SELECT CONCAT('[', GROUP_CONCAT(JSON_ARRAY(${answers}) ORDER BY row_id), ']') FROM answers;
    DROP TABLE data, answers;`;
}

const unwrapped = (cases, answers) =>
  answers.map((rows, at) => (cases[at].choices?.details ? rows : rows.map(([prediction]) => prediction)));

/** A server of its own, on a socket in a temporary folder and on no port. */
export async function runMysql(cases) {
  const programs = ensureMysql();
  const cwd = temporaryFolder();
  const socket = `--socket=${join(cwd, "socket")}`;
  const settings = [
    "--no-defaults",
    `--datadir=${join(cwd, "data")}`,
    ...(process.getuid() === 0 ? ["--user=root"] : []),
  ];
  output(join(programs, "mysqld"), [...settings, "--initialize-insecure", `--log-error=${join(cwd, "log")}`]);
  const serving = [socket, "--skip-networking", "--mysqlx=OFF", "--skip-log-bin", "--group-concat-max-len=10000000"];
  const server = spawn(join(programs, "mysqld"), [...settings, ...serving], { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "close");
  try {
    await saysInTime(server, "ready for connections");
    const input = `CREATE DATABASE test; USE test;\n${cases.map(mysqlScript).join("\n")}`;
    const flags = ["--no-defaults", socket, "-uroot", "-BNr", "--comments", "--default-character-set=utf8mb4"];
    const lines = output(join(programs, "mysql"), flags, { input }).trim().split("\n");
    return unwrapped(cases, JSON.parse(`[${lines}]`));
  } finally {
    server.kill();
    await ended;
  }
}

const SPARK = `
import json
from pyspark.sql import SparkSession
from pyspark.sql.functions import col

settings = {"ui.enabled": "false", "driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1"}
spark = SparkSession.builder.master("local[1]").config(map={f"spark.{name}": value for name, value in settings.items()}).getOrCreate()
answers = []
for at, case in enumerate(json.load(open("cases.json", encoding="utf-8"))):
    with open(f"{at}.json", "w") as file:
        for number, row in enumerate(case["cells"]):
            print(json.dumps({"row_id": number, **{f"c{place}": cell for place, cell in enumerate(row)}}), file=file)
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    texts = spark.read.schema(",".join(["row_id INT", *(f"c{place} STRING" for place in range(len(case["names"])))])).json(f"{at}.json")
    typed = (col(f"c{place}").cast(kind).alias(name) for place, (name, kind) in enumerate(zip(case["names"], case["types"])))
    texts.select("row_id", *typed).localCheckpoint().createOrReplaceTempView("data")
    if case.get("session"):
        spark.sql(case["session"])
    rows = spark.sql(case["text"]).select("row_id", *case["answers"]).collect()
    answers.append([row[1:] for row in sorted(rows)])
json.dump(answers, open("answers.json", "w"), default=float)`;

/** In one local process, which listens only on loopback. */
export function runSpark(cases) {
  const python = ensureSpark();
  const cwd = temporaryFolder();
  const described = cases.map((trial) => {
    const types = typesOf(trial, { number: "DOUBLE", date: "TIMESTAMP", category: "STRING" });
    const names = (trial.columns ?? trial.model.columns).map(({ name }) => name);
    return { ...queryOf(trial, "spark"), names, types, cells: storedCells(trial, types), session: trial.session };
  });
  writeFileSync(join(cwd, "cases.json"), JSON.stringify(described));
  const env = {
    ...process.env,
    JAVA_HOME: join(dirname(python), "../lib/jvm"),
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: "127.0.0.1",
  };
  const { status, stderr } = spawnSync(python, ["-c", SPARK], { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(stderr.slice(stderr.lastIndexOf("Traceback")).slice(0, 3000));
  return unwrapped(cases, JSON.parse(readFileSync(join(cwd, "answers.json"), "utf8")));
}
