// The cache holds no text, so titles are looked up for the sessions that are shown.
import { dirname } from "node:path";
import { withStore } from "../sources/containers/sqlite/store";
import { readIndex, titleAt } from "../sources/discovery/session-index";
import { FolderPass } from "../sources/folder-pass";
import { isUsersError } from "../util/errors";
import type { Member } from "../overview/summary";

/** For more titles than this, the whole index is read. */
const FEW = 50;

/** One for each session. With `opens`, a title that only its transcript holds is read from there. */
export async function titlesOf(
  members: readonly Pick<Member, "session" | "summary" | "isInner" | "indexSpan">[],
  opens: (member: (typeof members)[number]) => boolean = () => true,
): Promise<(string | null)[]> {
  const pass = new FolderPass();
  const titles: (string | null)[] = [];

  async function titleOf(member: (typeof members)[number]): Promise<string | null> {
    const { file, id, isInStore } = member.session;
    const stored = async (): Promise<Map<string, { title: string | null }>> => {
      const ids = members.filter(({ session }) => session.file === file).map(({ session }) => session.id);
      return new Map(await withStore(file, (store) => store.sessions(ids).map((each) => [each.id, each] as const)));
    };
    const folder = dirname(file);
    const indexed = (): string | null => {
      const found = members.length <= FEW && member.indexSpan ? titleAt(folder, id, member.indexSpan) : undefined;
      return found === undefined ? pass.once(folder, () => readIndex(folder)).titleOf(id) : found;
    };
    const title = isInStore ? ((await pass.once(`titles in ${file}`, stored)).get(id)?.title ?? null) : indexed();
    if (title !== null || !member.summary?.hasTitle || !opens(member)) return title;
    const opened = await (await import("../sources/open")).openTranscript(file, { session: id, pass });
    opened.close();
    return opened.transcript.info.title;
  }

  for (const member of members)
    titles.push(await titleOf(member).catch((error: unknown) => (isUsersError(error) ? null : Promise.reject(error))));
  return titles;
}
