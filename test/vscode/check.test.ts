import { execFileSync } from "node:child_process";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const swapped = sampleTable("iris").replace("sepal_width,petal_length", "petal_length,sepal_width");
const vscode = useVsCode({ files: { "swapped.csv": swapped }, settings: { "git.enabled": true } });
const panel = drive(vscode);
const verdict = () => panel.text(panel.part(".finding"))();
const save = (depth) =>
  panel.dtree("train", "iris.csv", "--prune", "none", "--max-depth", depth, "--out", vscode.path("iris.tree.json"));
const git = (line) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...line.split(" ")], {
    cwd: vscode.folder,
    stdio: "pipe",
  });

beforeEach(() => vscode.reset());
afterEach(() => expect(vscode.consoleErrors).toEqual([]));

test("a prediction's warning of a shifted column leads to the check, which the palette also opens", async () => {
  await vscode.train("iris.csv");
  await panel.button("Predict another table").click();
  await vscode.pick("swapped.csv");
  await vscode
    .notification(/"petal_length" has shifted/)
    .getByRole("button", { name: "Check the Table" })
    .click();
  await expect.poll(verdict).toMatch(/"petal_length" has shifted/);
  await vscode.command("Check Decision Tree on Another Table");
  await vscode.quickInput.getByPlaceholder(/check the tree on/).waitFor();
  await vscode.pick("iris.csv");
  await expect.poll(verdict).toMatch(/^The model holds/);
});

test("a saved tree is compared with its last commit", async () => {
  save("1");
  for (const line of ["init", "add iris.tree.json", "commit --no-gpg-sign -m stump"]) git(line);
  save("2");
  await vscode.openFile("iris.tree.json");
  await panel.open("Scores");
  await panel.button("Show Changes").click();
  await vscode.pick("Its last commit");
  await expect.poll(verdict).toBe("1 split changed. 46 of 150 rows of iris.csv (30.7%) get another answer.");
});
