// VS Code sometimes gives a panel the focus just after a list has opened. Here the panel takes it every time.
import { beforeAll, expect, test } from "vitest";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode();

async function expectToOutlastFocus(placeholder) {
  const field = vscode.quickInput.getByPlaceholder(placeholder);
  await field.waitFor();
  const hasFocus = await (await vscode.panelFrame()).evaluate(async () => {
    window.focus();
    // A list closes on the first timer after it loses the focus.
    await new Promise((resolve) => setTimeout(resolve, 100));
    return document.hasFocus();
  });
  expect(hasFocus).toBe(true);
  expect(await field.isVisible()).toBe(true);
  await field.press("Escape");
  await vscode.quickInput.waitFor({ state: "hidden" });
}

beforeAll(() => vscode.train("iris.csv"));

test.each([
  ["Check Decision Tree on Another Table", "table to check"],
  ["Change Decision Tree Target", "column to predict"],
  ["Export Decision Tree", "Export the tree as"],
  ["Summarise as One Tree", "summary's size"],
])("the list of %s stays open when the panel takes the focus, until Escape", async (command, placeholder) => {
  await vscode.command(command);
  await expectToOutlastFocus(placeholder);
});

test("so does the box for a slide's title", async () => {
  await vscode.command("Export Decision Tree");
  await vscode.pick("Save for a slide");
  await expectToOutlastFocus("slide's title");
});
