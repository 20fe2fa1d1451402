// The cache holds no text, so titles are looked up for the sessions that are shown.
import { dirname } from "node:path";
import { withStore } from "../sources/containers/sqlite/store";
import { readIndex } from "../sources/discovery/session-index";
import { FolderPass } from "../sources/folder-pass";
import { isUsersError } from "../util/errors";
import type { Member } from "../overview/summary";

/** One for each session. With `opens`, a title that only its transcript holds is read from there. */
export async function titlesOf(
  members: readonly Pick<Member, "session" | "summary" | "isInner">[],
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
    const index = isInStore
      ? await pass.once(`titles in ${file}`, stored)
      : pass.once(folder, () => readIndex(folder)).entries;
    const title = index.get(id)?.title ?? null;
    if (title !== null || !member.summary?.hasTitle || !opens(member)) return title;
    const opened = await (await import("../sources/open")).openTranscript(file, { session: id, pass });
    opened.close();
    return opened.transcript.info.title;
  }

  for (const member of members)
    titles.push(await titleOf(member).catch((error: unknown) => (isUsersError(error) ? null : Promise.reject(error))));
  return titles;
}
