import * as vscode from "vscode";
import { maskCredentials } from "../util/credentials";
import { t } from "../util/translate";

const SCHEME = "prunescope";

/** Texts for VS Code's own editors. They are held in memory only, and only while they are open. */
export class ReadOnlyDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.texts.get(query) ?? t("This text was not kept. Open it from Prunescope again."),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
  );

  /** The name's extension decides the language. */
  async show(name: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(name, text));
  }

  /** Returns a function that closes the diff. */
  async showDiff(name: string, title: string, left: string, right: string): Promise<() => Thenable<unknown>> {
    const [original, modified] = [left, right].map((text) => this.add(name, text));
    await vscode.commands.executeCommand("vscode.diff", original, modified, maskCredentials(title), { preview: false });
    const isThisDiff = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff && input.modified.query === modified.query;
    const { tabGroups } = vscode.window;
    return () => tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isThisDiff)));
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private add(name: string, text: string): vscode.Uri {
    const query = crypto.randomUUID();
    this.texts.set(query, maskCredentials(text));
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }
}
