// One window of a real VS Code on a fresh workspace, driven by real keys and clicks.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { chromium } from "playwright-core";
import { windowAddress } from "../../scripts/code-server.mjs";
import { chromiumFlags, ensureChromium } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";

const themes = {
  light: ["Default Light Modern", "vs"],
  dark: ["Default Dark Modern", "vs-dark"],
  "high-contrast": ["Default High Contrast", "hc-black"],
  "high-contrast-light": ["Default High Contrast Light", "hc-light"],
};

export function launchChromium() {
  // With no graphics card, emulating one takes more time than all the drawing.
  const args = [...chromiumFlags, "--disable-gpu", "--disable-software-rasterizer"];
  return chromium.launch({ executablePath: ensureChromium(), args });
}

export class Workbench {
  /** What the panel's page has thrown or logged as an error, breaches of its content security policy included. */
  consoleErrors = [];
  #settings = {};

  /** The workspace holds iris.csv, penguins.csv and diabetes.csv, and `files`, which maps names to contents. */
  async open(server, { files = {}, settings = {}, viewport = { width: 1400, height: 900 }, scale = 1 } = {}) {
    this.folder = join(realpathSync(mkdtempSync(join(tmpdir(), "dtree-workspace-"))), "tables");
    for (const name of ["iris.csv", "penguins.csv", "diabetes.csv"]) {
      cpSync(join(root, "media/samples", name), this.path(name));
    }
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    this.configure(settings);

    this.browser = await launchChromium();
    this.page = await this.browser.newPage({ viewport, deviceScaleFactor: scale });
    this.page.setDefaultTimeout(30_000);
    this.page.on("console", (message) => {
      const ours = /dist\/webview/.test(message.location().url) || /Content.Security.Policy/i.test(message.text());
      if (message.type() === "error" && ours) this.consoleErrors.push(message.text());
    });
    this.page.on("pageerror", (error) => {
      if (/dist\/webview/.test(error.stack ?? "")) this.consoleErrors.push(error.stack);
    });
    this.page.setDefaultNavigationTimeout(90_000);
    await this.page.goto(windowAddress(server.url, this.folder, server.vsix ? {} : { extensionDevelopmentPath: root }));
    await this.#ready();
    return this;
  }

