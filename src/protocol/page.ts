// The panel's HTML. It holds nothing of the user's: that all arrives in messages.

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
    <link rel="stylesheet" nonce="${nonce}" href="${address("webview.css")}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${address("webview.js")}"></script>
  </body>
</html>`;
}
