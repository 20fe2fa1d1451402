// Runs the packaged extension in real VS Code: code-server, shown in headless Chromium.
// The server has no password. It listens on loopback only, on a random port, with a profile and a home of its own.
import { execFile, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { name, version } from "../../../package.json";
import { Workbench } from "./workbench";

export const THEMES = {
  dark: "Default Dark Modern",
  light: "Default Light Modern",
  hc: "Default High Contrast",
  "hc-light": "Default High Contrast Light",
};

const QUIET_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
};
const DISABLED = ["telemetry", "update-check", "getting-started-override", "proxy"];
const PROFILE = ["--config", "config.yaml", "--user-data-dir", "data", "--extensions-dir", "extensions"];

function findProgram(variable, names) {
  const onPath = names.flatMap((program) => process.env.PATH.split(path.delimiter).map((at) => path.join(at, program)));
  const found = (process.env[variable] ? [process.env[variable]] : onPath).find(fs.existsSync);
  if (!found) throw new Error(`${names[0]} was not found. Put it on PATH, or set ${variable} to its full path.`);
  return path.resolve(found);
}

function writeProfile(vsix, settings) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), "vsc-"));
  for (const folder of ["data/User", "home"]) fs.mkdirSync(path.join(profile, folder), { recursive: true });
  fs.writeFileSync(path.join(profile, "data/User/settings.json"), JSON.stringify(settings));
  fs.writeFileSync(path.join(profile, "config.yaml"), "auth: none\n");
  // conda-forge's launcher splits its arguments at spaces, so it is given relative paths only.
  fs.copyFileSync(vsix, path.join(profile, "extension.vsix"));
  return profile;
}

function environmentFor(codeServer, profile) {
  const inherited = Object.entries(process.env).filter(
    ([variable]) =>
      !/^(PORT$|CODE_SERVER_HOST$|VSCODE_|XDG_|OPENCLAW_|CLAWDBOT_|CLAUDE_CONFIG_DIR$|PI_CODING_AGENT_)/.test(variable),
  );
  return {
    ...Object.fromEntries(inherited),
    // The launcher runs the first `node` on PATH.
    PATH: path.dirname(codeServer) + path.delimiter + process.env.PATH,
    HOME: path.join(profile, "home"),
    EXTENSIONS_GALLERY: "{}",
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let log = "";
    const read = (chunk) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((log += chunk));
      if (address) resolve(address[1]);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on("data", read);
    server.on("error", reject).on("exit", () => reject(new Error(`code-server exited:\n${log}`)));
  });
}

/** Installs the .vsix into a new profile and opens `folder`. Call `stop()` on the result. */
export async function startVSCode({
  folder,
  vsix = path.join(__dirname, `../../../${name}-${version}.vsix`),
  associations = {},
  settings = {},
  env = {},
  theme = "dark",
  viewport = { width: 1440, height: 900 },
  timeout = 30_000,
}) {
  const codeServer = findProgram("CODE_SERVER_BIN", ["code-server"]);
  const executablePath = findProgram("CHROMIUM_BIN", ["chromium", "chromium-browser", "google-chrome"]);
  const profile = writeProfile(vsix, {
    ...QUIET_SETTINGS,
    "workbench.colorTheme": THEMES[theme],
    "workbench.editorAssociations": associations,
    ...settings,
  });
  const options = { cwd: profile, env: { ...environmentFor(codeServer, profile), ...env } };

  let server, browser;
  function cleanUp() {
    // The server leads a process group, which holds its extension hosts too.
    if (server?.exitCode === null && !server.signalCode) process.kill(-server.pid, "SIGKILL");
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  const interrupted = () => process.exit(130);
  process.on("exit", cleanUp).on("SIGINT", interrupted).on("SIGTERM", interrupted);
  async function stop() {
    await browser?.close();
    process.off("exit", cleanUp).off("SIGINT", interrupted).off("SIGTERM", interrupted);
    cleanUp();
  }

  try {
    await promisify(execFile)(codeServer, [...PROFILE, "--install-extension", "extension.vsix"], options);
    const flags = [...PROFILE, "--bind-addr", "127.0.0.1:0", ...DISABLED.map((feature) => `--disable-${feature}`)];
    server = spawn(codeServer, flags, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const address = await addressOf(server);
    browser = await chromium.launch({
      executablePath,
      // Scroll bars take room from the page, and tests drag them.
      ignoreDefaultArgs: ["--hide-scrollbars"],
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport, locale: "en-US", permissions });
    page.setDefaultTimeout(timeout);
    const workbench = new Workbench({ page, folder: path.resolve(folder), profile, timeout, stop });
    await workbench.load(`${address}/?folder=${encodeURIComponent(path.resolve(folder))}`);
    return workbench;
  } catch (error) {
    await stop();
    throw error;
  }
}
