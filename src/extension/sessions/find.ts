import * as vscode from "vscode";
import { t } from "../../util/translate";
import { openInspector } from "../editor/opening";
import type { ListedFolder, Listing, SidebarSession } from "../worker/messages";
import type { SessionFeed } from "./feed";
import { choiceOf } from "./items";

const MOST_SHOWN = 100;

export const openListed = ({ file, id, isInner, isInStore, name }: SidebarSession): Promise<void> =>
  openInspector(vscode.Uri.file(file), isInner || isInStore ? id : undefined, name);

function searchTextOf(session: SidebarSession, folder: ListedFolder): string {
  const { label, detail } = choiceOf(session, folder);
  return `${label} ${detail} ${session.id}`.toLowerCase();
}

/** Lets the user pick a session by any words of its name, agent, project, date or id. */
export async function findSession(feed: SessionFeed): Promise<void> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { session: SidebarSession }>();
  Object.assign(picker, { placeholder: t("Find a session by its title, agent, project, date or id"), busy: true });
  let candidates: { session: SidebarSession; folder: ListedFolder; text?: string }[] = [];

  function filter(): void {
    const words = picker.value.toLowerCase().split(/\s+/).filter(Boolean);
    const items = [];
    for (const candidate of candidates) {
      const { session, folder } = candidate;
      const holds = (word: string): boolean => (candidate.text ??= searchTextOf(session, folder)).includes(word);
      // VS Code's own filter would want the words in order, and in one field.
      if (words.every(holds)) items.push({ ...choiceOf(session, folder), session, alwaysShow: true });
      if (items.length === MOST_SHOWN) break;
    }
    picker.items = items;
  }

  function takeIn({ folders }: Listing): void {
    const active = picker.activeItems.at(0)?.session.key;
    candidates = folders
      .flatMap((folder) => folder.sessions.map((session) => ({ session, folder })))
      .sort((a, b) => b.session.updatedAt - a.session.updatedAt);
    picker.busy = false;
    filter();
    const kept = picker.items.find(({ session }) => session.key === active);
    if (kept) picker.activeItems = [kept];
  }

  const subscriptions = vscode.Disposable.from(
    picker,
    feed.hold(),
    feed.onChange(takeIn),
    picker.onDidChangeValue(filter),
  );
  const picked = new Promise<SidebarSession | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems.length > 0 && resolve(picker.selectedItems[0].session));
    picker.onDidHide(() => resolve(undefined));
  });
  picker.show();
  void feed.latest().then(takeIn);
  const session = await picked;
  subscriptions.dispose();
  if (session) await openListed(session);
}
