import "@vscode/codicons/dist/codicon.css";
import { createRoot } from "react-dom/client";
import { loadTranslations } from "../src/util/translate";
import { App } from "./app";
import { receiveStatus, run } from "./state/actions";
import { connect, type Transport } from "./state/host";
import { handleKey } from "./state/keyboard";
import { restore, setState } from "./state/store";

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

const vscode = acquireVsCodeApi();
const transport: Transport = {
  send: (message) => vscode.postMessage(message),
  listen: (receive) => window.addEventListener("message", ({ data }) => receive(data)),
  save: (state) => vscode.setState(state),
};

const root = createRoot(document.getElementById("root")!);
/** Null until "start", which the host follows with the current status. */
let followNewest: boolean | null = null;

window.addEventListener("keydown", handleKey);
restore(vscode.getState());
connect(transport, (message) => {
  switch (message.type) {
    case "start":
      if (message.bundle) loadTranslations({ contents: message.bundle });
      followNewest = message.followNewest;
      setState({ language: message.language, fileName: message.fileName });
      return root.render(<App />);
    case "status":
      return followNewest === null ? undefined : receiveStatus(message.status, followNewest);
    case "glimpse":
      return setState({ glimpse: message.glimpse });
    case "corrections":
      return setState({ assume: message.assume });
    case "command":
      return run(message.command);
  }
});
