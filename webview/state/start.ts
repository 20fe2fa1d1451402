import { loadTranslations } from "../../src/util/translate";
import { goTo, receiveStatus, run } from "./actions";
import { connect, type HostApi, type Transport } from "./host";
import { handleKey } from "./keyboard";
import { restore, setState } from "./store";

/** Connects the inspector to the host, and calls `draw` once it can be drawn in the user's language. */
export function startInspector(vscode: HostApi, draw: () => void): void {
  const transport: Transport = {
    send: (message) => vscode.postMessage(message),
    listen: (receive) => window.addEventListener("message", ({ data }) => receive(data)),
    save: (state) => vscode.setState(state),
  };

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
        return draw();
      case "status":
        return followNewest === null ? undefined : receiveStatus(message.status, followNewest);
      case "glimpse":
        return setState({ glimpse: message.glimpse });
      case "corrections":
        return setState({ assume: message.assume });
      case "destination":
        return goTo(message.destination);
      case "command":
        return run(message.command);
    }
  });
}
