// The panel's HTML. It holds nothing of the user's: that all arrives in messages.

/** The panel's script takes longer to load than the editor to answer, so this speaks first. `webview/host.ts` takes over. */
const GREETING = `
      globalThis.greeting = { host: acquireVsCodeApi(), heard: [] };
      onmessage = ({ data }) => greeting.heard.push(data);
      greeting.host.postMessage({ type: "ready", state: greeting.host.getState() });
    `;

/** `address` gives the URL of a built file, and `cspSource` is where those come from. */
export function panelHtml(address: (name: string) => string, cspSource: string): string {
  const nonce = crypto.randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${cspSource}`,
    "img-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Decision tree</title>
    <script nonce="${nonce}">${GREETING}</script>
    <link rel="stylesheet" nonce="${nonce}" href="${address("webview.css")}">
    <link rel="modulepreload" nonce="${nonce}" href="${address("webview-chunk.js")}">
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${address("webview.js")}"></script>
  </body>
</html>`;
}
