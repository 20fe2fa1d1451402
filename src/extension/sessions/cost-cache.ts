import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { SessionBill } from "../../catalog/family";
import type { SidebarSession } from "../worker/messages";

export const keyOf = ({ file, id, archived }: SidebarSession): string => `${file} ${id} ${archived}`;
const stampOf = ({ updatedAt, bytes, pricesStamp }: SidebarSession): string => `${updatedAt} ${bytes} ${pricesStamp}`;

/** Bills by listed session, valid while it and its prices are unchanged. Another version may have other list prices. */
export class CostCache {
  private known = new Map<string, { bills: SessionBill[]; stamp: string }>();

  constructor(
    private readonly file: string,
    private readonly version: string,
  ) {}

  get(session: SidebarSession): SessionBill[] | undefined {
    const known = this.known.get(keyOf(session));
    return known?.stamp === stampOf(session) ? known.bills : undefined;
  }

  set(session: SidebarSession, bills: SessionBill[]): void {
    this.known.set(keyOf(session), { bills, stamp: stampOf(session) });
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
  async save(sessions: SidebarSession[]): Promise<void> {
    const keys = new Set(sessions.map(keyOf));
    const costs = [...this.known].filter(([key]) => keys.has(key));
    await mkdir(dirname(this.file), { recursive: true });
    await writeFile(this.file, JSON.stringify({ version: this.version, costs }), { mode: 0o600 });
  }
}
