import { createHash } from "node:crypto";
import { filePath, seededRandom, textOf, type Random, type TextKind } from "./content";
import { Context, type Item } from "./context";
import { TTL_MS, WINDOW, type Shape } from "./shapes";

export const MODEL = { provider: "anthropic", modelId: "claude-sonnet-4-5" };
const DOLLARS_PER_TOKEN = { input: 3e-6, output: 15e-6, cacheRead: 0.3e-6, cacheWrite: 3.75e-6 };
const OVERHEAD_TOKENS = 9000;
const CHARS_PER_TOKEN = 3.7;
const COMPACT_ABOVE = WINDOW - 20_000;
const IMAGE_SIZE = 8000;
/** Most shapes record no rounds, so their pauses stay below the default ttl, which then fits them. */
const LONGEST_PAUSE_MS = 50 * 60_000;
const FAILURE_CHANCE = 0.004;
const FIRST_DAY = { "2026.1.30": "2026-01-31", "2026.9.6": "2026-09-28" };
const TOOLS = ["read", "read", "read", "exec", "exec", "exec", "edit", "write", "web_fetch"];

interface Call {
  type: "toolCall";
  id: string;
  name: string;
  arguments: object;
}

/** Writes one endless session, a turn at a time, as lines of JSON. */
export class SessionWriter {
  readonly id: string;
  now: number;
  private readonly random: Random;
  private context = new Context();
  /** The branch that waits for its turn. */
  private other = { context: new Context(), tip: null as string | null };
  private readonly firstId: string;
  private lines: string[] = [];
  private serial = 0;
  private tip: string | null = null;
  private clock = Infinity;
  private cache = { tokens: 0, at: 0 };

  constructor(
    private readonly shape: Shape,
    seed: number,
    daysOn = 0,
  ) {
    this.random = seededRandom(seed);
    this.id = [8, 4, 4, 4, 12].map(this.random.hex).join("-");
    this.now = Date.parse(FIRST_DAY[shape.release]) + daysOn * 86_400_000 + this.random.int(0, 86_400_000);
    const [version, timestamp] = [shape.release === "2026.9.6" ? 4 : 3, new Date(this.now).toISOString()];
    this.lines.push(JSON.stringify({ type: "session", version, id: this.id, timestamp, cwd: "/workspace" }));
    this.firstId = this.other.tip = this.append("model_change", MODEL);
  }

  nextTurn(): string[] {
    const { random, shape } = this;
    const marksFirst = shape.release === "2026.1.30";
    this.now += random.chance(shape.pauseChance)
      ? TTL_MS + Math.min(LONGEST_PAUSE_MS, random.skewed(900_000))
      : random.int(3000, 120_000);
    if (this.context.size > 0 && random.chance(shape.branchChance)) {
      this.tip = this.context.rewind(random.int(1, 3)).id;
      this.cache.tokens = this.promptTokens(0);
    }
    if (shape.alternates) this.switchBranch();
    if (shape.keepAllChance > 0 && random.chance(shape.keepAllChance)) this.compactKeepingAll();
    const startedAt = this.now;
    if (marksFirst) this.mark({ timestamp: this.now, ...MODEL });
    const prompt = this.text("prose", shape.promptLength);
    this.message({ role: "user", content: [{ type: "text", text: prompt }], timestamp: this.now }, this.weigh(prompt));
    for (let steps = random.int(0, shape.maxToolSteps); steps > 0 && !this.isFull; steps--) {
      const calls = Array.from({ length: random.chance(0.1) ? 3 : 1 }, () => this.call());
      this.request(calls);
      for (const call of calls) this.result(call);
    }
    this.request([]);
    if (this.isFull) this.compact();
    else if (!marksFirst) this.mark({ timestamp: this.now, ...MODEL });
    this.clock = marksFirst ? startedAt : this.now;
    return this.lines.splice(0);
  }

  private switchBranch(): void {
    const { context, tip, other } = this;
    [this.context, this.tip, this.other] = [other.context, other.tip, { context, tip }];
    this.cache.tokens = OVERHEAD_TOKENS;
  }

  private compactKeepingAll(): void {
    const summary = this.text("prose", this.shape.replyLength);
    this.append("compaction", { summary, firstKeptEntryId: this.firstId, tokensBefore: this.promptTokens(0) });
    this.cache.tokens = OVERHEAD_TOKENS;
  }

  private get isFull(): boolean {
    return this.shape.compacts && this.promptTokens(0) > COMPACT_ABOVE;
  }

  private promptTokens(removed: number): number {
    return OVERHEAD_TOKENS + Math.round((this.context.size - removed) / CHARS_PER_TOKEN);
  }

  private text(kind: TextKind, mean: number): string {
    const length = Math.min(this.random.skewed(mean), this.shape.maxResultLength);
    return textOf(this.random, this.shape.cjk ? "cjk" : kind, length);
  }

  private weigh(text: string): number {
    return text.length * (this.shape.cjk ? 4 : 1);
  }

