import type { PageCommand } from "../../src/inspection/protocol";
import { run } from "./actions";

const KEYS: Record<string, PageCommand> = {
  ArrowLeft: "previousRequest",
  ArrowRight: "nextRequest",
  "Shift+ArrowLeft": "previousTurn",
  "Shift+ArrowRight": "nextTurn",
  Home: "firstRequest",
  End: "lastRequest",
  r: "nextRound",
  m: "nextMiss",
  d: "dearestRequest",
  s: "focusSettings",
  "/": "find",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  "0": "zoomToFit",
};

/** The plain keys. Those with Ctrl, Alt or Command belong to VS Code, where they can be rebound. */
export function handleKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.closest("vscode-text-field, vscode-dropdown");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, shiftKey } = event;
  const command = KEYS[key.length === 1 ? key.toLowerCase() : shiftKey ? `Shift+${key}` : key];
  if (!command) return;
  event.preventDefault();
  run(command);
}
