// Which tests can run on this machine. Finding out installs every program that can be installed.
import { findDesktop } from "./desktop.mjs";
import * as programs from "./programs.mjs";

/** `steps` are the arguments of `npm run`. `leftOut` has a line for each thing that they will not test. */
export async function planTests() {
  const leftOut = [];
  const has = (ensure, tests) => {
    try {
      return Boolean(ensure());
    } catch (error) {
      if (!(error instanceof programs.MissingProgram)) throw error;
      leftOut.push(`${tests}: ${error.message}`);
      return false;
    }
  };
  has(programs.ensurePython, "Exported Python, and comparisons with scikit-learn and pandas");
  has(programs.ensureOldBoosters, "Models of XGBoost 2 and LightGBM 4.5");
  has(programs.ensureSqlite, "SQL on SQLite");
  has(programs.ensurePostgres, "SQL on PostgreSQL");
  has(programs.ensureGraphviz, "Exported DOT");
  has(programs.ensureR, "Poisson trees against rpart");
  const hasBrowser = has(programs.ensureChromium, "test/panel, test/vscode and exported pictures");
  const hasDesktop = Boolean(await findDesktop());
  const hasServer = has(programs.ensureCodeServer, "test/vscode") && hasBrowser;
  if (!hasDesktop && !hasServer) leftOut.push("test/editor: it needs desktop VS Code, or code-server and Chromium.");
  if (process.platform === "win32") leftOut.push("Signals, terminals and ulimit: Windows has none to test with.");
  if (process.platform === "darwin") leftOut.push("ulimit -v: macOS does not enforce it.");

  const projects = ["unit", "integration", ...(hasBrowser ? ["panel"] : []), ...(hasServer ? ["vscode"] : [])];
  const vitest = ["test:vitest", "--", ...projects.map((project) => `--project=${project}`)];
  return { steps: [["lint"], ["types"], ...(hasDesktop || hasServer ? [["test:editor"]] : []), vitest], leftOut };
}