  async #ready() {
    await this.page.locator(".monaco-workbench .part.editor").waitFor({ timeout: 90_000 });
    await this.explorerItem("iris.csv").waitFor({ timeout: 90_000 });
  }

  async close() {
    await this.browser?.close();
    if (this.folder) rmSync(dirname(this.folder), { recursive: true, force: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Changes the workspace's settings; `undefined` unsets one. VS Code takes a moment to notice. */
  configure(settings) {
    Object.assign(this.#settings, settings);
    this.write(".vscode/settings.json", JSON.stringify(this.#settings));
  }

  /** `light`, `dark`, `high-contrast` or `high-contrast-light`. */
  async setTheme(theme) {
    const [name, className] = themes[theme];
    this.configure({ "workbench.colorTheme": name });
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  get quickInput() {
    return this.page.locator(".quick-input-widget");
  }

  /** The rows of the open quick pick. */
  get choices() {
    return this.quickInput.locator(".quick-input-list .monaco-list-row");
  }

  async #quickOpen(text, timeout) {
    // Keys pressed in a webview reach the workbench late, so the text is typed once the box is there.
    if (await this.quickInput.isVisible()) await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("F1");
    await this.quickInput.locator("input[type=text]").fill(text, { timeout });
  }

  /** Runs the command with exactly this title from the palette. */
  async command(title) {
    // A palette opened before the extensions are registered never lists their commands.
    await this.#withRetries(async (timeout) => {
      await this.#quickOpen(`>${title}`, timeout);
      await this.#labelled(title).waitFor({ timeout });
    });
    await this.#labelled(title).click();
  }

  /** Each attempt may take longer than the last. */
  async #withRetries(step) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await step(attempt * 3000);
      } catch (error) {
        if (attempt === 5) throw error;
      }
    }
  }

  /** Picks the item with exactly this label in the open quick pick. */
  async pick(label) {
    await this.choices.first().waitFor();
    await this.quickInput.locator("input[type=text]").fill(label);
    await this.#labelled(label).click();
  }

  #labelled(label) {
    const exactly = new RegExp(`^\\s*${label.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);
    return this.choices.locator(".label-name").filter({ hasText: exactly }).first();
  }

  explorerItem(name) {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  tab(name) {
    return this.page.locator(".tabs-container .tab").filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** For `expect.poll`: the names of the tabs that are marked unsaved. */
  unsavedTabs = () => this.page.locator(".tabs-container .tab.dirty .label-name").allInnerTexts();

  /** Presses a button of the modal dialog that asks `question`. */
  async answer(question, button) {
    const dialog = this.page.locator(".monaco-dialog-box", { hasText: question });
    await dialog.getByRole("button", { name: button, exact: true }).click();
    await dialog.waitFor({ state: "detached" });
  }

  /** Gives the open save dialog a file of the workspace, and returns the name that it had suggested. */
  async saveAs(name, { replacing = false } = {}) {
    const field = this.quickInput.locator("input[type=text]");
    const accept = this.quickInput.getByRole("button", { name: "OK" });
    await accept.waitFor();
    await this.choices.first().waitFor();
    await this.quickInput.locator(".monaco-progress-container.active").waitFor({ state: "detached" });
    const suggested = relative(this.folder, await field.inputValue());
    const question = this.quickInput.getByText(/already exists/);
    // While the typed path is in another folder than the one listed, OK only lists that folder.
    await this.#withRetries(async (timeout) => {
      if (!(await accept.isVisible()) || (await question.isVisible())) return;
      if ((await field.inputValue()) !== this.path(name)) await field.fill(this.path(name));
      await accept.click({ timeout });
      await (replacing ? question.waitFor({ timeout }) : accept.waitFor({ state: "hidden", timeout }));
    });
    if (replacing) await accept.click();
    await accept.waitFor({ state: "hidden" });
    return suggested;
  }

  /** Renames a file or a folder in the explorer. A name with slashes moves it. */
  async rename(name, newName) {
    if (!(await this.explorerItem(name).isVisible())) await this.command("Refresh Explorer");
    await this.contextMenu(this.explorerItem(name), "Rename...");
    await this.page.locator(".explorer-folders-view input").fill(newName);
    await this.page.keyboard.press("Enter");
    await this.explorerItem(name).waitFor({ state: "detached" });
  }

  /** The text editor that shows this file. */
  editor(name) {
    // VS Code also escapes the few marks that `encodeURIComponent` leaves.
    const escaped = encodeURIComponent(name).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="${escaped.replaceAll("%2F", "/")}" i]`);
  }

  /** Opens a file at the top of the workspace, in the first editor group. */
  async openFile(name) {
    if ((await this.page.locator(".editor-group-container").count()) > 1) {
      await this.command("View: Focus First Editor Group");
    }
    // In a window's first moments nothing watches for new files.
    if (!(await this.explorerItem(name).isVisible())) await this.command("Refresh Explorer");
    await this.explorerItem(name).dblclick();
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: name }).waitFor();
  }

  /** Right-clicks something and picks an item of its menu. */
  async contextMenu(locator, item) {
    const entry = this.page.getByRole("menuitem", { name: item });
    // An editor that takes the focus late closes the menu.
    for (let triesLeft = 3; ; triesLeft--) {
      await locator.click({ button: "right" });
      try {
        // A menu ignores clicks in its first moments.
        await entry.hover({ timeout: triesLeft > 0 ? 5000 : undefined });
        await this.page.waitForTimeout(250);
        await entry.waitFor({ timeout: 1000 });
        return await entry.click({ timeout: 10_000 });
      } catch (error) {
        if (triesLeft === 0) throw error;
        if (await this.page.getByRole("menu").count()) await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Moves the cursor of the active editor. Lines and columns count from 1. */
  async goTo(line, column = 1) {
    await this.#quickOpen(`:${line}:${column}`);
    await this.choices.filter({ hasText: `line ${line}` }).waitFor();
    await this.page.keyboard.press("Enter");
    await this.quickInput.waitFor({ state: "hidden" });
  }

  /** Opens a table and trains on it from the palette, on the preselected target or the one given. */
  async train(name, target) {
    await this.openFile(name);
    await this.command("Train Decision Tree");
    await this.chooseTarget(target);
    await this.panel.locator('.app[aria-busy="false"]').getByRole("treeitem").first().waitFor();
    return this.panel;
  }

  async chooseTarget(target) {
    const field = this.quickInput.getByPlaceholder(/column to predict/);
    await field.waitFor();
    await this.choices.first().waitFor();
    await (target ? this.pick(target) : field.press("Enter"));
  }

  /** The page of the panel that is on show. */
  get panel() {
    return this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }

  /** The same as a Playwright `Frame`, for `evaluate`. */
  async panelFrame() {
    return (await this.panel.locator("body").elementHandle()).ownerFrame();
  }

  get nodes() {
    return this.panel.getByRole("treeitem");
  }

  /** Drags the sash on the panel's left until the panel is this wide. */
  async setPanelWidth(width = 500) {
    const box = await this.page.locator(".editor-group-container").last().boundingBox();
    const y = box.y + 18;
    await this.page.mouse.move(box.x - 1, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x - 1 + box.width - width, y, { steps: 4 });
    await this.page.mouse.up();
    await (await this.panelFrame()).waitForFunction((wanted) => Math.abs(innerWidth - wanted) <= 2, width);
  }

  get hoverWidget() {
    return this.page.locator(".monaco-resizable-hover .monaco-hover:visible");
  }

  /** Rests the mouse on the first place where a file's editor shows `text`. */
  async pointAt(name, text) {
    await this.page.mouse.move(0, 0);
    await this.hoverWidget.waitFor({ state: "hidden" });
    const line = this.editor(name).locator(".view-line", { hasText: text }).first();
    const { x, y } = await line.evaluate((element, wanted) => {
      let offset = element.textContent.replaceAll("\u00a0", " ").indexOf(wanted) + (wanted.length >> 1);
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (offset >= texts.nextNode().length) offset -= texts.currentNode.length;
      const range = document.createRange();
      range.setStart(texts.currentNode, offset);
      range.setEnd(texts.currentNode, offset + 1);
      const box = range.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, text);
    await this.page.mouse.move(x, y, { steps: 3 });
  }

  /** Hovers `text` and returns what the hover says, with its white space collapsed. */
  async hover(name, text) {
    // Just after a file opens, the extension may not have started, and VS Code does not ask again by itself.
    return this.#withRetries(async (timeout) => {
      await this.pointAt(name, text);
      await this.hoverWidget.filter({ hasText: /\S/, hasNotText: "Loading..." }).waitFor({ timeout });
      return (await this.hoverWidget.innerText()).replace(/\s+/g, " ").trim();
    });
  }

  notification(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.#ready();
  }

  /** Closes every editor and notification, and drops unsaved edits. */
  async reset() {
    const unsaved = this.page.locator(".tabs-container .tab.dirty");
    for (let left = await unsaved.count(); left > 0; left = await unsaved.count()) {
      // A tab that is being saved or closed loses its mark by itself.
      const isChosen = await unsaved
        .first()
        .click({ timeout: 3000 })
        .then(
          () => true,
          () => false,
        );
      if (!isChosen) continue;
      await this.command("View: Revert and Close Editor");
      await unsaved.nth(left - 1).waitFor({ state: "detached" });
    }
    await this.command("View: Close All Editors");
    await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
    if (await this.notification("").count()) await this.command("Notifications: Clear All Notifications");
  }

  /** Saves test-results/NAME.png, of the window or of one part of it, and returns its path. */
  async screenshot(name, locator = this.page) {
    const path = join(root, "test-results", `${name}.png`);
    await locator.screenshot({ path });
    return path;
  }

  screenshotPanel(name) {
    return this.screenshot(name, this.page.locator("iframe.webview:visible"));
  }
}
