// Version 0.1.0's two stores: the choices for each table, and a panel's own state.
const vscode = require("vscode");

const PANEL = "decisionTreeExplorer.panel";

exports.activate = async ({ globalState }) => {
  const address = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name).toString();
  await globalState.update("tables", {
    [address("penguins.csv")]: {
      options: { target: "island", ignore: ["species"] },
      reading: { sample: { rows: 200, seed: 0 } },
    },
  });
  const plain = { options: { target: "species", maxDepth: 2 }, reading: {}, edits: [] };
  const rule = { column: "sepal_width", threshold: 3 };
  const recipe = { ...plain, edits: [{ path: [], action: "split", rule }] };
  const state = { uri: address("iris.csv"), recipe, past: [plain], future: [], tab: "tree" };
  vscode.window.registerWebviewPanelSerializer(PANEL, { deserializeWebviewPanel: async () => {} });
  const { webview } = vscode.window.createWebviewPanel(PANEL, "Tree: iris.csv", 1, { enableScripts: true });
  webview.html = `<body><script>acquireVsCodeApi().setState(${JSON.stringify(state)}); document.write("stored")</script>`;
};
