import { START } from "./sessions";

/** Builds a Claude Code transcript a line at a time. Each line follows the one before, a second later. */
export class ClaudeCodeLog {
  readonly lines = [];
  private parentUuid = null;

  constructor(
    private readonly sessionId = "main",
    private time = START,
    private readonly common = {},
  ) {}

  add(type, message, fields = {}) {
    const { sessionId, parentUuid, common } = this;
    const uuid = (this.parentUuid = `${common.agentId ?? sessionId}-${this.lines.length}`);
    const timestamp = new Date((this.time += 1000)).toISOString();
    this.lines.push({ parentUuid, type, uuid, sessionId, timestamp, message, ...common, ...fields });
    return this;
  }

  prompt(content = "Go on") {
    return this.add("user", { content });
  }

  result(id) {
    return this.add("user", { content: [{ type: "tool_result", tool_use_id: id, content: "Done" }] });
  }

  reply(id, usage, fields = {}, lineFields = {}) {
    const content = [{ type: "text", text: 'Some {braces}, a "quote" and a backslash \\' }];
    const message = { id, model: "claude-sonnet-4-6", content, stop_reason: "end_turn", usage, ...fields };
    return this.add("assistant", message, lineFields);
  }

  call(id, usage, callId, fields = {}, lineFields = {}) {
    const content = [{ type: "tool_use", id: callId, name: "Read", input: {} }];
    return this.reply(id, usage, { content, stop_reason: "tool_use", ...fields }, lineFields);
  }
}

export const counts = (input, output, read = 0, write = 0, fields = {}) => ({
  input_tokens: input,
  output_tokens: output,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: write,
  ...fields,
});

/** An id as long as Anthropic's. */
export const messageId = (number) => `msg_01${String(number).padStart(22, "A")}`;
