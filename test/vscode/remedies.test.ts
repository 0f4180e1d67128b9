// The ways out that messages offer, and the reading choices that outlive a panel.
import { afterEach, beforeEach, expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const rows = (count, row) => Array.from({ length: count }, (_, at) => `${row(at)}\n`).join("");
const sizes = `size,kind\n${rows(20, (at) => `${at},${at < 10 ? "low" : "high"}`)}`;

const vscode = useVsCode({
  files: {
    "renamed.csv": sizes,
    "both.csv": `a|b;shop;kind\n${rows(20, (at) => `p|q;${1 + (at % 2)};${at % 2 ? "low" : "high"}`)}`,
  },
});
const panel = drive(vscode);
const root = async () => (await panel.labels())[0];

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("when the target is renamed, another can be chosen", async () => {
  await vscode.train("renamed.csv", "kind");
  // In a window's first moments nothing watches files.
  const isNoticed = async () => {
    if (await panel.button("Choose a target").isVisible()) return true;
    vscode.write("renamed.csv", sizes.replace("kind", "grade").replaceAll("low", "small"));
    return false;
  };
  await expect.poll(isNoticed, { interval: 3000 }).toBe(true);
  await panel.button("Choose a target").click();
  await vscode.panel.getByRole("option", { name: "grade", exact: true }).click();
  await expect.poll(async () => (await panel.labels())[1]).toMatch(/^Predicts small/);
  expect(await vscode.panel.getByRole("alert").count()).toBe(0);
});

test("a separator and a type are remembered for their file after the panel is closed", async () => {
  await vscode.train("both.csv", "kind");
  expect(await root()).toMatch(/^shop ≤ 1\.5/);
  await panel.open("Data");
  await panel.table("Columns").getByRole("button", { name: /^shop/ }).click();
  await panel.choose("Type of shop", "Category");
  await vscode.reset();
  await vscode.train("both.csv", "kind");
  await panel.open("Tree");
  expect(await root()).toMatch(/^shop (in|is)/);
  await panel.open("Data");
  await panel.choose("Separator", "Pipe");
  await vscode.reset();
  await vscode.train("both.csv", "b;shop;kind");
  await panel.open("Data");
  await expect.poll(panel.text(panel.part(".section h3 .muted"))).toBe("20 rows, 2 columns");
});

test("a table past the limit of rows is refused, and trains on the sample that is offered", async () => {
  vscode.write("endless.csv", `size,kind\n${"1,a\n3,b\n".repeat(25_000_001)}`);
  await vscode.command("Refresh Explorer");
  await vscode.contextMenu(vscode.explorerItem("endless.csv"), "Train Decision Tree");
  const refusal = vscode.notification("more rows than the limit of 50,000,000. Use a sample of its rows.");
  await refusal.getByRole("button", { name: "Use a Sample of 100,000 Rows" }).click();
  await vscode.choices.first().waitFor({ timeout: 90_000 });
  await vscode.chooseTarget("kind");
  await expect.poll(root).toMatch(/^size ≤ 2,.*100,000 rows/);
});
