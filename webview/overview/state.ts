import { useEffect, useState, useSyncExternalStore } from "react";
import type {
  Action,
  ChartGrouping,
  Figure,
  Question,
  Questions,
  Reading,
  Scope,
  Selection,
  Target,
  ToHost,
  ToPage,
} from "../../src/extension/overview/protocol";
import { loadTranslations } from "../../src/util/translate";
import type { HostApi } from "../state/host";
import { setState as setShared } from "../state/store";

/** What survives reloading the window. It holds no transcript text. */
interface Kept extends Selection {
  folders: string[];
  by: ChartGrouping;
}

/** A figure whose sessions are listed. `target` is the request that shows it best. */
export interface Listed {
  title: string;
  figure: Figure;
  target?: Target | null;
}

interface State extends Kept {
  reading: Reading | null;
  listed: Listed | null;
  /** Why the last question got no answer. */
  problem: string | null;
}

const FORMAT = 1;

let host: HostApi<ToHost>;
let state: State = { folders: [], period: null, agent: null, by: "agent", reading: null, listed: null, problem: null };
const listeners = new Set<() => void>();
const waiting = new Map<number, (reply: Extract<ToPage, { type: "answer" }>["reply"]) => void>();
let lastId = 0;

export function setState(changes: Partial<State>): void {
  state = { ...state, ...changes };
  const { reading, listed, problem, ...kept } = state;
  if (Object.keys(changes).some((key) => key in kept)) host.setState({ format: FORMAT, kept });
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useOverview<T>(pick: (state: State) => T): T {
  return useSyncExternalStore(subscribe, () => pick(state));
}

export const selection = (): Selection => ({ period: state.period, agent: state.agent });

export function useSelection(): Selection {
  return { period: useOverview(({ period }) => period), agent: useOverview(({ agent }) => agent) };
}

export const act = (action: Action): void => host.postMessage({ type: "act", action });

export const select = (changes: Partial<Selection>): void => setState({ ...changes, listed: null });

export const refresh = (): void => act({ name: "read", folders: state.folders });

export function readFolders(folders: string[], agent: string | null = null): void {
  setState({ folders, agent, listed: null });
  refresh();
}

export const list = (listed: Listed): void => setState({ listed });

export const open = ({ session, request }: Target, option: string | null = null): void =>
  act({ name: "open", target: { session, request }, selection: selection(), option });

/** Keeps the last answer until the next has come. `answered` are the parameters that it belongs to. */
export function useAnswer<Name extends keyof Questions>(
  name: Name,
  params: Parameters<Questions[Name]>[0],
): { answer?: ReturnType<Questions[Name]>; answered?: typeof params; isCurrent: boolean } {
  const version = useOverview(({ reading }) => reading?.version ?? null);
  const asked = JSON.stringify({ name, params });
  const [last, setLast] = useState<{ asked: string; version: string; answer: ReturnType<Questions[Name]> }>();
  useEffect(() => {
    if (version === null) return;
    const id = ++lastId;
    waiting.set(id, (reply) => {
      if ("value" in reply) setLast({ asked, version, answer: reply.value as ReturnType<Questions[Name]> });
      const problem = "refusal" in reply ? reply.refusal : null;
      if (problem !== state.problem && (problem || name === "report")) setState({ problem });
    });
    host.postMessage({ type: "ask", id, question: JSON.parse(asked) as Question });
    return () => void waiting.delete(id);
  }, [name, asked, version]);
  // What was answered about other folders must not show again while the new ones' first answer is on its way.
  if (last && version === null) setLast(undefined);
  if (!last || version === null) return { isCurrent: false };
  const answered = (JSON.parse(last.asked) as { params: typeof params }).params;
  return { answer: last.answer, answered, isCurrent: last.asked === asked && last.version === version };
}

function showScope({ folder, agent }: Scope): void {
  // The period that was chosen for other sessions may hold none of these.
  if (state.folders.join() !== folder || state.agent !== agent) setState({ period: null });
  readFolders([folder], agent);
}

/** Starts the conversation, and calls `draw` once the page can be drawn in the user's language. */
export function startOverview(api: HostApi, draw: () => void): void {
  host = api;
  const { format, kept } = (host.getState() ?? {}) as { format?: number; kept?: Kept };
  if (format === FORMAT) state = { ...state, ...kept };
  window.addEventListener("message", ({ data: message }: MessageEvent<ToPage>) => {
    switch (message.type) {
      case "start":
        if (message.bundle) loadTranslations({ contents: message.bundle });
        setShared({ language: message.language });
        if (message.scope) showScope(message.scope);
        else refresh();
        return draw();
      case "scope":
        return showScope(message.scope);
      case "reading":
        return setState({ reading: message.reading });
      case "answer":
        return waiting.get(message.id)?.(message.reply);
    }
  });
  host.postMessage({ type: "ready" });
}
