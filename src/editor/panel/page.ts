// The panel's HTML. It holds nothing of the user's: that all arrives in messages.
import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { context } from "../context";

export function loadPage(webview: vscode.Webview): void {
  const folder = vscode.Uri.joinPath(context.extensionUri, "dist");
  const address = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const nonce = randomBytes(18).toString("base64");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "img-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Decision tree</title>
    <link rel="stylesheet" nonce="${nonce}" href="${address("webview.css")}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${address("webview.js")}"></script>
  </body>
</html>`;
}
