// The built panel in a plain browser page, on an engine in this process. It speaks the protocol as the editor does.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { root } from "../../scripts/run.mjs";
import { toFailure } from "../../src/base/errors";
import { localEngine } from "../../src/engine/local";
import { firstQuery } from "../../src/protocol/messages";
import { panelHtml } from "../../src/protocol/page";
import themes from "../fixtures/themes.json";
import { launchChromium } from "./workbench.mjs";

/** Playwright answers for this origin itself, so nothing listens there. */
const ORIGIN = "http://localhost";

/** Runs in the page, before the panel's script. State lasts through a reload, and not into the next visit. */
function provideHost(themes) {
  globalThis.acquireVsCodeApi = () => {
    const { kind, variables } = themes[new URLSearchParams(location.search).get("theme")];
    for (const [name, value] of Object.entries(variables)) document.documentElement.style.setProperty(name, value);
    addEventListener("DOMContentLoaded", () => {
      document.body.classList.add("vscode-reduce-motion");
      document.body.dataset.vscodeThemeKind = kind;
    });
    return {
      postMessage: (message) => globalThis.toHost(JSON.stringify(message)),
      getState: () => JSON.parse(sessionStorage.getItem(location.search)) ?? undefined,
      setState: (state) => sessionStorage.setItem(location.search, JSON.stringify(state)),
    };
  };
}

class PanelPage {
  consoleErrors = [];
  /** What the panel has asked the editor to do, and the last that it said it shows. */
  actions = [];
  showing = {};
  /** The replies to these methods wait until the promise settles, so that a test can look at the page meanwhile. */
  delays = {};
  /** Each query since the page was opened, with the signal that cancels it. */
  queries = [];
  #running = new Map();
  #visits = 0;
  /** The document: its recipes, the place of the present one among them, and how many changes the page has sent. */
  #history = { steps: [], at: 0, changes: 0 };

  /** One tab serves a whole file, since a new one takes longer to start than most tests to run. */
  async start() {
    this.engine = localEngine({ workerFile: join(root, "dist/worker.js"), threads: 2 });
    this.browser = await launchChromium();
    const page = await this.browser.newPage();
    this.page = page;
    page.setDefaultTimeout(30_000);
    page.on("console", (message) => message.type() === "error" && this.consoleErrors.push(message.text()));
    page.on("pageerror", (error) => this.consoleErrors.push(error.stack));
    await page.route("**", (route) => {
      const file = new URL(route.request().url()).pathname.slice(1);
      const body = panelHtml((built) => `${ORIGIN}/${built}`, ORIGIN);
      return route.fulfill(file ? { path: join(root, "dist", file) } : { contentType: "text/html", body });
    });
    await page.exposeFunction("toHost", (json) => this.#receive(JSON.parse(json)));
    await page.addInitScript(provideHost, themes);
  }

  path = (name) => join(this.folder, name);
  read = (name) => readFileSync(this.path(name), "utf8");
  write = (name, content) => writeFileSync(this.path(name), content);
  panelFrame = () => this.page.mainFrame();

  get panel() {
    return this.page;
  }

  get nodes() {
    return this.page.getByRole("treeitem");
  }

  /** Shows a table's tree, as after "Train Decision Tree". `options` is the target, or all the options. */
  train(name, options = {}, { reading = {}, edits = [], ...look } = {}) {
    return this.open(
      name,
      { options: typeof options === "string" ? { target: options } : options, reading, edits },
      look,
    );
  }

  /** Gives the saved model on show a table, as the editor does once the user has picked one. */
  give(name, target) {
    this.given = name && { given: { source: { id: this.path(name), name, path: this.path(name) } }, target };
    return this.post({ type: "changed" });
  }

  /** With no recipe, `name` is a saved model without its table. */
  async open(name, recipe = null, { width = 500, height = 800, theme = "light", awaitsTree = true } = {}) {
    await this.page.goto("about:blank");
    this.#cancelAll();
    this.source = { id: this.path(name), name, path: this.path(name) };
    this.showing = { recipe };
    this.given = undefined;
    this.#history = { steps: [recipe], at: 0, changes: 0 };
    this.actions = [];
    this.queries = [];
    await this.page.setViewportSize({ width, height });
    await this.page.goto(`${ORIGIN}/?theme=${theme}&visit=${++this.#visits}`);
    if (awaitsTree) await this.page.locator('.app[aria-busy="false"]').getByRole("treeitem").first().waitFor();
  }

  /** Holds back a method's replies until the function returned is called. `whole` is a `train` that is not early. */
  delay(method) {
    let release;
    this.delays[method] = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }

  reload() {
    return this.page.reload();
  }

  /** Sends the panel a message of the editor's. A page that has been left meanwhile no longer wants it. */
  post(message) {
    const deliver = (sent) => postMessage({ ...sent, json: sent.json && new TextEncoder().encode(sent.json) }, "*");
    return this.page.evaluate(deliver, message).catch(() => {});
  }

  /** The engine's answer about the tree on show. */
  ask(method, request = {}, { recipe, ...options } = this.showing) {
    const { source } = this;
    const subject = recipe ? { source, ...recipe, mayLackColumns: true } : { modelFile: source, ...this.given };
    const other = request.other && {
      id: this.path(request.other),
      name: request.other,
      path: this.path(request.other),
    };
    const against =
      other && (method === "check" ? { input: { source: other } } : { older: other, input: recipe && { source } });
    return this.engine.call(method, { ...request, ...against, source, reading: recipe?.reading, subject }, options);
  }

  async #answer({ id, method, recipe, arguments: request }) {
    const post = (type, fields) => void this.post({ type, id, ...fields });
    const controller = new AbortController();
    this.#running.set(id, controller);
    this.queries.push({ method, options: recipe?.options, signal: controller.signal });
    await this.ask(method, request, {
      recipe,
      signal: controller.signal,
      onProgress: (progress) => post("progress", { progress }),
      onPartial: (partial) => post("partial", { json: JSON.stringify(partial) }),
    }).then(
      async (reply) => {
        await this.delays[method === "train" && !request.isEarly ? "whole" : method];
        post("reply", { json: JSON.stringify(reply) });
      },
      (error) => post("failure", { failure: toFailure(error) }),
    );
    this.#running.delete(id);
  }

