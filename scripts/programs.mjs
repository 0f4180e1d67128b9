// The programs that the tests and the benchmark need. Each function returns a path, installing the program first if
// it must: from conda-forge into a cache folder, or through apt when root. Otherwise it throws the command to run.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isProgram, run, succeeds, which } from "./run.mjs";

export const cacheFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "decision-tree-explorer");

function fromCondaForge(name, packages, program, isComplete = () => true) {
  const prefix = join(cacheFolder, name);
  const path = join(prefix, "bin", program);
  if (isProgram(path) && isComplete(path)) return path;
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  const parameters = [verb, "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
  const installer = which("micromamba", "mamba", "conda");
  if (!installer) {
    throw new Error(`${name} is needed. Install micromamba, then run:\n  micromamba ${parameters.join(" ")}`);
  }
  run(installer, parameters);
  return path;
}

function fromSystem(name, find, { apt, brew }) {
  const found = find();
  if (found) return found;
  const parameters = ["install", "-y", "--no-install-recommends", ...apt];
  if (process.getuid?.() !== 0 || !which("apt-get")) {
    const command = process.platform === "darwin" ? `brew install ${brew}` : `sudo apt-get ${parameters.join(" ")}`;
    throw new Error(`${name} is needed. Run:\n  ${command}`);
  }
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  run("apt-get", ["update", "-q"], options);
  run("apt-get", parameters, options);
  return find();
}

export function ensureCodeServer() {
  return fromCondaForge("code-server", ["code-server"], "code-server");
}

/** Python with scikit-learn, pandas and LightGBM. */
export function ensurePython() {
  const probe = "import importlib.util as u; assert all(map(u.find_spec, ['sklearn', 'pandas', 'lightgbm']))";
  return fromCondaForge("python", ["python", "scikit-learn", "pandas", "lightgbm"], "python", (python) =>
    succeeds(python, ["-c", probe]),
  );
}

/** Chromium or Chrome. Set CHROMIUM to use one that is not on the PATH. */
export function ensureChromium() {
  const find = () =>
    process.env.CHROMIUM ??
    which("chromium", "chromium-browser", "google-chrome") ??
    ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"].find(isProgram);
  return fromSystem("Chromium", find, { apt: ["chromium", "fonts-noto-cjk"], brew: "--cask google-chrome" });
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
  return fromSystem("PostgreSQL", find, { apt: ["postgresql"], brew: "postgresql" });
}

export function ensureSqlite() {
  return fromSystem("SQLite", () => which("sqlite3"), { apt: ["sqlite3"], brew: "sqlite" });
}

/** Graphviz's `dot`. */
export function ensureGraphviz() {
  return fromSystem("Graphviz", () => which("dot"), { apt: ["graphviz"], brew: "graphviz" });
}

/** `Rscript`, with rpart. */
export function ensureR() {
  const find = () => {
    const rscript = which("Rscript");
    return rscript && succeeds(rscript, ["-e", "library(rpart)"]) ? rscript : undefined;
  };
  return fromSystem("R with rpart", find, { apt: ["r-cran-rpart"], brew: "r" });
}
