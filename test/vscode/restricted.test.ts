import { afterAll, expect, inject, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { startServer } from "../support/server.mjs";
import { useVsCode } from "../support/vscode.mjs";

let own: Awaited<ReturnType<typeof startServer>>;
afterAll(() => own?.stop());
const vscode = useVsCode({ files: { "sizes.psv": "size|kind\n1|a\n9|b\n" } }, async () => {
  own = await startServer({
    vsix: inject("server").vsix,
    companions: ["test/support/csv-languages"],
    restricted: true,
  });
  return own.server;
});
const panel = drive(vscode);

test("in Restricted Mode, with Rainbow CSV's language ids, hovers and training work across a change of language", async () => {
  await vscode.page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  await vscode.openFile("sizes.psv");
  expect(await vscode.hover("sizes.psv", "size")).toContain("size ≤ 5");
  await vscode.train("iris.csv");

  await vscode.editor("iris.csv").click();
  await vscode.command("Change Language Mode");
  await vscode.quickInput.getByPlaceholder(/Language Mode/).waitFor();
  await vscode.pick("CSV (semicolon)");
  await vscode.page.locator(".statusbar").getByText("CSV (semicolon)").waitFor();
  expect(await vscode.hover("iris.csv", "sepal_length")).toMatch(/≤ 5\.45.*target species ·/);
  await vscode.editor("iris.csv").getByText("sepal_length,").click();
  await vscode.page.keyboard.press("End");
  await vscode.page.keyboard.type("\n5,3,2.8,0.2,setosa");
  await expect.poll(async () => (await panel.labels())[0]).toMatch(/petal_length ≤ 2\.9,.*151/);
});
