import * as vscode from "vscode";

/** The page's shell. Nothing of a transcript is in it, and it can load nothing but the bundle. */
export function pageHtml(webview: vscode.Webview, dist: vscode.Uri, page: "inspector" | "overview"): string {
  const nonce = crypto.randomUUID();
  const address = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  // The toolkit's controls read csp-nonce for the styles that they add.
  return `<!DOCTYPE html>
<html lang="${vscode.env.language}">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Prunescope</title>
    <link rel="stylesheet" href="${address("webview.css")}">
  </head>
  <body>
    <div id="root" data-page="${page}"></div>
    <script nonce="${nonce}" src="${address("webview.js")}"></script>
  </body>
</html>`;
}
