// Writes OpenClaw's messages in each SDK's shape, as a host would. It shares no code with the library's formats.
const dataUrl = ({ data, mimeType }) => `data:${mimeType};base64,${data}`;
const ofType = (message, type) => message.content.filter((block) => block.type === type);
const wordsOf = (message) =>
  ofType(message, "text")
    .map(({ text }) => text)
    .join("");

/** A message with `isPlain` has a string for its content. */
const contentOf = (message, partOf) => (message.isPlain ? wordsOf(message) : message.content.map(partOf));

const anthropicPart = (block) =>
  ({
    text: () => ({ type: "text", text: block.text }),
    image: () => ({ type: "image", source: { type: "base64", media_type: block.mimeType, data: block.data } }),
    thinking: () => ({ type: "thinking", thinking: block.thinking, signature: block.thinkingSignature }),
    toolCall: () => ({ type: "tool_use", id: block.id, name: block.name, input: block.arguments }),
  })[block.type]();

function anthropic(history) {
  const messages = [];
  history.forEach((message, index) => {
    const followsResult = history[index - 1]?.role === "toolResult";
    const content = contentOf(message, anthropicPart);
    if (message.role === "toolResult") {
      if (!followsResult) messages.push({ role: "user", content: [] });
      messages.at(-1).content.push({ type: "tool_result", tool_use_id: message.toolCallId, content });
    } else if (message.role === "user" && followsResult) messages.at(-1).content.push(...content);
    else messages.push({ role: message.role, content });
  });
  return messages;
}

const chatPart = (block) =>
  block.type === "text"
    ? { type: "text", text: block.text }
    : { type: "image_url", image_url: { url: dataUrl(block) } };

function chatMessage(message) {
  const { role } = message;
  if (role === "toolResult") {
    return { role: "tool", tool_call_id: message.toolCallId, content: contentOf(message, chatPart) };
  }
  if (role !== "assistant") return { role, content: contentOf(message, chatPart) };
  const calls = ofType(message, "toolCall").map(({ id, name, arguments: args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  return { role, content: wordsOf(message) || null, ...(calls.length > 0 && { tool_calls: calls }) };
}

const responsesPart = (block) =>
  block.type === "text" ? { type: "input_text", text: block.text } : { type: "input_image", image_url: dataUrl(block) };

const replyItem = (block) =>
  ({
    text: () => ({
      type: "message",
      role: "assistant",
      content: [{ type: "output_text", text: block.text, annotations: [] }],
    }),
    thinking: () => ({
      type: "reasoning",
      summary: [{ type: "summary_text", text: block.thinking }],
      encrypted_content: block.thinkingSignature,
    }),
    toolCall: () => ({
      type: "function_call",
      call_id: block.id,
      name: block.name,
      arguments: JSON.stringify(block.arguments),
    }),
  })[block.type]();

function responsesItems(message) {
  if (message.role === "assistant") return message.content.map(replyItem);
  const content = contentOf(message, responsesPart);
  if (message.role !== "toolResult") return { role: message.role, content };
  return { type: "function_call_output", call_id: message.toolCallId, output: content };
}

const aiPart = (imageType) => (block) =>
  ({
    text: () => ({ type: "text", text: block.text }),
    image: () => ({ type: imageType, data: block.data, mediaType: block.mimeType }),
    thinking: () => ({
      type: "reasoning",
      text: block.thinking,
      providerOptions: { anthropic: { signature: block.thinkingSignature } },
    }),
    toolCall: () => ({ type: "tool-call", toolCallId: block.id, toolName: block.name, input: block.arguments }),
  })[block.type]();

function aiSdk(history) {
  const messages = [];
  for (const message of history) {
    const { role, toolCallId, toolName, isPlain } = message;
    if (role !== "toolResult") {
      messages.push({ role, content: contentOf(message, aiPart("file")) });
      continue;
    }
    if (messages.at(-1)?.role !== "tool") messages.push({ role: "tool", content: [] });
    const output = { type: isPlain ? "text" : "content", value: contentOf(message, aiPart("image-data")) };
    messages.at(-1).content.push({ type: "tool-result", toolCallId, toolName, output });
  }
  return messages;
}

export const SHAPES = {
  anthropic,
  "openai-chat": (history) => history.map(chatMessage),
  "openai-responses": (history) => history.flatMap(responsesItems),
  "ai-sdk": aiSdk,
};
export const FORMATS = Object.keys(SHAPES);

/** The response that carries a reply. Each has 1,000 tokens of input, of which 600 were cached, and 20 of output. */
export const RESPONSES = {
  openclaw: (reply) => ({ ...reply, model: "m", usage: { input: 400, cacheRead: 600, output: 20 } }),
  anthropic: (reply) => ({
    ...anthropic([reply])[0],
    model: "claude-sonnet-4-5",
    usage: { input_tokens: 400, cache_read_input_tokens: 600, output_tokens: 20 },
  }),
  "openai-chat": (reply) => ({
    model: "gpt-4.1",
    choices: [{ index: 0, message: chatMessage(reply), finish_reason: "stop" }],
    usage: { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 600 }, completion_tokens: 20 },
  }),
  "openai-responses": (reply) => ({
    object: "response",
    model: "gpt-5",
    output: responsesItems(reply),
    usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 600 }, output_tokens: 20 },
  }),
  "ai-sdk": (reply) => ({
    content: aiSdk([reply])[0].content,
    usage: { inputTokens: { total: 1000, noCache: 400, cacheRead: 600 }, outputTokens: { total: 20 } },
  }),
};

export const text = (words) => ({ type: "text", text: words });
export const says = (role, words) => ({ role, content: [text(words)] });
export const calls = (...ids) => ({
  role: "assistant",
  content: ids.map((id) => ({ type: "toolCall", id, name: "read", arguments: {} })),
});
export const answers = (id, words) => ({
  ...says("toolResult", words),
  toolCallId: id,
  toolName: "read",
  isPlain: true,
});

/** 9,000 characters, which pruning trims to 3,086. */
export const log = (name) => `${name} `.padEnd(9000, "a line of the log\n");

/** Turns that each read a log. With four of them, a window of 20,000 tokens is full enough for pruning. */
export const turns = (name, count, idOf = (turn) => `${name}${turn}`) =>
  Array.from({ length: count }, (_, turn) => [
    says("user", `Read log ${turn} of ${name}.`),
    calls(idOf(turn)),
    answers(idOf(turn), log(`${name}${turn}`)),
    says("assistant", `Read ${turn} of ${name}.`),
  ]).flat();

export const countTrimmed = (value) => JSON.stringify(value).split("[Tool result trimmed").length - 1;
