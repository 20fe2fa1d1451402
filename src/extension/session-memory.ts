import type { Memento } from "vscode";
import type { SettingInputs } from "../inspection/protocol";

const FORMAT = 1;

export interface Remembered {
  assume: SettingInputs;
  /** A config file that the user chose. */
  config?: string;
}

/** What the user has said about each session. */
export class SessionMemory {
  constructor(private readonly state: Memento) {}

  recall(identity: string): Remembered {
    const saved = this.state.get<Remembered & { format: number }>(`session ${identity}`);
    return saved?.format === FORMAT ? { assume: saved.assume, config: saved.config } : { assume: {} };
  }

  async remember(identity: string, change: Partial<Remembered>): Promise<void> {
    await this.state.update(`session ${identity}`, { format: FORMAT, ...this.recall(identity), ...change });
  }
}
