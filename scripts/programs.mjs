// The programs that the tests and the benchmark need. Each function returns a path, installing the program first if
// it must: from conda-forge into a cache folder, or through apt when root. Otherwise it throws a `MissingProgram`.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isProgram, run, succeeds, which } from "./run.mjs";

export const cacheFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "decision-tree-explorer");

export class MissingProgram extends Error {
  name = "MissingProgram";

  constructor(program, remedy) {
    super(`${program} is needed. ${remedy}`);
  }
}

function fromCondaForge(name, packages, program, isComplete = () => true) {
  const prefix = join(cacheFolder, name);
  const places = process.platform === "win32" ? [`${program}.exe`, `Library/bin/${program}.exe`] : [`bin/${program}`];
  const find = () => places.map((place) => join(prefix, place)).find((path) => isProgram(path) && isComplete(path));
  const found = find();
  if (found) return found;
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  const parameters = [verb, "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
  const installer = which("micromamba", "mamba", "conda");
  if (!installer) throw new MissingProgram(name, "Install micromamba, and it will be fetched from conda-forge.");
  run(installer, parameters);
  return find();
}

function fromSystem(name, find, { apt, brew, winget }) {
  const found = find();
  if (found) return found;
  const parameters = ["install", "-y", "--no-install-recommends", ...apt];
  if (process.getuid?.() !== 0 || !which("apt-get")) {
    const commands = { darwin: `brew install ${brew}`, win32: `winget install ${winget}, and put it on the PATH` };
    const command = commands[process.platform] ?? (which("apt-get") && `sudo apt-get ${parameters.join(" ")}`);
    throw new MissingProgram(name, command ? `Run: ${command}` : "Install it, and put it on the PATH.");
  }
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  run("apt-get", ["update", "-q"], options);
  run("apt-get", parameters, options);
  return find();
}

/** The first of these programs in any of the folders that Windows installs into. */
function inProgramFiles(...paths) {
  const folders = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].flatMap((name) => process.env[name] ?? []);
  return paths.flatMap((path) => folders.map((folder) => join(folder, path))).find(isProgram);
}

export function ensureCodeServer() {
  if (process.platform === "win32" || (process.platform === "darwin" && process.arch === "x64")) {
    throw new MissingProgram("code-server", "conda-forge has none for this system: use Linux, WSL or an Arm Mac.");
  }
  return fromCondaForge("code-server", ["code-server"], "code-server");
}

let python;

/** Python with the peers, and writers of Parquet and workbooks. With no conda, the one on the PATH serves if it has them. */
export function ensurePython() {
  const libraries = ["pandas", "lightgbm", "pyarrow", "openpyxl"];
  const modules = JSON.stringify(["sklearn", "xgboost", ...libraries]);
  const probe = `import importlib.util as u; assert all(map(u.find_spec, ${modules}))`;
  const packages = ["python", "scikit-learn", "py-xgboost=3.*=cpu*", ...libraries];
  const isComplete = (path) => succeeds(path, ["-c", probe]);
  try {
    python ??= fromCondaForge("python", packages, "python", isComplete);
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    python = [which("python3"), which("python")].find((path) => path && isComplete(path));
    if (!python)
      throw new MissingProgram(
        "Python",
        `Install micromamba, or run: pip install scikit-learn xgboost ${libraries.join(" ")}`,
      );
  }
  return python;
}

/** Python with scikit-learn 1.3, the first to take missing values. */
export function ensureOldPython() {
  return fromCondaForge("scikit-learn-1.3", ["python=3.11", "scikit-learn=1.3", "pandas"], "python");
}

/** Python with XGBoost 2 and LightGBM 4.5, whose files differ from today's. That LightGBM needs an older scikit-learn. */
export function ensureOldBoosters() {
  const packages = ["python", "py-xgboost-cpu=2", "lightgbm=4.5=cpu*", "scikit-learn<1.8", "pandas"];
  return fromCondaForge("old-boosters", packages, "python");
}

/** The folder that holds `mysqld` and `mysql`. */
export function ensureMysql() {
  return dirname(fromCondaForge("mysql", ["mysql-server", "mysql-client"], "mysqld"));
}

/** Python with PySpark, and Java beside it. */
export function ensureSpark() {
  return fromCondaForge("spark", ["pyspark", "openjdk=17"], "python");
}

/** Chromium, Chrome or Edge. Set CHROMIUM to use one that is not on the PATH. */
export function ensureChromium() {
  const onMac = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
    (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
  );
  const find = () =>
    process.env.CHROMIUM ??
    which("chromium", "chromium-browser", "google-chrome") ??
    onMac.find(isProgram) ??
    inProgramFiles("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe");
  const packages = { apt: ["chromium", "fonts-noto-cjk"], brew: "--cask google-chrome", winget: "Google.Chrome" };
  return fromSystem("Chromium", find, packages);
}

/** Keeps Chromium from calling home. */
export const chromiumFlags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

/** The folder that holds `initdb`, `pg_ctl`, `postgres` and `psql`. */
export function ensurePostgres() {
  const find = () => {
    // Debian keeps the server's programs off the PATH.
    const debian = "/usr/lib/postgresql";
    const versions = existsSync(debian) ? readdirSync(debian) : [];
    const initdb = versions.map((version) => join(debian, version, "bin/initdb")).find(isProgram) ?? which("initdb");
    return initdb && dirname(initdb);
  };
  return fromSystem("PostgreSQL", find, {
    apt: ["postgresql"],
    brew: "postgresql",
    winget: "PostgreSQL.PostgreSQL.17",
  });
}

export function ensureSqlite() {
  return fromSystem("SQLite", () => which("sqlite3"), { apt: ["sqlite3"], brew: "sqlite", winget: "SQLite.SQLite" });
}

/** Graphviz's `dot`. */
export function ensureGraphviz() {
  return fromSystem("Graphviz", () => which("dot"), {
    apt: ["graphviz"],
    brew: "graphviz",
    winget: "Graphviz.Graphviz",
  });
}

/** `Rscript`, with rpart. */
export function ensureR() {
  const find = () => {
    const rscript = which("Rscript");
    return rscript && succeeds(rscript, ["-e", "library(rpart)"]) ? rscript : undefined;
  };
  return fromSystem("R with rpart", find, { apt: ["r-cran-rpart"], brew: "r", winget: "RProject.R" });
}
