// Runs suite.cjs inside the extension host: of desktop VS Code where there is one, and else of code-server.
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { startCodeServer, windowAddress } from "../../scripts/code-server.mjs";
import { desktopFlags, findDesktop } from "../../scripts/desktop.mjs";
import { build } from "../../scripts/package.mjs";
import { forShell, root } from "../../scripts/run.mjs";
import { launchChromium } from "../support/workbench.mjs";

const TIME_LIMIT_MS = 10 * 60_000;
const paths = { extensionDevelopmentPath: root, extensionTestsPath: join(root, "test/editor/suite.cjs") };

function runOnDesktop(vscodeExecutablePath, folder, profile) {
  return runTests({
    ...Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, forShell(path)])),
    vscodeExecutablePath,
    launchArgs: [folder, ...desktopFlags(profile)].map((parameter) => forShell(parameter)),
    // VS Code's own terminal may set it, and would make the application plain Node.
    extensionTestsEnv: { ELECTRON_RUN_AS_NODE: undefined },
  });
}

async function runInCodeServer(folder) {
  const { url, stop } = await startCodeServer();
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.exposeFunction("codeAutomationLog", (_type, [text]) => {
      // The workbench logs here too.
      if (/^(ok |FAIL |editor: )/.test(text)) console.log(text);
    });
    await page.addInitScript("window.codeAutomationExit = (code) => { window.exitCode = code; }");
    await page.goto(windowAddress(url, folder, paths), { timeout: TIME_LIMIT_MS });
    await page.waitForFunction("window.exitCode !== undefined", undefined, { timeout: TIME_LIMIT_MS, polling: 200 });
    return await page.evaluate("window.exitCode");
  } finally {
    await browser.close();
    await stop();
  }
}

build();
// The suite's host inherits this: a pattern that picks tests by name.
process.env.ONLY = process.argv[2] ?? "";
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "dtree-editor-")));
const folder = join(scratch, "tables");
cpSync(join(root, "media/samples"), folder, { recursive: true });
try {
  const desktop = await findDesktop();
  process.exitCode = await (desktop ? runOnDesktop(desktop, folder, scratch) : runInCodeServer(folder));
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
