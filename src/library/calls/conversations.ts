import { resolve } from "node:path";
import { flatten } from "../../config/nesting";
import type { Model, RecordedHost } from "../../transcript/model";
import { isObject, type JsonObject } from "../../util/json";
import { checkForm, checkTime, TEXT } from "../check-options";
import { findFormat, notAHistory } from "../formats";
import type { Format } from "../formats/format";
import { LivePruner, type LiveSetup } from "../live-pruner";
import { OpenClawFeed } from "../openclaw-feed";
import { setupOf } from "../options";
import { SdkFeed } from "../sdk-feed";
import { Conversation, type Ending } from "./conversation";
import { Likeness, likenessOf, trailOf, type Trail } from "./likeness";
import type { CallOptions } from "./options";
import { OPENCLAW_READER, type Reader } from "./reader";
import { Recorder } from "./recorder";

const MOST_CONVERSATIONS = 100;

/** A call that is under way. Only its first ending counts. */
export interface OpenCall<M> {
  messages: M[];
  answered(response: unknown): void;
  failed(error: unknown): void;
}

/** One that the program named is never taken for another, and has no trail. */
interface Remembered {
  conversation: Conversation;
  name: string | undefined;
  trail: Trail | null;
}

const isHistory = (value: unknown): boolean => Array.isArray(value) && value.every(isObject);

/** All the conversations that go through one wrapped model, each with a pruner of its own. */
export class Conversations {
  /** The one that was used longest ago comes first. */
  private readonly remembered = new Set<Remembered>();
  private readonly setup: LiveSetup;
  private readonly format: Format | null;
  private readonly reader: Reader;
  private readonly record: { folder: string; host: RecordedHost } | null;

  constructor(private readonly options: CallOptions) {
    const settings = { ...options.settings, mode: options.settings?.mode ?? "cache-ttl" };
    const { host, release } = (this.setup = setupOf({ ...options, settings }));
    this.format = findFormat(options.format);
    this.reader = this.format ?? OPENCLAW_READER;
    const values = structuredClone({ ...flatten(settings), release, window: options.window });
    this.record = options.record ? { folder: resolve(options.record), host: { ...host, values } } : null;
  }

  /** `called` names the model for the record, where the caller knows it. */
  begin<M extends object>(history: readonly M[], name: string | undefined, called?: Model): OpenCall<M> {
    const { options, reader } = this;
    if (!isHistory(history)) throw notAHistory();
    if (name !== undefined) checkForm("conversation", name, TEXT);
    const trail = name === undefined ? trailOf(history as readonly JsonObject[], reader) : null;
    const found = trail ? this.continuedBy(trail) : [...this.remembered].find((each) => each.name === name);
    const conversation = found?.conversation ?? this.newConversation();
    const model = called ?? options.model ?? { provider: reader.provider, id: "", api: reader.api };
    const { call, pruned } = conversation.begin(history, model, this.now());
    if (found) this.remembered.delete(found);
    this.remember({ conversation, name, trail });

    const end = (ending: Ending): void => {
      if (call.status === "waiting") conversation.end(call, ending, this.now());
    };
    const { messages, verdict, round, log } = pruned;
    options.onPrune?.({ verdict, round, log });
    return {
      messages,
      answered: (response) => end({ reply: isObject(response) ? reader.replyOf(response) : null }),
      failed: (error) => end({ error }),
    };
  }

  /** A record holds whole milliseconds. */
  private now(): number {
    return Math.floor(checkTime((this.options.now ?? Date.now)()));
  }

  /** Of equally good matches the one with the longest history wins, and then the latest, whose clock prunes least. */
  private continuedBy(trail: Trail): Remembered | undefined {
    let best: { found?: Remembered; likeness: number; length: number } = { likeness: Likeness.follows, length: 0 };
    for (const found of this.remembered) {
      if (!found.trail) continue;
      const likeness = likenessOf(trail, found.conversation, found.trail, this.reader);
      const { length } = found.trail.messages;
      if (likeness > best.likeness || (likeness === best.likeness && length >= best.length)) {
        best = { found, likeness, length };
      }
    }
    return best.found;
  }

  private newConversation(): Conversation {
    const { format, record } = this;
    const feed = format ? new SdkFeed(format, record !== null) : new OpenClawFeed();
    return new Conversation(new LivePruner(this.setup, feed), record && new Recorder(record.folder, record.host));
  }

  /** Calls without tool results have nothing to prune, so a flood of them takes at most half of the places. */
  private remember(latest: Remembered): void {
    const { remembered } = this;
    const most = this.options.maxConversations ?? MOST_CONVERSATIONS;
    if (remembered.size >= most) {
      const all = [...remembered];
      const plain = all.filter(({ conversation }) => !conversation.hasResults);
      remembered.delete(2 * plain.length >= most ? plain[0] : all[0]);
    }
    remembered.add(latest);
  }
}
