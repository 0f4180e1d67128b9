// The walk-through of docs/decisions.md, as far as it needs the editor.
import { expect, test } from "vitest";
import { sampleTable } from "../support/engine";
import { drive } from "../support/panel-driver.mjs";
import { useVsCode } from "../support/vscode.mjs";

const vscode = useVsCode({ files: { "subscribers.csv": sampleTable("subscribers") } });
const panel = drive(vscode);

test("costs lead to a table of segments and a list of the rows to act on", async () => {
  await vscode.train("subscribers.csv");
  await panel.open("Segments");
  await panel.type("Cost of acting", "25");
  await panel.type("Cost of a miss", "100");
  await expect.poll(panel.text(panel.part(".summary"))).toMatch(/cutoff 25%/);
  await panel.settled();

  await panel.button("Save as CSV").click();
  expect(await vscode.saveAs("subscribers-segments.csv")).toBe("subscribers-segments.csv");
  await vscode.editor("subscribers-segments.csv").waitFor();
  expect(vscode.read("subscribers-segments.csv")).toMatch(/^leaf,rule,prediction,.*training_value,sql/);

  await panel.button("Open the rows to act on").click();
  const list = vscode.editor("subscribers-rows.csv");
  await expect.poll(panel.text(list)).toContain("subscriber,region,contract");
  expect(await vscode.unsavedTabs()).toEqual(["subscribers-rows.csv"]);
  expect(vscode.consoleErrors).toEqual([]);
});
