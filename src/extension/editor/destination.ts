// Leads an inspector to a request. Its page may be open already, or still to be loaded.
import * as vscode from "vscode";
import type { Destination } from "../../inspection/protocol";
import { inspectorUriOf, VIEW_TYPE } from "./opening";

const waiting = new Map<string, Destination>();
const added = new vscode.EventEmitter<void>();

export const onDestination = added.event;

export async function openInspectorAt(
  file: vscode.Uri,
  session: string | undefined,
  name: string | null,
  destination: Destination,
): Promise<void> {
  const uri = inspectorUriOf(file, session, name);
  await vscode.commands.executeCommand("vscode.openWith", uri, VIEW_TYPE);
  waiting.set(uri.toString(), destination);
  added.fire();
}

/** Each is given out once. */
export function takeDestination(uri: vscode.Uri): Destination | undefined {
  const destination = waiting.get(uri.toString());
  waiting.delete(uri.toString());
  return destination;
}
