import { formatCount } from "../../../util/format";
import { t } from "../../../util/translate";

/** Counts the turns that another program ran. Such a turn can have many replies, of which only the last has usage. */
export class ForeignTurns {
  count = 0;
  private billed = 0;
  private state: "prompted" | "running" | "billed" = "prompted";

  addPrompt(): void {
    this.state = "prompted";
  }

  addReply(hasUsage: boolean): void {
    if (this.state === "billed") return;
    if (this.state === "prompted") this.count++;
    if (hasUsage) this.billed++;
    this.state = hasUsage ? "billed" : "running";
  }

  notices(): string[] {
    if (this.count === 0) return [];
    const ran = t(
      "Turns that another program ran, such as Claude Code or Codex: {0}. Their recorded usage is in the totals, but they are not replayed and are not among the requests.",
      formatCount(this.count),
    );
    const unknown = this.count - this.billed;
    return unknown > 0
      ? [
          ran,
          t("Turns of that program which recorded no usage, and are missing from the cost: {0}.", formatCount(unknown)),
        ]
      : [ran];
  }
}