  #edit({ type, recipe, amends }) {
    const history = this.#history;
    if (type === "ready") history.changes = 0;
    if (type === "undo") history.at = Math.max(0, history.at - 1);
    if (type === "redo") history.at = Math.min(history.steps.length - 1, history.at + 1);
    if (type === "change") {
      history.changes++;
      if (amends) history.steps[history.at] = recipe;
      else history.steps.splice(++history.at, Infinity, recipe);
    }
    const { steps, at, changes } = history;
    const abilities = { canUndo: at > 0, canRedo: at < steps.length - 1 };
    this.post({ type: "document", name: this.source.name, recipe: steps[at], changes, ...abilities });
  }

  #receive(message) {
    const anticipated = message.type === "ready" && !message.state && firstQuery(this.#visits, this.showing.recipe);
    if (anticipated) this.post({ type: "anticipated", query: anticipated });
    if (["ready", "change", "undo", "redo"].includes(message.type)) this.#edit(message);
    if (anticipated) this.#answer(anticipated);
    if (message.type === "query") this.#answer(message);
    if (message.type === "cancel") this.#running.get(message.id)?.abort();
    if (message.type === "showing") this.showing = message;
    if (message.type === "action") this.actions.push(message.action);
  }

  async screenshot(name) {
    const path = join(root, "test-results", `${name}.png`);
    await this.page?.screenshot({ path });
    return path;
  }

  #cancelAll() {
    for (const controller of this.#running.values()) controller.abort();
  }

  async close() {
    this.#cancelAll();
    await this.browser?.close();
    await this.engine.dispose();
  }
}

/** Call at the top of a file. Its folder holds the samples and `files`. Each test loads the panel afresh. */
export function usePanelPage(files = {}) {
  const host = new PanelPage();
  beforeAll(async () => {
    host.folder = mkdtempSync(join(tmpdir(), "dtree-panel-"));
    cpSync(join(root, "media/samples"), host.folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) host.write(name, content);
    await host.start();
  });
  beforeEach(({ task, onTestFailed }) => {
    onTestFailed(() => host.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 60)}`));
  });
  afterEach(() => expect(host.consoleErrors.splice(0)).toEqual([]));
  afterAll(async () => {
    await host.close();

    rmSync(host.folder, { recursive: true });
  });
  return host;
}
