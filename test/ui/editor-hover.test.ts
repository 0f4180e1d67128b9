import { expect, test } from "vitest";
import { useVsCode } from "../support/vscode.mjs";
import { drive } from "./panel-driver.mjs";

const vscode = useVsCode();
const panel = drive(vscode);

const hiddenHeight = () =>
  vscode.hoverWidget.locator(".monaco-hover-content").evaluate(async (content) => {
    await content.querySelector("img").decode();
    return content.scrollHeight - content.clientHeight;
  });

test("a hover with missing rows needs no scrolling", async () => {
  await vscode.train("penguins.csv", "species");
  expect(await vscode.hover("penguins.csv", "bill_length_mm")).toContain("2 rows missing");
  await expect.poll(hiddenHeight).toBe(0);
});

test("a hover with a selected node needs no scrolling", async () => {
  await vscode.reset();
  await vscode.train("iris.csv", "species");
  await panel.node(/^petal_width ≤ 1\.75/).click();
  await expect.poll(() => vscode.hover("iris.csv", "sepal_length")).toContain("Selected node");
  await expect.poll(hiddenHeight).toBe(0);
});
