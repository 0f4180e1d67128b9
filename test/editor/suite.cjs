// The entry point that VS Code calls. Each *.test.cjs beside it exports its tests by name.
const { readdirSync } = require("node:fs");
const vscode = require("vscode");

async function closeEverything() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document, { viewColumn: 1 });
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}

exports.run = async () => {
  const wanted = new RegExp(process.env.ONLY ?? "");
  const tests = readdirSync(__dirname)
    .filter((file) => file.endsWith(".test.cjs"))
    .flatMap((file) => Object.entries(require(`./${file}`)))
    .filter(([name]) => wanted.test(name));
  await vscode.extensions.getExtension("decision-tree-explorer.decision-tree-explorer").activate();
  let failed = 0;
  for (const [name, test] of tests) {
    try {
      await test();
      console.log(`ok    ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAIL  ${name}\n${error.stack}`);
    }
    await closeEverything();
  }
  console.log(`editor: ${tests.length - failed} passed, ${failed} failed`);
  if (failed || tests.length === 0) throw new Error("The editor's tests failed.");
};