  private append(type: string, fields: object): string {
    // An odd multiplier scatters the serial numbers without ever repeating one.
    const id = (Math.imul(++this.serial, 0x2c1b3c6d) >>> 0).toString(16).padStart(8, "0");
    const timestamp = new Date(this.now).toISOString();
    this.lines.push(JSON.stringify({ type, id, parentId: this.tip, timestamp, ...fields }));
    return (this.tip = id);
  }

  private message(message: { role: string; [field: string]: unknown }, size: number, result?: Item["result"]): void {
    this.context.add({ id: this.append("message", { message }), role: message.role, size, result });
  }

  private mark(data: object): void {
    this.append("custom", { customType: "openclaw.cache-ttl", data });
  }

  private call(): Call {
    const name = this.random.pick(TOOLS);
    const path = filePath(this.random);
    const args =
      name === "exec"
        ? { command: `npm test -- ${path}` }
        : name === "web_fetch"
          ? { url: `https://example.com/${path}` }
          : { path, content: name === "read" ? undefined : this.text("code", this.shape.replyLength) };
    return { type: "toolCall", id: `toolu_01${this.random.hex(22)}`, name, arguments: args };
  }

  private result({ id, name }: Call): void {
    const { random, shape } = this;
    this.now += random.skewed(name === "exec" ? 4000 : 60);
    const writes = name === "edit" || name === "write";
    const text = writes ? "Done." : this.text(name === "read" ? "code" : "log", shape.resultLength);
    const content: object[] = [{ type: "text", text }];
    const hasImage = random.chance(shape.imageChance);
    if (hasImage) {
      content.push({ type: "image", mimeType: "image/png", data: textOf(random, "base64", 4 * random.int(5e3, 6e4)) });
    }
    const sourceHash = shape.snapshots
      ? createHash("sha256")
          .update(JSON.stringify([text]))
          .digest("base64url")
      : "";
    const isError = random.chance(0.03);
    this.message(
      { role: "toolResult", toolCallId: id, toolName: name, content, isError, timestamp: this.now },
      this.weigh(text) + (hasImage ? IMAGE_SIZE : 0),
      { length: text.length, key: `tool:${id}:${this.now}`, sourceHash },
    );
  }

  /** Runs a round if one is due, and returns what it removes from this request alone. */
  private round(): number {
    const due = this.now - this.clock >= TTL_MS && this.context.isPrunable;
    if (this.shape.snapshots) {
      if (due && this.context.prune()) this.cache.tokens = OVERHEAD_TOKENS;
      this.mark(this.context.snapshot());
      this.clock = this.now;
      return 0;
    }
    if (!due || this.shape.release === "2026.9.6" || this.context.trimmable === 0) return 0;
    this.clock = this.now;
    return this.context.trimmable;
  }

  private request(calls: Call[]): void {
    const { random } = this;
    const timestamp = (this.now += random.int(5, 60));
    const removed = this.round();
    const failed = calls.length === 0 && random.chance(FAILURE_CHANCE);
    const mean = this.shape.replyLength / (calls.length > 0 ? 3 : 1);
    const text = failed || (calls.length > 0 && random.chance(0.5)) ? "" : this.text("prose", mean);
    const size = calls.reduce((sum, call) => sum + JSON.stringify(call.arguments).length, this.weigh(text));
    const usage = failed ? undefined : this.usage(this.promptTokens(removed), Math.ceil(size / CHARS_PER_TOKEN));
    if (removed > 0) this.cache.tokens = OVERHEAD_TOKENS;
    this.now += random.int(900, 3000) + size * 4;
    const message = {
      role: "assistant",
      content: text ? [{ type: "text", text }, ...calls] : calls,
      api: "anthropic-messages",
      provider: MODEL.provider,
      model: MODEL.modelId,
      usage,
      stopReason: failed ? "error" : calls.length > 0 ? "toolUse" : "stop",
      errorMessage: failed ? "529 Overloaded" : undefined,
      timestamp,
    };
    this.message(message, size);
  }

  private usage(prompt: number, output: number): object {
    const input = 3;
    const cacheRead = this.now - this.cache.at < TTL_MS ? Math.min(this.cache.tokens, prompt - input) : 0;
    const tokens = { input, output, cacheRead, cacheWrite: prompt - input - cacheRead };
    this.cache = { tokens: prompt - input, at: this.now };
    const cost: Record<string, number> = {};
    let total = 0;
    for (const part of ["input", "output", "cacheRead", "cacheWrite"] as const) {
      total += cost[part] = Math.round(tokens[part] * DOLLARS_PER_TOKEN[part] * 1e8) / 1e8;
    }
    return { ...tokens, totalTokens: prompt + output, cost: { ...cost, total } };
  }

  private compact(): void {
    const tokensBefore = this.promptTokens(0);
    const summary = `## Progress\n${textOf(this.random, "prose", 3000)}\n## Files\n${textOf(this.random, "log", 1000)}`;
    this.now += this.random.int(15_000, 40_000);
    const firstKeptEntryId = this.context.compact(summary.length).id;
    this.context.add({
      id: this.append("compaction", { summary, firstKeptEntryId, tokensBefore }),
      role: "summary",
      size: 0,
    });
    this.cache.tokens = OVERHEAD_TOKENS;
  }
}
