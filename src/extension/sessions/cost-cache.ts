import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { ListedSession } from "../../sources/list-sessions";
import type { Costs } from "../worker/messages";

export const keyOf = ({ file, id, archived }: ListedSession): string => `${file} ${id} ${archived}`;
const stampOf = ({ updatedAt, bytes }: ListedSession): string => `${updatedAt} ${bytes}`;

/** Costs by session, valid while the session is unchanged. Another version may have other prices, so it starts anew. */
export class CostCache {
  private known = new Map<string, Costs & { stamp: string }>();

  constructor(
    private readonly file: string,
    private readonly version: string,
  ) {}

  get(session: ListedSession): Costs | undefined {
    const known = this.known.get(keyOf(session));
    return known?.stamp === stampOf(session) ? known : undefined;
  }

  set(session: ListedSession, { cost, cacheWriteShare }: Costs): void {
    this.known.set(keyOf(session), { cost, cacheWriteShare, stamp: stampOf(session) });
  }

  async load(): Promise<void> {
    try {
      const { version, costs } = JSON.parse(await readFile(this.file, "utf8"));
      if (version === this.version) this.known = new Map(costs);
    } catch {
      // Missing or damaged: the costs are worked out again.
    }
  }

  /** Keeps these sessions only. */
  async save(sessions: ListedSession[]): Promise<void> {
    const keys = new Set(sessions.map(keyOf));
    const costs = [...this.known].filter(([key]) => keys.has(key));
    await mkdir(dirname(this.file), { recursive: true });
    await writeFile(this.file, JSON.stringify({ version: this.version, costs }), { mode: 0o600 });
  }
}
