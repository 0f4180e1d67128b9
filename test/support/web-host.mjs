// The extension in the page's own worker, as on vscode.dev, and a way into that extension host.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { quietSettings } from "../../scripts/code-server.mjs";
import { root } from "../../scripts/run.mjs";
import { startServer } from "./server.mjs";

export const EXTENSION = "decision-tree-explorer.decision-tree-explorer";

/** With `isInBrowser` false, only the companion runs in the page, and the extension runs on Node as usual. */
export function startWebServer(vsix, isInBrowser = true) {
  const settings = isInBrowser ? { "remote.extensionKind": { [EXTENSION]: ["ui"] } } : {};
  return startServer({ vsix, companions: [join(root, "test/support/web-companion")], settings });
}

const TYPES = { ".js": "text/javascript", ".css": "text/css" };

/** Serves the working tree, as a marketplace does an unpacked extension. */
async function serveFiles() {
  const server = createServer(({ url }, response) => {
    const { pathname } = new URL(url, "http://127.0.0.1");
    readFile(join(root, pathname)).then(
      (content) => response.setHeader("content-type", TYPES[extname(pathname)] ?? "text/plain").end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/**
 * From its next load on, the window is as on vscode.dev: no machine is behind it, and extensions are fetched by address.
 * Returns the server of their files, to be closed.
 */
export async function leaveServer({ page }) {
  const files = await serveFiles();
  const { host } = new URL(page.url());
  const place = (path) => ({ scheme: "http", authority: host, path: `/proxy/${files.address().port}${path}` });
  const options = {
    remoteAuthority: "",
    additionalBuiltinExtensions: [place(""), place("/test/support/web-companion")],
    configurationDefaults: quietSettings,
  };
  // code-server has no setting for this: it has patched VS Code to connect to it, and to keep the user's data there.
  await page.route("**/workbench/workbench.js", async (route) => {
    const code = await (await route.fetch()).text();
    const body = code
      .replace("remoteAuthority:location.host", `...${JSON.stringify(options)}`)
      .replace(/(?<=userDataPath\)\.with\(\{scheme:[\w$]+\.)vscodeRemote/, "vscodeUserData");
    await route.fulfill({ body, contentType: TYPES[".js"] });
  });
  return files;
}

/** The worker that hosts the page's extensions, once the companion has put `vscode` in its globals. */
export async function webHostOf({ page }) {
  for (let triesLeft = 900; triesLeft > 0; triesLeft--) {
    for (const worker of page.workers()) {
      // A busy worker does not answer.
      const answer = worker.evaluate(() => "vscode" in globalThis).catch(() => false);
      if (await Promise.race([answer, setTimeout(500)])) return worker;
    }
    await setTimeout(100);
  }
  throw new Error("The companion did not start in the page's extension host.");
}

/** Runs one of our commands as a program would. Rejects with the command's own message. */
export async function runIn(host, name, argument) {
  const { result, failure } = await host.evaluate(
    ([id, given]) =>
      globalThis.vscode.commands.executeCommand(id, given).then(
        (result) => ({ result }),
        ({ message }) => ({ failure: message }),
      ),
    [`decisionTreeExplorer.${name}`, argument],
  );
  if (failure) throw new Error(failure);
  return result;
}
