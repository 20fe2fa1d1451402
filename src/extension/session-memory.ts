import type { Memento } from "vscode";
import type { SettingInputs } from "../inspection/protocol";

const FORMAT = 1;
const PREFIX = "session ";

export interface Remembered {
  assume: SettingInputs;
  /** A config file that the user chose. */
  config?: string;
}

/** By each session's identity. */
export type Memories = Record<string, Remembered>;

/** What the user has said about each session. */
export class SessionMemory {
  /** Called when a session's config is chosen or forgotten, which can change its prices. */
  onConfigChange = (): void => {};

  constructor(private readonly state: Memento) {}

  recall(identity: string): Remembered {
    const saved = this.state.get<Remembered & { format: number }>(PREFIX + identity);
    return saved?.format === FORMAT ? { assume: saved.assume, config: saved.config } : { assume: {} };
  }

  recallAll(): Memories {
    const identities = this.state.keys().flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    return Object.fromEntries(identities.map((identity) => [identity, this.recall(identity)]));
  }

  async remember(identity: string, change: Partial<Remembered>): Promise<void> {
    await this.state.update(PREFIX + identity, { format: FORMAT, ...this.recall(identity), ...change });
    if ("config" in change) this.onConfigChange();
  }
}
